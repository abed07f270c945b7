"""What the sibling repositories, such as @cuda_cudart, need to know about this repository."""

load("//private:component.bzl", "cuda_component")
load("//private:repository.bzl", "REPOSITORY")
load("//private:toolkit.bzl", _TOOLKIT = "TOOLKIT")

TOOLKIT = struct(
    component = cuda_component,
    exe = REPOSITORY.exe,
    label = REPOSITORY.label,
    majors = _TOOLKIT.library_majors,
    ml_toolchain = REPOSITORY.ml_toolchain,
    release = _TOOLKIT.release,
    wheel_dirs = _TOOLKIT.wheel_dirs,
)
