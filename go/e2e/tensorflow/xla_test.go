//go:build e2e

package tensorflow

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	. "cuda_configure/go/e2e/harness"
	"cuda_configure/go/internal/cuda/compilers"
)

const hermeticWorkspaceFile = `
local_repository(name = "rules_ml_toolchain", path = "ml_toolchain")
register_toolchains("@rules_ml_toolchain//cc:for_cuda")
` + PinCheckout + ConfigureAll

const hermeticModule = ModuleFile + `
use_repo(cuda, "cuda_cublas", "cuda_cudart", "cuda_cudnn", "cuda_cupti", "cuda_driver", "cuda_nvcc", "cuda_nvrtc")
use_repo(cuda, "cuda_nvvm")
bazel_dep(name = "bazel_skylib", version = "1.7.1")
bazel_dep(name = "rules_ml_toolchain")
local_path_override(module_name = "rules_ml_toolchain", path = "ml_toolchain")
register_toolchains("@rules_ml_toolchain//cc:for_cuda")
override_repo(use_extension("@rules_ml_toolchain//:extension.bzl", "its_own_cuda"), "cuda_nvcc", "cuda_nvvm")
`

const hermeticAttributes = `hermetic_repositories = True, nccl_stub = "//plugin:nccl_stub"`

// includeDirsOfClang returns a Starlark list.
func includeDirsOfClang(t *testing.T) string {
	output := Run(t, "clang-19", "-E", "-v", "-x", "c++", "-")
	return string(Must(json.Marshal(compilers.ParseInfo(output.Text).IncludeDirs)))
}

// hermeticWorkspace has a project of the shape of XLA and JAX, over an installed toolkit.
func hermeticWorkspace(t *testing.T, bazelVersion string) *Workspace {
	w := NewWorkspace(t, bazelVersion).WithEnv("CUDA_TOOLKIT_PATH=", "LOCAL_CUDA_PATH="+Installed(t, "cuda-12.9"))
	w.CopyTree(Checkout + "/testdata/hermetic")
	w.Write("ml_toolchain/WORKSPACE", "")
	w.Write("ml_toolchain/cc/of_machine.bzl", "INCLUDE_DIRS = "+includeDirsOfClang(t))
	if w.UsesBzlmod() {
		attributes := hermeticAttributes + `, ml_toolchain = "@rules_ml_toolchain"`
		w.Write("MODULE.bazel", fmt.Sprintf(hermeticModule, Checkout, attributes))
	} else {
		w.Write("WORKSPACE", fmt.Sprintf(hermeticWorkspaceFile, Checkout, hermeticAttributes))
	}
	return w
}

func wantFlags(w *Workspace, want string, flags ...string) {
	w.Helper()
	w.Bazel(append([]string{"build", "//plugin:flags"}, flags...)...)
	w.Equal(fmt.Sprint("the settings with ", flags), w.Read("bazel-bin/plugin/flags.txt"), want)
}

func checkStubsAndLibraries(w *Workspace, compiler string, flags ...string) {
	w.Helper()
	build := append([]string{"build", "//plugin:main", "//plugin:plugin.so"}, flags...)
	w.Bazel(build...)
	w.RunDirectly("plugin/main").Has("real runtime, real NCCL, " + compiler + " compiler")
	w.WantImages("plugin/plugin.so", "sm_90.cubin")
	w.Bazel(append(build, "--config=stubs")...)
	w.RunDirectly("plugin/main").Has("stub runtime, stub NCCL")
	w.Inspect("plugin/plugin.so", "readelf", "--dynamic").Lacks("libcuda", "libnccl")
}

func TestAProjectLikeXLA(t *testing.T) {
	w := hermeticWorkspace(t, "7.7.1")
	wantFlags(w, "major= off False False nvcc False")
	const ignored = "no effect: HERMETIC_CUDA_VERSION, HERMETIC_CUDNN_VERSION, HERMETIC_NCCL_VERSION"
	w.Bazel("test", "--config=cuda", "//plugin:siblings").Has(ignored)
	wantFlags(w, "major=12 off libs True False nvcc False", "--config=configured")
	wantFlags(w, "major=12 on libs True False clang False", "--config=cuda_by_ml_flag", "--config=clang")
	checkStubsAndLibraries(w, "hermetic", "--config=cuda")
	checkStubsAndLibraries(w, "hermetic", "--config=cuda_by_ml_flag", "--config=clang")
	checkStubsAndLibraries(w, "local", "--config=cuda", "--config=clang_local")
}

