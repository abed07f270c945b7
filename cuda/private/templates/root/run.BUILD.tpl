load("%{cuda_configure}//cuda/private/rules:launcher.bzl", "run_under")

package(default_visibility = ["//visibility:public"])

# A finding fails the test. A test that never uses CUDA has none.
_SANITIZER = [
    "--error-exitcode=1",
    "--require-cuda-init=no",
    "--target-processes=all",
]

_CHECKS = {
    "initcheck": [],
    "memcheck": ["--padding=256"],  # Or an access past one allocation can land in the next, and pass.
    "racecheck": [],
    "synccheck": [],
}

_DOWNLOADS = %{debugger_downloads}

[
    run_under(
        name = name,
        cudacc = "//device:cudacc%{exe}",
        download = _DOWNLOADS.get(tool),
        prefixes = %{debugger_prefixes},
        problem = %{failure} if %{cuda_is_configured} else %{off_message},
        tags = ["manual"],
        tool = tool,
        tool_args = _SANITIZER + _CHECKS[name] + ["--tool=" + name] if name in _CHECKS else [],
    )
    for name, tool in [(check, "compute-sanitizer") for check in _CHECKS] + [
        ("cuda-gdb", "cuda-gdb"),
        ("ncu", "ncu"),
        ("on_gpu", ""),
    ]
]
