//go:build e2e

package tensorflow

import (
	"encoding/json"
	"fmt"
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
