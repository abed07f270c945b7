"""The root package of @local_config_cuda: the build flags, the settings for select(), and the doctor."""

load("//cuda/private/rules:doctor.bzl", "doctor")
load("//cuda/private/rules:flags.bzl", "cuda_switch")
load("//cuda/private/util:conditions.bzl", "if_setting")
load(":targets.bzl", "MANUAL")

def _declare_flags(repository, toolkit, flags):
    # Switches CUDA on. A boolean, which defaults to true if CUDA is configured and keep_cc_toolchain is set.
    # --define=using_cuda_nvcc=true forces the flag to true.
    cuda_switch(
        name = "enable_cuda",
        build_setting_default = repository.enabled_by_default,
        enable_override = if_setting(repository, "//:define_using_cuda_nvcc", True, False),
        ml_toolchain = repository.ml_toolchain,
    )

    # The compiler of device code: "nvcc" or "clang". Defaults to nvcc, or to clang if TF_CUDA_CLANG is on.
    flags.string_flag(
        name = "cuda_compiler",
        build_setting_default = "",
        if_unset = toolkit.default_compiler,
        values = ["nvcc", "clang"],
    )

    # The GPU architectures to compile for, such as "sm_80,compute_90". Changing the flag causes no refetch.
    # Defaults to the configured compute capabilities.
    flags.string_flag(name = "archs", build_setting_default = "")

    # How programs link the CUDA runtime: "shared" or "static".
    # By default, //cuda:cudart is shared and //cuda:cuda_runtime is static.
    flags.string_flag(name = "runtime", build_setting_default = "", values = ["", "shared", "static"])

    # The label of a cc_library with Thrust, CUB or libcu++, whose headers come before the toolkit's in every target.
    # Defaults to the project's own @cuda_cccl under hermetic_repositories, and otherwise to an empty library.
    may_have_own_cccl = repository.hermetic_repositories and toolkit.is_configured
    default_cccl = "@cuda_configure_cccl//:headers" if may_have_own_cccl else "//private:nothing"
    native.label_flag(name = "cccl", build_setting_default = default_cccl)

def _declare_settings():
    native.config_setting(name = "define_using_cuda_nvcc", define_values = {"using_cuda_nvcc": "true"})
    native.config_setting(name = "is_cuda_enabled", flag_values = {"//private:enabled": "True"})
    native.config_setting(name = "is_cuda_disabled", flag_values = {"//private:enabled": "False"})
    native.config_setting(name = "is_cuda_compiler_clang", flag_values = {"//private:compiler": "clang"})
    native.config_setting(name = "is_cuda_compiler_nvcc", flag_values = {"//private:compiler": "nvcc"})

# buildifier: disable=unnamed-macro
def root_package(repository, toolkit, flags):
    _declare_flags(repository, toolkit, flags)
    _declare_settings()
    compiler = if_setting(repository, "//:is_cuda_compiler_clang", ["--compiler=clang"], ["--compiler=nvcc"])
    doctor(
        name = "doctor",
        args = ["doctor", "--settings=$(rootpath settings.json)"] + repository.doctor_arguments + compiler,
        cudaconf = repository.cudaconf,
        data = ["settings.json"],
        exe = repository.exe,
        tags = MANUAL,
    )
