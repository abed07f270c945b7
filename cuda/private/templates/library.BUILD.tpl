load("%{cuda_configure}//cuda/private/packages:library.bzl", "library_package")
load("%{cuda}//private:repository.bzl", "REPOSITORY")
load("//private:toolkit.bzl", "TOOLKIT")

package(default_visibility = ["//visibility:public"])

library_package(REPOSITORY, TOOLKIT)
