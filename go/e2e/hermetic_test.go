//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"cuda_configure/go/internal/cuda/report"
)

const hermeticWorkspaceFile = `
local_repository(name = "rules_ml_toolchain", path = "ml_toolchain")
register_toolchains("@rules_ml_toolchain//cc:for_cuda")
` + pinCheckout + configureAll

const hermeticModule = module + `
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
	output, err := exec.Command("clang-19", "-E", "-v", "-x", "c++", "-").CombinedOutput()
	if err != nil {
		t.Fatalf("clang-19: %v\n%s", err, output)
	}
	list, _ := json.Marshal(report.Parse(string(output)).IncludeDirs)
	return string(list)
}

// hermeticWorkspace has a project of the shape of XLA and JAX, over an installed toolkit.
func hermeticWorkspace(t *testing.T, flavour string) *workspace {
	w := newWorkspace(t, flavour).with("CUDA_TOOLKIT_PATH=", "LOCAL_CUDA_PATH="+part(t, "cuda-12.9"))
	w.copyTree(checkout + "/testdata/hermetic")
	w.write("ml_toolchain/WORKSPACE", "")
	w.write("ml_toolchain/cc/of_machine.bzl", "INCLUDE_DIRS = "+includeDirsOfClang(t))
	if strings.HasSuffix(flavour, "-bzlmod") {
		attributes := hermeticAttributes + `, ml_toolchain = "@rules_ml_toolchain"`
		w.write("MODULE.bazel", fmt.Sprintf(hermeticModule, checkout, attributes))
	} else {
		w.write("WORKSPACE", fmt.Sprintf(hermeticWorkspaceFile, checkout, hermeticAttributes))
	}
	return w
}

func (w *workspace) wantFlags(want string, flags ...string) {
	w.Helper()
	w.bazel(append([]string{"build", "//plugin:flags"}, flags...)...)
	if got := w.read("bazel-bin/plugin/flags.txt"); got != want {
		w.Errorf("with %s: got %q, want %q", flags, got, want)
	}
}

func (w *workspace) checkStubsAndLibraries(compiler string, flags ...string) {
	w.Helper()
	build := append([]string{"build", "//plugin:main", "//plugin:plugin.so"}, flags...)
	w.bazel(build...)
	w.runBare("plugin/main").has("real runtime, real NCCL, " + compiler + " compiler")
	w.wantImages("plugin/plugin.so", "sm_90.cubin")
	w.bazel(append(build, "--config=stubs")...)
	w.runBare("plugin/main").has("stub runtime, stub NCCL")
	w.inspect("plugin/plugin.so", "readelf", "--dynamic").lacks("libcuda", "libnccl")
}

func TestAProjectOfTheHermeticGeneration(t *testing.T) {
	w := hermeticWorkspace(t, "7.7.1")
	w.wantFlags("major= off False False nvcc False")
	const ignored = "no effect: HERMETIC_CUDA_VERSION, HERMETIC_CUDNN_VERSION, HERMETIC_NCCL_VERSION"
	w.bazel("test", "--config=cuda", "//plugin:siblings").has(ignored)
	w.wantFlags("major=12 off libs True False nvcc False", "--config=configured")
	w.wantFlags("major=12 on libs True False clang False", "--config=cuda_by_ml_flag", "--config=clang")
	w.checkStubsAndLibraries("hermetic", "--config=cuda")
	w.checkStubsAndLibraries("hermetic", "--config=cuda_by_ml_flag", "--config=clang")
	w.checkStubsAndLibraries("local", "--config=cuda", "--config=clang_local")
}

func TestAProjectOfTheHermeticGenerationUnderBzlmod(t *testing.T) {
	w := hermeticWorkspace(t, "7.7.1-bzlmod")
	w.wantFlags("major=12 on libs True False nvcc False", "--config=cuda")
	w.checkStubsAndLibraries("hermetic", "--config=cuda_by_ml_flag")
	w.bazel("test", "--config=cuda", "//plugin:siblings")

	w.edit("ml_toolchain/MODULE.bazel", `"cuda_nvvm")`, `"cuda_nvvm", "cuda_cublas")`)
	w.bazelFails("build", "--config=cuda", "//plugin:main").
		has("error[mixed-toolkits]: MODULE.bazel has no override_repo for @cuda_cublas.").lacks("not overridden")
	w.write("MODULE.bazel", strings.Replace(w.read("MODULE.bazel"), `"cuda_nvcc", "cuda_nvvm"`,
		`"cuda_cublas", "cuda_nvcc", "cuda_nvvm"`, 1))
	w.bazel("build", "--nobuild", "--config=cuda", "//plugin:main")

	w.edit("MODULE.bazel", `, ml_toolchain = "@rules_ml_toolchain"`, "")
	w.bazelFails("build", "--config=cuda_by_ml_flag", "//plugin:main").has(`Add ml_toolchain = "@rules_ml_toolchain"`)
}
