"""Binds the rules of components to this repository."""

load("%{cuda_configure}//cuda/private/rules:component.bzl", _cuda_component = "cuda_component")
load("%{cuda_configure}//cuda/private/crosstool:check.bzl", _toolchain_check = "toolchain_check")

def cuda_component(tags = [], **attributes):
    _cuda_component(
        configuration = Label("//private:failure"),
        explainer = Label("//device:cudacc%{exe}"),
        identity = Label("//identity"),
        is_elf = select({str(Label("//device:linux")): True, "//conditions:default": False}),
        # A program and each of its cc_shared_libraries may have their own copy of NVIDIA's archives.
        tags = tags + ["LINKABLE_MORE_THAN_ONCE"],
        **attributes
    )

def toolchain_check(**attributes):
    _toolchain_check(has_own_crosstool = %{has_own_crosstool}, **attributes)
