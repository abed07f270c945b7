load("%{cuda_configure}//cuda/private/packages:companions.bzl", "nccl_package")

package(default_visibility = ["//visibility:public"])

nccl_package(cuda = "%{cuda}")
