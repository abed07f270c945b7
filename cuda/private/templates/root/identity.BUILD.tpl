load("%{cuda_configure}//cuda/private/rules/linking:identity.bzl", "repository_identity")

repository_identity(
    name = "identity",
    copy_of = %{saved_configuration},
    is_configured = %{cuda_is_configured},
    is_elf = select({
        "//device:linux": True,
        "//conditions:default": False,
    }),
    tags = ["LINKABLE_MORE_THAN_ONCE"],
    visibility = ["//visibility:public"],
)
