//go:build e2e && matrix

package e2e

import (
	"testing"
)

func TestMatrixPlainCxxGetsTheFlagsOfEachBazel(t *testing.T) {
	for _, flavour := range []string{"4.2.2", "6.5.0", "7.7.1-bzlmod", "8.7.0-bzlmod"} {
		t.Run(flavour, func(t *testing.T) {
			w := newWorkspace(t, flavour).with("TF_CUDA_COMPUTE_CAPABILITIES=sm_90")
			for _, config := range []string{"cuda", "cuda_clang"} {
				// Bazel 4 splits debug information only if the feature is asked for as well.
				w.compareWithBazel(config, "-c", "dbg", "--fission=yes", "--features=per_object_debug_info")
				w.under(config).bazel("run", "//cc_features:mixed").has("answer 42, CUDA 12090, kernels in 201703")
			}
			w.under("cuda_clang").bazelFails("build", "//cc_features:skips_a_layer").has("does not depend on a module")
			w.with(bazelToolchainVariables...).compareWithBazel("cuda", "-c", "opt")
		})
	}
}

func TestMatrixOptionalFeaturesAreThoseOfBazel(t *testing.T) {
	w := shared(t)
	for _, feature := range []string{"asan", "tsan", "ubsan", "treat_warnings_as_errors", "generate_linkmap"} {
		w.compareWithBazel("cuda", "--features="+feature)
	}
	w.compareWithBazel("cuda", "--features=-default_compile_flags", "--dynamic_mode=fully")
	w.compareWithBazel("cuda_clang", "--features=parse_headers", "--features=serialized_diagnostics_file")
	w.with("BAZEL_CXXOPTS=", "BAZEL_LINKLIBS=").compareWithBazel("cuda")
	w.with("BAZEL_USE_LLVM_NATIVE_COVERAGE=1").compareWithBazel("cuda_clang",
		"--collect_code_coverage", "--instrumentation_filter=//cc_features", "--coverage_output_generator=//smoke:cpu")
}

func TestMatrixFissionWithClang(t *testing.T) {
	shared(t).under("cuda_clang").wantSplitDebugInformation()
}

func TestMatrixThinLTO(t *testing.T) {
	w := shared(t).with("CC=/usr/bin/clang-19")
	for _, config := range []string{"cuda", "cuda_clang"} {
		w := w.under(config, "-c", "opt", "--features=thin_lto")
		w.bazel("run", "--subcommands", "//cc_features:plain").has("-fthinlto-index=", "registered 42", "answer 42")
		w.bazel("run", "//cc_features:mixed").has("answer 42, CUDA 12090")
		w.wantImages("cc_features/mixed", "sm_80.cubin sm_90.cubin sm_90.ptx")
		w.bazel("test", "//device_link")
	}
}

func TestMatrixBazelsVariablesChangeTheProgram(t *testing.T) {
	w := shared(t).with(bazelToolchainVariables...).under("cuda")
	w.bazel("run", "//cc_features:plain").has("standard 202002")
	w.inspect("cc_features/plain", "readelf", "-d").has("libc.so").lacks("libstdc++")
	w.bazel("run", "//cc_features:mixed").has("kernels in 202002")
}

func TestMatrixVisualCxxWritesDebugFilesAndKeysOnlyKernels(t *testing.T) {
	w := foreign(t, "7.7.1", "windows", "windows-2021", "windows").with(windowsOf2021...).
		under("win-cuda", "--platforms=//foreign", "--extra_execution_platforms=//foreign",
			"--features=-compiler_param_file")
	w.actions("CppCompile", "//cc_features:plain").lacks("/std:", "--cudacc-key")
	w.actions("CppCompile", "//cc_features:kernel").has("--cudacc-key")
	w.actions("CppLink", "//cc_features:plain").has("/DEBUG", "plain.pdb")
}
