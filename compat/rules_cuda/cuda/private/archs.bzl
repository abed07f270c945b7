"""Parses rules_cuda's syntax for architectures, and translates it into cuda_configure's.

A list has specs separated by semicolons. The spec "compute_80:sm_80,sm_86" compiles to PTX for compute_80 (stage 1),
and from that PTX to each entry after the colon (stage 2).
"""

load("@cuda_configure//cuda/private:for_rules_cuda.bzl", "wants_feature")
load(":providers.bzl", "ArchSpecInfo", "CudaArchsInfo", "Stage2ArchInfo")

CUDA_ARCHS = "30 32 35 37 50 52 53 60 61 62 70 72 75 80 86 87 89 90 90a".split(" ") + [
    number + suffix
    for number in ["100", "101", "103", "110", "120", "121"]
    for suffix in ["", "a", "f"]
]

# Features that choose architectures when none is named, each with cuda_configure's word for it.
_ARCH_FEATURES = {"arch_all": "all", "arch_all_major": "all-major", "arch_native": "native"}

_BAD_ARCHS = """

error[bad-capability]: {source} has {entry}, which {problem}.
  Fix: Write specs such as sm_80, compute_80 (PTX alone) or compute_80:sm_80,sm_86,compute_80, separated by semicolons.
  For this machine's GPU, name none and set TF_CUDA_COMPUTE_CAPABILITIES=native.
"""

_TOO_NEW = "compiles for a newer architecture before the colon than one after it"

def _parse_entry(text, kinds, source):
    kind, _, arch = text.strip().partition("_")

    # cudacc checks the number against the toolkit, which may be newer than any list here.
    if kind not in kinds or not arch.rstrip("af").isdigit():
        problem = "is not " + " or ".join([kind + "_N" for kind in kinds])
        fail(_BAD_ARCHS.format(source = source, entry = repr(text), problem = problem))
    return Stage2ArchInfo(arch = arch, gpu = kind == "sm", lto = kind == "lto", virtual = kind == "compute")

def _number(entry):
    return int(entry.arch.rstrip("af"))

def _parse_spec(text, source):
    stage1, has_stage1, stage2 = text.rpartition(":")
    entries = [_parse_entry(each, ["sm", "compute", "lto"], source) for each in stage2.split(",") if each.strip()]
    if not entries:
        fail(_BAD_ARCHS.format(source = source, entry = repr(text), problem = "names nothing after the colon"))
    lowest = sorted(entries, key = _number)[0]
    virtual = _parse_entry(stage1, ["compute"], source) if has_stage1 else lowest
    if _number(virtual) > _number(lowest):
        fail(_BAD_ARCHS.format(source = source, entry = repr(text), problem = _TOO_NEW))
    return ArchSpecInfo(stage1_arch = virtual.arch, stage2_archs = entries)

def parse_archs(text, source):
    """Returns a list of ArchSpecInfo. `source` names the flag or attribute in error messages."""
    specs = [spec.strip(" ,\"'\t\r\n") for spec in text.lower().split(";")]
    return [_parse_spec(spec, source) for spec in specs if spec]

def _kind(entry):
    return "sm" if entry.gpu else "lto" if entry.lto else "compute"

def has_lto(specs):
    """Returns whether any entry is for link-time optimisation."""
    return any([entry.lto for spec in specs for entry in spec.stage2_archs])

def _fits_archs_attribute(spec):
    """cuda_configure's `archs` can only ask for machine code, and optionally PTX, of the stage 1 architecture."""
    is_same_arch = all([entry.arch == spec.stage1_arch and not entry.lto for entry in spec.stage2_archs])
    return is_same_arch and any([entry.gpu for entry in spec.stage2_archs])

def translate_archs(specs, compiler):
    """Translates specs into arguments of cuda_common.compile.

    Args:
      specs: A list of ArchSpecInfo.
      compiler: "nvcc" or "clang". clang makes machine code for every entry and has no link-time optimisation.

    Returns:
      A struct of `archs` and `copts`. Only `archs` allow a split compile, so -gencode flags are the last resort.
    """
    archs, copts = [], []
    for spec in specs:
        for entry in spec.stage2_archs:
            if compiler == "clang" or _fits_archs_attribute(spec):
                archs.append(("compute_" if entry.virtual else "sm_") + entry.arch)
            else:
                copts.append("-gencode=arch=compute_{},code={}_{}".format(spec.stage1_arch, _kind(entry), entry.arch))
    if copts and not archs:
        copts.append("--cudacc-no-build-archs")  # Otherwise the build's default architectures are compiled too.
    return struct(archs = archs, copts = copts)

def arch_features(ctx):
    """Returns the entries of _ARCH_FEATURES whose features are on."""
    return {name: word for name, word in _ARCH_FEATURES.items() if wants_feature(ctx, name)}

def _archs_for_cuda_configure_impl(ctx):
    # cuda_configure's rules make machine code for every entry, as clang does.
    archs = translate_archs(ctx.attr.flag[CudaArchsInfo].arch_specs, "clang").archs
    return [platform_common.ToolchainInfo(archs = ",".join(archs or arch_features(ctx).values()))]

archs_for_cuda_configure = rule(
    doc = "A toolchain that passes --@rules_cuda//cuda:archs on to the targets of cuda_configure's own rules.",
    implementation = _archs_for_cuda_configure_impl,
    attrs = {"flag": attr.label(providers = [CudaArchsInfo])},
)
