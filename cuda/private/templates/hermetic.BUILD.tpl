load("%{cuda_configure}//cuda/private/packages:hermetic.bzl", "hermetic_package")
load("//private:repository.bzl", "REPOSITORY")
load(":overrides.bzl", "overrides_check")

package(default_visibility = ["//visibility:public"])

hermetic_package(REPOSITORY, overrides_check)
