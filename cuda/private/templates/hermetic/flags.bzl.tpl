"""Our flags, with skylib's provider too."""

load("%{cuda_configure}//cuda/private/rules:flags.bzl", "BOOL_FLAG", "STRING_FLAG")
load("%{skylib}//rules:common_settings.bzl", "BuildSettingInfo")

def _with_skylibs(providers):
    return providers + [BuildSettingInfo(value = providers[0].value)]

def _bool_flag_impl(ctx):
    return _with_skylibs(BOOL_FLAG["implementation"](ctx))

def _string_flag_impl(ctx):
    return _with_skylibs(STRING_FLAG["implementation"](ctx))

bool_flag = rule(**dict(BOOL_FLAG, implementation = _bool_flag_impl))
string_flag = rule(**dict(STRING_FLAG, implementation = _string_flag_impl))
