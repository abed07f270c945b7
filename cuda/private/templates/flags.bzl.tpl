"""The rules of this repository's build flags."""

load("%{cuda_configure}//cuda/private/rules:flags.bzl", "bool_flag", "string_flag")

FLAGS = struct(bool_flag = bool_flag, string_flag = string_flag)
