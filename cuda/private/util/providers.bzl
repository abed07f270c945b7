"""The CUDA toolchain's type and provider."""

CUDA_TOOLCHAIN_TYPE = str(Label("//cuda:toolchain_type"))

CudaToolchainInfo = provider(
    doc = """The CUDA toolkit, checked against the C++ toolchain of the same configuration.

    A rule that lists "@cuda_configure//cuda:toolchain_type" in `toolchains` gets it like this:

        cuda = ctx.toolchains["@cuda_configure//cuda:toolchain_type"].cuda
        if cuda.problem:
            fail(cuda.problem)
        ctx.actions.write(output, "Built by {} of CUDA {}".format(cuda.compiler, cuda.version))

    `cuda_common` compiles and links with it.
    """,
    fields = {
        "archs_flag": "string: The flag //:archs, or rules_cuda's. Unless empty, it replaces `configured_archs`.",
        "compiler": "string: \"nvcc\" or \"clang\", the compiler of device code.",
        "configured_archs": "list of strings: The compute capabilities, such as [\"sm_80\", \"compute_90\"].",
        "internal": "What `cuda_common` needs. It may change in any release.",
        "problem": "string: Empty if CUDA is on, and else the message for a target that needs it.",
        "version": "string: The toolkit's release, such as \"12.9\". Empty if none was looked for.",
    },
)
