"""Lets other repositories declare a library or a set of headers of this repository's toolkit."""

load("%{cuda_configure}//cuda/private/packages:targets.bzl", "component")
load(":repository.bzl", "REPOSITORY")

def cuda_component(**attributes):
    component(REPOSITORY, **attributes)
