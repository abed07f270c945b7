"""The rules of this repository's build flags, which also return skylib's provider."""

load("%{cuda_configure}//cuda/private/packages:skylib_flags.bzl", "define_flags")
load("%{skylib}//rules:common_settings.bzl", "BuildSettingInfo")

bool_flag, string_flag = define_flags(BuildSettingInfo)

FLAGS = struct(bool_flag = bool_flag, string_flag = string_flag)
