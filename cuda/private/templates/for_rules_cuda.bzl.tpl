"""Everything that compat/rules_cuda may load from this repository's private package."""

load(":component.bzl", _cuda_component = "cuda_component")
load(":toolkit.bzl", _TOOLKIT = "TOOLKIT")

EXE = "%{exe}"
TOOLKIT = _TOOLKIT
cuda_component = _cuda_component
