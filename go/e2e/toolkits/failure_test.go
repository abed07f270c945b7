//go:build e2e

package toolkits

import (
	"slices"
	"strings"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

func TestAMistypedPathGivesOneMessageAndTheDoctorStillRuns(t *testing.T) {
	w := SharedWorkspace(t).WithEnv("CUDA_TOOLKIT_PATH=/usr/lcoal/cuda", "TF_CUDA_COMPUTE_CAPABILITY=8.0",
		"TF_CUDNN_VERSION=nine").
		WithConfig("cuda")
	w.WithEnv("TF_CUDNN_VERSION=").BazelFails("build", "//smoke:versions", "//kernel").
		HasOnce("CUDA_TOOLKIT_PATH names /usr/lcoal/cuda, which does not exist").
		Has("include/cuda.h", "Did you mean TF_CUDA_COMPUTE_CAPABILITIES?")
	w.BazelFails("run", "@local_config_cuda//:doctor").
		Has("error[path-not-found]", "error[bad-setting]", "warning[misspelt-setting]", "For .bazelrc:").Lacks("\x1b[")
}

func TestTheDoctorTriesBothCompilers(t *testing.T) {
	report := SharedWorkspace(t).WithConfig("cuda").Bazel("run", "@local_config_cuda//:doctor").
		Has("CUDA 12.9 in", "cuDNN 9.", "sm_80, compute_90", "No problems found")
	if passed := strings.Count(report.Text, "trial compile passed"); passed != 2 {
		t.Errorf("%d trials passed:\n%s", passed, report.Text)
	}
}

func TestTheDoctorTriesBothCompilersForAKeptToolchain(t *testing.T) {
	report := Succeeds(t, Cudaconf(ToolkitEnv(t, "cuda-12.9"), "CUDA_KEEP_CC_TOOLCHAIN=1", "doctor"))
	if passed := strings.Count(report.Text, "trial compile passed"); passed != 2 {
		t.Errorf("%d trials passed:\n%s", passed, report.Text)
	}
}

func TestAProblemBreaksOnlyTheBuildsThatItAffects(t *testing.T) {
	w := SharedWorkspace(t).WithEnv("CLANG_CUDA_COMPILER_PATH=gcc")
	w.WithConfig("cuda_clang").BazelFails("build", "//smoke:small").HasOnce("error[clang-unusable]").
		Has("CLANG_CUDA_COMPILER_PATH", "it is not clang")
	w = w.WithConfig("cuda")
	w.Bazel("build", "//smoke:small")
	w.Bazel("cquery", "deps(//runtime:needs_tensorrt)")
	w.BazelFails("build", "//runtime:needs_tensorrt").
		Has("TensorRT was not found", "NvInfer.h", "TENSORRT_INSTALL_PATH")
}

func TestAnUnsupportedCapabilityStopsBeforeAnyCompile(t *testing.T) {
	w := SharedWorkspace(t)
	w.WithEnv("TF_CUDA_COMPUTE_CAPABILITIES=3.5").WithConfig("cuda").BazelFails("build", "--nobuild", "//smoke:small").
		Has("The last CUDA that has sm_35 is 11.8")
	w = w.WithEnv("TF_CUDA_COMPUTE_CAPABILITIES=sm_120")
	w.WithConfig("cuda_clang").BazelFails("build", "--nobuild", "//smoke:small").
		Has("The first clang that has sm_120 is 20")
	w.WithConfig("cuda").Bazel("build", "--nobuild", "//smoke:small")
}

func targets(w *Workspace) []string {
	const all = "@local_config_cuda//... + @local_config_nccl//... + @local_config_tensorrt//..."
	return SortedMatches(`(?m)^(.* rule @.*)$`, w.Bazel("query", "--output=label_kind", all).Text)
}

func TestWithCudaOffThereIsNoNeedOfGoOrAToolkit(t *testing.T) {
	on := targets(SharedWorkspace(t).WithEnv("TF_NEED_CUDA=1"))
	w := NewWorkspace(t, "7.7.1").WithEnv(PathWithoutGo(t), "CUDA_TOOLKIT_PATH=/nowhere")
	if off := targets(w); !slices.Equal(on, off) || len(off) < 100 {
		t.Errorf("the targets differ.\nOn: %v\nOff: %v", on, off)
	}
	w.Bazel("query", "deps(@local_config_cuda//cuda:cuda + @local_config_cuda//:doctor)")
	w.Bazel("build", "@local_config_cuda//...", "@local_config_nccl//:nccl", "@local_config_tensorrt//...",
		"//surface:files", "//surface:macros",
		"@local_config_cuda//cuda:cupti_dsos", "@local_config_cuda//cuda:cuda_runtime")
	w.Text("bazel-bin/surface/macros.txt").Has("configured=False,False archs= no_cuda newer=n,n,n,n",
		" off by_neither :is_cuda_disabled :is_cuda_compiler_nvcc flag=False")
	w.Bazel("run", "//surface:config").Has("[] [] []")
	w.Bazel("test", "//smoke:versions", "//surface:config", "--skip_incompatible_explicit_targets").Has("SKIPPED")

	const line = "build:cuda --repo_env=TF_NEED_CUDA=1"
	w.BazelFails("build", "--define=using_cuda=true", "--define=using_cuda_nvcc=true", "//smoke:small").HasOnce(line)
	w.BazelFails("build", "//smoke:small").HasOnce(line)
	w.BazelFails("build", "--config=cuda", "//smoke:small").Has("error[go-not-found]", "release archive")
}

func TestForgettingTheConfigSaysSo(t *testing.T) {
	SharedWorkspace(t).WithEnv("TF_NEED_CUDA=1").BazelFails("build", "//smoke:small").
		HasOnce("Build with --config=cuda")
}

func TestSyclOffOrBrokenBreaksOnlySyclBuilds(t *testing.T) {
	w := SharedWorkspace(t)
	w.Bazel("build", "@local_config_sycl//...")
	w.BazelFails("build", "--define=using_sycl=true", "//smoke:cpu").HasOnce("build:sycl --repo_env=TF_NEED_SYCL=1")
	w = w.WithEnv("TF_NEED_OPENCL=1", "COMPUTECPP_TOOLKIT_PATH=/usr/local/no-computecpp", "HOST_CXX_COMPILER=/no/clang")
	w.WithConfig("cuda").Bazel("build", "//smoke:small", "@local_config_sycl//sycl").Lacks("SYCL")
	w.WithConfig("sycl").BazelFails("build", "//smoke:cpu").
		HasOnce("COMPUTECPP_TOOLKIT_PATH names /usr/local/no-computecpp")
}

func TestTheDoctorChecksTheCompilerThatTheBuildUses(t *testing.T) {
	w := NewWorkspace(t, "7.7.1")
	w.Write("broken/clang", "#!/bin/sh\nexit 1\n")
	w = w.WithEnv("CLANG_CUDA_COMPILER_PATH=" + w.Path("broken/clang"))
	const doctor, onlyWithClang = "@local_config_cuda//:doctor", "This matters only if you build with clang."
	w.WithConfig("cuda").Bazel("run", doctor).Has("note[", onlyWithClang).Lacks("error[")
	w.WithConfig("cuda_clang").BazelFails("run", doctor).Has("error[", "broken/clang").Lacks(onlyWithClang)
}
