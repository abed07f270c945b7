load("%{cuda_configure}//cuda/private/packages:companions.bzl", "tensorrt_package")

package(default_visibility = ["//visibility:public"])

tensorrt_package(cuda = "%{cuda}", is_needed = %{tensorrt_is_needed})
