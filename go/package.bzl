"""The macro that every BUILD file of go/internal calls. The dependencies come from `go list`."""

load("@go_modules//:imports.bzl", "IMPORTS", "TEST_IMPORTS")
load("@io_bazel_rules_go//go:def.bzl", "go_library", "go_test")

# buildifier: disable=unnamed-macro
def go_package():
    """Declares the Go package of this directory, named after the directory, and NAME_test if it has tests."""
    path = "cuda_configure/" + native.package_name()
    name = path.rpartition("/")[2]
    tests = native.glob(["*_test.go"], allow_empty = True)
    srcs = native.glob(["*.go"], exclude = tests)
    go_library(name = name, srcs = srcs, importpath = path, visibility = ["//go:__subpackages__"], deps = IMPORTS[path])
    if tests:
        data = ["//:repository_files", "//testdata"]
        go_test(name = name + "_test", srcs = tests, data = data, embed = [name], deps = TEST_IMPORTS[path])
