"""The providers of this module's rules and flags."""

CudaArchsInfo = provider("A parsed list of architectures.", fields = {"arch_specs": "A list of ArchSpecInfo."})

ArchSpecInfo = provider(
    "One spec of a list of architectures, such as compute_80:sm_80,sm_86.",
    fields = {"stage1_arch": "The virtual architecture, such as \"80\".", "stage2_archs": "A list of Stage2ArchInfo."},
)

Stage2ArchInfo = provider(
    "One entry after a spec's colon. Exactly one of `gpu`, `lto` and `virtual` is True.",
    fields = {
        "arch": "The architecture, such as \"86\".",
        "gpu": "Whether the entry is machine code (sm_).",
        "lto": "Whether the entry is for link-time optimisation (lto_).",
        "virtual": "Whether the entry is PTX (compute_).",
    },
)

CudaInfo = provider(
    "What a target passes to the cuda_library and cuda_objects targets that depend on it.",
    fields = {
        "defines": "A depset of the `defines` of the target and its CUDA dependencies.",
        "dlink_rdc_objects": "A depset of all the relocatable objects that a dependent's device link needs.",
        "objects": "A depset of the objects that no library has archived yet.",
        "rdc_objects": "Like `objects`, but compiled as relocatable device code.",
    },
)
