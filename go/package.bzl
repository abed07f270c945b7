"""The macro that the generated BUILD files of go/internal call."""

load("@io_bazel_rules_go//go:def.bzl", "go_library", "go_test")

def go_package(name, deps = [], test_deps = []):
    """Declares the Go package of this directory, and NAME_test if it has tests.

    Args:
      name: The directory's name.
      deps: The packages that it imports, apart from the standard library.
      test_deps: The further packages that its tests import.
    """
    tests = native.glob(["*_test.go"], allow_empty = True)
    go_library(
        name = name,
        srcs = native.glob(["*.go"], exclude = tests),
        importpath = "cuda_configure/" + native.package_name(),
        visibility = ["//go:__subpackages__"],
        deps = deps,
    )
    if tests:
        data = ["//:repository_files", "//testdata"]
        go_test(name = name + "_test", srcs = tests, data = data, embed = [name], deps = test_deps)
