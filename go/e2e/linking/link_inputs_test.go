//go:build e2e

package linking

import (
	"fmt"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

const forgottenDeviceLink = "device_link_missing__depend_on_rdc_libraries_through_cuda_device_link"

// keptWithNvcc keeps Bazel's C++ toolchain, and reuses the outputs of the nvcc subtests of EachCompiler.
func keptWithNvcc(t *testing.T) *Workspace {
	return SharedWorkspace(t).KeepToolchain().WithFlags("--platform_suffix=nvcc")
}

func TestALinkTakesWhatBazelsRulesTake(t *testing.T) {
	w := keptWithNvcc(t)
	w.Bazel("test", "//link_inputs:all")
	for _, library := range []string{"libscripted.so", "_scripted.so", "_scripted_by_input.so"} {
		w.Inspect("link_inputs/"+library, "nm", "--dynamic", "--defined-only").Has(" Count").Lacks("Internal")
	}
	w.Inspect("link_inputs/takes_shared", "nm").Has("U _Z6LaunchPi")
	w.DynamicSection("link_inputs/takes_archive").Lacks("libboth.so")
	w.DynamicSection("link_inputs/over_static_runtime").Lacks("libcudart")
	for _, program := range []string{"takes_archive", "over_by_flag", "over_own_rule"} {
		w.Cuobjdump("link_inputs/"+program, "--dump-sass").Has("Caller", "Callee")
	}
}

func TestCodeThatAFlagMakesRelocatableNeedsADeviceLink(t *testing.T) {
	w := keptWithNvcc(t)
	for _, library := range []string{"libforgotten_by_flag.so", "libforgotten_by_file.so"} {
		w.BazelFails("build", "//link_inputs:"+library).Has(forgottenDeviceLink)
	}
	w.BazelFails("build", "//link_inputs:over_by_file").Has("error[device-link-failed]", "linkstatic = True")
}

func TestABundleHasOneCopyOfALibraryAndFollowsItsDataDirectory(t *testing.T) {
	w := keptWithNvcc(t)
	const data = "bazel-bin/link_inputs/bundle/bin/counts.runfiles/__main__/link_inputs/"
	w.Bazel("build", "//link_inputs:bundle")
	w.RunDirectly("link_inputs/bundle/bin/counts", "PLUGIN="+w.Path(data+"libshared_counter.so")).Has("call 2")
	w.Edit("link_inputs/tables/deep/table.txt", "first", "second")
	w.Bazel("build", "//link_inputs:bundle")
	w.Text(data + "tables/deep/table.txt").Has("second")
}

const secondRepository = `
cuda_configure(name = "second", enabled = True, keep_cc_toolchain = True, %s)
`

const twoRepositories = `
load("@cuda_configure//cuda:defs.bzl", "cuda_device_code", "cuda_library")
load("@second//cuda:build_defs.bzl", second_library = "cuda_library")

SRCS = ["calls_runtime.cc", "one_runtime.cc"]
FIRST, SECOND = "@local_config_cuda//cuda:cudart", "@second//cuda:cudart"

cc_test(name = "first_alone", srcs = SRCS, deps = [FIRST])
cc_test(name = "second_alone", srcs = SRCS, deps = [SECOND])

cc_library(name = "headers", deps = ["@second//cuda:cublas_headers"])
cuda_library(name = "by_deps", srcs = ["//linking:callee.cu"], deps = [":headers"])
second_library(name = "by_macro", srcs = ["//linking:callee.cu"])
cuda_device_code(name = "image", src = "//linking:callee.cu", deps = [":headers"])
cc_binary(name = "plain", srcs = SRCS, deps = [FIRST, ":headers"])
`

// writePackageCallingRuntime adds a package until the test ends, with the sources of a program that calls cudart.
func writePackageCallingRuntime(w *Workspace, dir, buildFile string) {
	w.WritePackage(dir, buildFile)
	for _, source := range []string{"/calls_runtime.cc", "/one_runtime.cc"} {
		w.Write(dir+source, w.Read("link_inputs"+source))
	}
}

// checkTwoRepositories adds a second repository, with some attributes, to a workspace that keeps its toolchain.
func checkTwoRepositories(w *Workspace, attributes string) {
	w.Helper()
	w.Write("WORKSPACE", w.Read("WORKSPACE")+fmt.Sprintf(secondRepository, attributes))
	writePackageCallingRuntime(w, "two", twoRepositories)
	w.Bazel("test", "//two:first_alone", "//two:second_alone", "//rules_linking:automatic")
	Run(w, "ldd", w.Path("bazel-bin/two/second_alone")).Has("/second/cuda_libraries/libcudart")
	for _, target := range []string{"by_deps", "by_macro"} {
		w.BazelFails("build", "--nobuild", "//two:"+target).Has("error[mixed-toolkits]: "+target, "@second")
	}
	w.BazelFails("build", "//two:image").Has("error[mixed-toolkits]", "@second")
	w.BazelFails("build", "//two:plain").Has("mixed_toolkits__this_link_has_targets_of_two_cuda_repositories")
}

func TestTwoRepositoriesAreNeverMixed(t *testing.T) { checkTwoRepositories(keptWithNvcc(t), "") }

func TestTheFlagsOfADeviceLinkAreNvccs(t *testing.T) {
	w := keptWithNvcc(t)
	w.WritePackage("linkopts", `load("@cuda_configure//cuda:defs.bzl", "cuda_binary")
[cuda_binary(name = name, device_linkopts = flags, srcs = ["//linking:main.cc"], deps = ["//link_inputs:by_flag"])
 for name, flags in {"verbose": ["-Xnvlink -v", "-O3", "-lcudadevrt"], "misspelt": ["--fmda=false"]}.items()]`)
	w.Bazel("build", "//linkopts:verbose").Has("registers")
	w.BazelFails("build", "//linkopts:misspelt").Has("error[flag-refused]", "--fmda=false", "device_linkopts")
}
