"""The package //run: values of --run_under, which start a program on a GPU, under a sanitizer or in a debugger."""

load("//cuda/private/rules:launcher.bzl", "run_under")
load(":targets.bzl", "MANUAL")

# A sanitizer's finding fails the test. A test that never uses CUDA passes.
_SANITIZER_FLAGS = ["--error-exitcode=1", "--require-cuda-init=no", "--target-processes=all"]

_FLAGS_BY_CHECK = {
    "initcheck": [],
    "memcheck": ["--padding=256"],  # Without padding, an access past one allocation can land in the next, and pass.
    "racecheck": [],
    "synccheck": [],
}

def _launcher(repository, toolkit, name, tool, tool_args = []):
    run_under(
        name = name,
        cudacc = "//device:cudacc" + repository.exe,
        download = toolkit.debugger_downloads.get(tool),
        prefixes = toolkit.debugger_prefixes,
        problem = toolkit.failure if toolkit.is_configured else toolkit.off_message,
        tags = MANUAL,
        tool = tool,
        tool_args = tool_args,
    )

# buildifier: disable=unnamed-macro
def run_package(repository, toolkit):
    for check, flags in _FLAGS_BY_CHECK.items():
        _launcher(repository, toolkit, check, "compute-sanitizer", _SANITIZER_FLAGS + flags + ["--tool=" + check])
    for name, tool in {"cuda-gdb": "cuda-gdb", "ncu": "ncu", "on_gpu": ""}.items():
        _launcher(repository, toolkit, name, tool)
