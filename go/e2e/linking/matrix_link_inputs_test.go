//go:build e2e && matrix

package linking

import (
	"fmt"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

func TestMatrixTwoReleasesAreNeverMixed(t *testing.T) {
	// The variable would apply to both repositories.
	w := NewWorkspace(t, "7.7.1").KeepToolchain().WithEnv("CUDA_TOOLKIT_PATH=")
	w.Configure(fmt.Sprintf("%s, toolkit_path = %q", KeepAttributes, Installed(t, "cuda-12.9")))
	checkTwoRepositories(w, fmt.Sprintf("toolkit_path = %q", Installed(t, "cuda-13.2")))
	w.DynamicSection("two/first_alone").Has("libcudart.so.12").Lacks("libcudart.so.13")
	w.DynamicSection("two/second_alone").Has("libcudart.so.13").Lacks("libcudart.so.12")
}

// With the JVM's largest frames, Bazel 7 has stack for about 2,900 libraries of any kind. It visits dependencies
// in the order of their labels, and these sort before each library's helpers.
const longChains = `
load("@cuda_configure//cuda:defs.bzl", "cuda_binary", "cuda_library")

[
    [
        cuda_library(
            name = kind + str(i),
            srcs = ["k.cu"],
            hdrs = [str(i) + ".h"],
            rdc = kind == "rdc",
            runtime = "static" if kind == "static" else None,
            deps = [kind + str(i - 1)] if i else [],
        )
        for i in range(2500)
    ] + [cuda_binary(name = kind, srcs = ["main.cu"], deps = [kind + "2499"])]
    for kind in ["rdc", "static"]
]
`

func TestMatrixAChainOfThousandsOfLibrariesIsAnalysed(t *testing.T) {
	w := NewWorkspace(t, "7.7.1").KeepToolchain()
	w.Write(".bazelrc", "startup --host_jvm_args=-XX:TieredStopAtLevel=1\n") // Its stack frames are the largest.
	w.Write("chains/BUILD", longChains)
	// Not --nobuild, under which Bazel 7 overflows on as many cc_library targets too.
	w.Bazel("build", "--output_groups=none", "//chains:rdc", "//chains:static")
}

const withRulesGo = `
local_repository(name = "io_bazel_rules_go", path = %q)
load("@io_bazel_rules_go//go:deps.bzl", "go_register_toolchains", "go_rules_dependencies")
go_rules_dependencies()
go_register_toolchains(version = "host")
`

const goProgram = `package main

// int Count();
import "C"

func main() { println("call", C.Count()) }
`

func TestMatrixAGoProgramLinksRelocatableCode(t *testing.T) {
	w := NewWorkspace(t, "7.7.1").KeepToolchain()
	w.Write("WORKSPACE", w.Read("WORKSPACE")+fmt.Sprintf(withRulesGo, Installed(t, "rules_go")))
	w.Write("from_go/main.go", goProgram)
	w.Write("from_go/BUILD", `load("@io_bazel_rules_go//go:def.bzl", "go_binary")
go_binary(name = "app", srcs = ["main.go"], cdeps = ["//rules_linking:linked", "//link_inputs:counter"], cgo = True)`)
	w.Bazel("run", "//from_go:app").Has("call 1")
	w.Cuobjdump("from_go/app_/app", "--dump-sass").Has("Caller", "Callee")
}

func TestMatrixLinkInputsUnderTheFlagsOfALink(t *testing.T) {
	w := keptWithNvcc(t)
	tests := []string{"test", "--build_tests_only", "//link_inputs:all"}
	w.Bazel(append(tests, "--dynamic_mode=fully")...)
	w.Inspect("link_inputs/takes_archive", "nm").Has("U _Z6LaunchPi")
	w.BazelFails("build", "--dynamic_mode=fully", "//link_inputs:_scripted").Has("error[cannot-ship]")
	w.Bazel(append(tests, "--dynamic_mode=off")...)
	w.DynamicSection("link_inputs/takes_shared").Lacks("libboth.so")
	w.Bazel(append(tests, "-c", "opt", "--features=-supports_start_end_lib", "--linkopt=-fuse-ld=bfd")...)
	for _, flag := range []string{"--copt=-rdc=true", "--features=cuda_device_lto"} {
		w.BazelFails("build", "--force_pic", flag, "//link_inputs:shared_counter").Has(forgottenDeviceLink)
		w.Bazel("test", "--force_pic", flag, "//link_inputs:over_counter")
	}
}

func TestMatrixLinkInputsUnderTheGeneratedToolchain(t *testing.T) {
	w := SharedWorkspace(t).WithConfig("cuda")
	w.Bazel("test", "//link_inputs:all")
	w.DynamicSection("link_inputs/over_static_runtime").Lacks("libcudart")
}

func TestMatrixLinkInputsOnBazel8(t *testing.T) {
	NewWorkspace(t, "8.7.0-bzlmod").KeepToolchain().Bazel("test", "//link_inputs:all")
}

func TestMatrixTwoRepositoriesOnBazel6(t *testing.T) {
	checkTwoRepositories(NewWorkspace(t, "6.5.0").KeepToolchain(), "")
}

func TestMatrixTheStaticRuntimeInATestOnBazel4(t *testing.T) {
	w := NewWorkspace(t, "4.2.2").WithConfig("cuda")
	writePackageCallingRuntime(w, "old", `load("@local_config_cuda//cuda:build_defs.bzl", "cuda_library")
cuda_library(name = "static", runtime = "static")
cc_library(name = "calls", srcs = ["calls_runtime.cc"], deps = [":static"])
cc_test(name = "test", srcs = ["one_runtime.cc"], deps = [":calls"])`)
	w.Bazel("test", "//old:test")
	w.DynamicSection("old/test").Lacks("libcudart")
}
