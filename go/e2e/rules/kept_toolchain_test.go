//go:build e2e

package rules

import (
	"fmt"
	"slices"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

// examples are the CUDA examples. A wildcard names the one that clang cannot compile, so that Bazel skips it.
var examples = []string{
	"//cublas", "//cudnn", "//device_link:all", "//driver_api", "//dynamic_parallelism:all", "//kernel", "//thrust",
}

func wantCompiled(w *Workspace, want string, args ...string) {
	w.Helper()
	w.Equal(fmt.Sprint("what is compiled by ", args), w.CompiledSources(args...), want)
}

func runExamples(w *Workspace, compiler string) {
	w.Helper()
	passes := map[string]string{"nvcc": "5 tests pass", "clang": "4 tests pass"}[compiler]
	const needsTheDriver = "--test_tag_filters=-needs-driver"
	w.Bazel(slices.Concat([]string{"test", "--test_output=all", needsTheDriver}, examples)...).
		Has("Loaded cuBLAS 12", "Loaded cuDNN 9", passes).Lacks("warning:")
	w.RunDirectly("device_link/from_cc_binary").Has("No GPU is available")
	w.RunDirectly("kernel/kernel").Has("Built with CUDA 12.9")
}

// checkToolchainReachesKernels checks that the flags of a toolchain from WithToolchain apply to device code.
func checkToolchainReachesKernels(w *Workspace, compiler string) {
	w.Helper()
	w.Bazel("run", "--@local_config_cuda//:archs=compute_80", "//rules:from_toolchain").
		Has("kernels by "+compiler, "the toolchain says 7, C says 8").Lacks("warning")
	w.Cuobjdump("rules/from_toolchain", "--dump-ptx").Has("7777777")
}

func TestExamplesUnderBazelsToolchain(t *testing.T) {
	SharedWorkspace(t).KeepToolchain().EachCompiler(func(w *Workspace, compiler string) { runExamples(w, compiler) })
}

func TestAKeptToolchainOfHermeticClangWithASysroot(t *testing.T) {
	SharedWorkspace(t).KeepToolchain().EachCompiler(func(w *Workspace, compiler string) {
		w = w.WithToolchain("hermetic")
		checkToolchainReachesKernels(w, compiler)
		w.Bazel("test", "//rules:from_sysroot", "//rules_linking:automatic")
	})
}

func TestTensorFlowsMacrosWorkUnderAKeptToolchain(t *testing.T) {
	w := SharedWorkspace(t).WithEnv("CUDA_KEEP_CC_TOOLCHAIN=1", "TF_CUDA_COMPUTE_CAPABILITIES=sm_90")
	w.EachConfig(func(w *Workspace, compiler string) {
		w = w.WithFlags("--platform_suffix=" + compiler)
		w.Bazel("run", "//smoke:small").Has("kernels by " + compiler)
		w.Bazel("test", "//flags:arrive", "//linking:as_ptx", "//headers:all")
		w.Bazel("aquery", "//smoke:cpu").Lacks("cudacc")
		w.BazelFails("build", "//flags:with_default_copts").Has("use cuda_library, and set keep_cc_toolchain")
	})
}

func TestPlainCodeIsNotRecompiledUnderAKeptToolchain(t *testing.T) {
	w := SharedWorkspace(t).WithEnv("CUDA_KEEP_CC_TOOLCHAIN=1", "TF_CUDA_COMPUTE_CAPABILITIES=sm_90")
	w.Bazel("build", "//smoke:cpu")
	wantCompiled(w, "", "--config=cuda", "//smoke:cpu")
	wantCompiled(w, "", "--config=cuda_clang", "//smoke:cpu")

	build := []string{"--config=cuda", "//smoke:cpu", "//rules:small"}
	w.CompiledSources(build...)
	wantCompiled(w, "smoke/kernel.cu", append(build, "--@local_config_cuda//:archs=sm_86")...)
	w.WantImages("rules/small", "sm_86.cubin")
	wantCompiled(w.WithEnv("TF_CUDA_COMPUTE_CAPABILITIES=sm_89"), "smoke/kernel.cu", build...)
	w.WantImages("rules/small", "sm_89.cubin")
}

func TestAnUnsupportedKeptCompilerIsReportedOnce(t *testing.T) {
	// These flags make the compiler report a gcc version that the toolkit does not support.
	flags := []string{"build", "--keep_going", "--copt=-U__GNUC__", "--copt=-D__GNUC__=99", "--platform_suffix=too_new"}
	SharedWorkspace(t).KeepToolchain().BazelFails(append(flags, "//rules:small", "//rules_linking:automatic")...).
		HasOnce("error[host-compiler-rejected]").Has("gcc 99", "allow_unsupported_compiler").Lacks("host_config.h")
}

func TestUnderAnotherToolchainTensorFlowsMacrosNameBothFixes(t *testing.T) {
	w := SharedWorkspace(t).WithConfig("cuda").WithToolchain("own")
	w.BazelFails("build", "//smoke:small").HasOnce("error[cuda-toolchain-not-selected]").
		Has("keep_cc_toolchain = True", "--extra_toolchains=@local_config_cuda//toolchains:all")
	checkToolchainReachesKernels(w, "nvcc")
}
