"""What the sibling repositories know of this one."""

load("//private:component.bzl", "cuda_component")

def _label(label):
    return str(Label(label))

TOOLKIT = struct(
    component = cuda_component,
    exe = "%{exe}",
    label = _label,
    majors = %{library_majors},
    ml_toolchain = "%{ml_toolchain}",
    release = "%{cuda_release}",
    wheel_dirs = %{wheel_dirs},
)
