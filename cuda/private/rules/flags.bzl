"""The rules of build flags, and of the settings that are computed from them and from TensorFlow's --define switches."""

FlagInfo = provider("The value of a flag.", fields = ["value"])
EnableCudaInfo = provider("Whether CUDA is switched on.", fields = ["value"])

_ChoiceInfo = provider("Marks a flag whose value the user gave, even if that is its default.", fields = [])

def _bool_flag_impl(ctx):
    return [FlagInfo(value = ctx.build_setting_value)]

# The first provider of these rules has the value.
BOOL_FLAG = dict(implementation = _bool_flag_impl, build_setting = config.bool(flag = True))

bool_flag = rule(**BOOL_FLAG)

def _string_flag_impl(ctx):
    value = ctx.build_setting_value or ctx.attr.if_unset
    allowed = ctx.attr.values
    if allowed and value not in allowed:
        value = value.strip().lower()
    if allowed and value not in allowed:
        fail("--{}={}: the values are {}.".format(ctx.label, value, " and ".join([v for v in allowed if v])))
    if not ctx.attr.if_unset:
        return [FlagInfo(value = value)]

    # Users' config_settings go on matching the value that is in effect.
    return _setting(value) + ([_ChoiceInfo()] if ctx.build_setting_value else [])

STRING_FLAG = dict(
    implementation = _string_flag_impl,
    attrs = {
        "if_unset": attr.string(doc = "What the empty default stands for."),
        "values": attr.string_list(),
    },
    build_setting = config.string(flag = True),
)

string_flag = rule(**STRING_FLAG)

def _enable_cuda_flag_impl(ctx):
    value = ctx.build_setting_value or ctx.attr.enable_override
    return [EnableCudaInfo(value = value), FlagInfo(value = value)]

enable_cuda_flag = rule(
    implementation = _enable_cuda_flag_impl,
    attrs = {"enable_override": attr.bool(doc = "Forces the value to True.")},
    build_setting = config.bool(flag = True),
)

def cuda_switch(name, ml_toolchain, **attributes):
    """Declares the flag that switches CUDA on. Where rules_ml_toolchain has one, this is another name for it."""
    if ml_toolchain:
        native.alias(name = name, actual = ml_toolchain + "//common:enable_cuda")
    else:
        enable_cuda_flag(name = name, **attributes)

def ml_setting(ml_toolchain, name, if_true, if_false):
    """Chooses by a config_setting of rules_ml_toolchain. Without that repository it does not hold."""
    if not ml_toolchain:
        return if_false
    return select({ml_toolchain + "//common:" + name: if_true, "//conditions:default": if_false})

def _setting(value):
    # config_setting can match this provider, which makes "a or b" a setting without skylib.
    return [FlagInfo(value = value), config_common.FeatureFlagInfo(value = str(value))]

def _defined(ctx, name):
    return ctx.var.get(name, "").lower() in ["true", "1"]

def _any_of_impl(ctx):
    by_flag = any([flag[FlagInfo].value for flag in ctx.attr.flags])
    return _setting(ctx.attr.condition or by_flag or any([_defined(ctx, name) for name in ctx.attr.defines]))

any_of = rule(
    doc = "True if the condition or one of the flags is, or one of the defines is `true`.",
    implementation = _any_of_impl,
    attrs = {"condition": attr.bool(), "defines": attr.string_list(), "flags": attr.label_list(providers = [FlagInfo])},
)

def _value_of_impl(ctx):
    return _setting(ctx.attr.flag[FlagInfo].value or ctx.attr.if_unset)

value_of = rule(
    doc = "A flag's value in its normal spelling.",
    implementation = _value_of_impl,
    attrs = {"flag": attr.label(providers = [FlagInfo]), "if_unset": attr.string()},
)

def _device_compiler_impl(ctx):
    by_flag = ctx.attr.flag[FlagInfo].value

    # clang's define wins, because configs for clang often build on the one for nvcc.
    if _defined(ctx, "using_cuda_clang"):
        return _setting("clang")
    if _ChoiceInfo not in ctx.attr.flag and _defined(ctx, "using_cuda_nvcc"):
        return _setting("nvcc")
    return _setting(by_flag)

device_compiler = rule(
    doc = "nvcc or clang.",
    implementation = _device_compiler_impl,
    attrs = {"flag": attr.label(providers = [FlagInfo])},
)

def _failure_impl(ctx):
    if ctx.attr.message:
        fail("\n\n" + ctx.attr.message + "\n")
    return []

failure = rule(
    doc = "Stops analysis if there is a message. All that cannot work depends on one, so the message appears once.",
    implementation = _failure_impl,
    attrs = {"checks": attr.label_list(doc = "Targets that fail for reasons of their own."), "message": attr.string()},
)