func TestAProjectLikeXLAUnderBzlmod(t *testing.T) {
	w := hermeticWorkspace(t, "7.7.1-bzlmod")
	wantFlags(w, "major=12 on libs True False nvcc False", "--config=cuda")
	checkStubsAndLibraries(w, "hermetic", "--config=cuda_by_ml_flag")
	w.Bazel("test", "--config=cuda", "//plugin:siblings")

	w.Edit("ml_toolchain/MODULE.bazel", `"cuda_nvvm")`, `"cuda_nvvm", "cuda_cublas")`)
	w.BazelFails("build", "--config=cuda", "//plugin:main").
		Has("error[mixed-toolkits]: MODULE.bazel has no override_repo for @cuda_cublas.").Lacks("not overridden")
	w.Edit("MODULE.bazel", `"cuda_nvcc", "cuda_nvvm"`, `"cuda_cublas", "cuda_nvcc", "cuda_nvvm"`)
	w.Bazel("build", "--nobuild", "--config=cuda", "//plugin:main")

	w.Edit("MODULE.bazel", `, ml_toolchain = "@rules_ml_toolchain"`, "")
	w.BazelFails("build", "--config=cuda_by_ml_flag", "//plugin:main").Has(`Add ml_toolchain = "@rules_ml_toolchain"`)
}

// writeOwnCCCL writes a repository whose headers are visible only to //cuda, as those of JAX's @cuda_cccl are.
// //runtime:sees_own_thrust compiles only against its Thrust.
func writeOwnCCCL(w *Workspace) {
	w.Write("own_cccl/WORKSPACE", "")
	w.Write("own_cccl/include/thrust/version.h", w.Read("runtime/own/thrust/version.h"))
	w.Write("own_cccl/BUILD", `cc_library(name = "headers", hdrs = glob(["include/**"]), includes = ["include"],
    visibility = ["@local_config_cuda//cuda:__pkg__"])`)
}

const declareOwnCCCL = `local_repository(name = "cuda_cccl", path = "own_cccl")` + "\n"

var buildWithOwnCCCL = []string{"build", "--config=cuda", "//runtime:sees_own_thrust"}

func TestAProjectsOwnCCCLReplacesTheToolkits(t *testing.T) {
	w := hermeticWorkspace(t, "7.7.1")
	writeOwnCCCL(w)
	original := w.Read("WORKSPACE")
	w.BazelFails(buildWithOwnCCCL...).Has("the Thrust of the toolkit came first")

	// After a load, Bazel silently ignores a second declaration by a Starlark rule.
	const loadRule = `load("@bazel_tools//tools/build_defs/repo:local.bzl", "local_repository")` + "\n"
	w.Write("WORKSPACE", original+loadRule+declareOwnCCCL)
	w.BazelFails(buildWithOwnCCCL...).Has("error[mixed-toolkits]", "before the call of cuda_configure")
	w.Bazel(append(buildWithOwnCCCL, "--@local_config_cuda//:cccl=//runtime:own_thrust")...)

	for _, file := range []string{
		loadRule + original + declareOwnCCCL, // With no load in between, the second declaration wins.
		strings.Replace(original, "\ncuda_configure(", "\n"+declareOwnCCCL+"cuda_configure(", 1),
	} {
		w.Write("WORKSPACE", file)
		w.Bazel(buildWithOwnCCCL...)
	}
}

func TestAProjectsOwnCCCLReplacesTheToolkitsUnderBzlmod(t *testing.T) {
	w := hermeticWorkspace(t, "7.7.1-bzlmod")
	writeOwnCCCL(w)
	w.Edit("ml_toolchain/MODULE.bazel", `"cuda_nvvm")`, `"cuda_nvvm", "cuda_cccl")`)
	original := w.Read("MODULE.bazel")
	const fix = `override_repo(cuda, cuda_cccl = "cuda_cccl")`
	const useRule = `local_repository = use_repo_rule(
    "@bazel_tools//tools/build_defs/repo:local.bzl", "local_repository")`

	w.Write("MODULE.bazel", original+`use_repo(cuda, "cuda_cccl")`)
	w.Bazel(append(buildWithOwnCCCL, "--nobuild")...)
	for _, declaration := range []string{
		`use_repo(use_extension("@rules_ml_toolchain//:extension.bzl", "its_own_cuda"), "cuda_cccl")` + "\n",
		useRule + "\n" + declareOwnCCCL,
	} {
		w.Write("MODULE.bazel", original+declaration)
		w.BazelFails(buildWithOwnCCCL...).Has("error[mixed-toolkits]", fix)
	}
	w.Write("MODULE.bazel", w.Read("MODULE.bazel")+fix)
	w.Bazel(buildWithOwnCCCL...)
}
