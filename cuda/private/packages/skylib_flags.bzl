"""Build flags that also return skylib's BuildSettingInfo, which XLA's rules read.

Only hermetic_repositories loads this file. That attribute needs Bazel 7.4, so the file may have nested functions.
"""

load("//cuda/private/rules:flags.bzl", "BOOL_FLAG", "STRING_FLAG")

def _flag_rule(arguments, build_setting_info):
    def implementation(ctx):
        providers = arguments["implementation"](ctx)
        return providers + [build_setting_info(value = providers[0].value)]

    return rule(**dict(arguments, implementation = implementation))

def define_flags(build_setting_info):
    """Returns the rules bool_flag and string_flag. The caller loads the provider: this module does not use skylib."""
    return _flag_rule(BOOL_FLAG, build_setting_info), _flag_rule(STRING_FLAG, build_setting_info)
