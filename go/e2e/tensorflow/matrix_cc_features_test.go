//go:build e2e && matrix

package tensorflow

import (
	"testing"

	. "cuda_configure/go/e2e/harness"
)

func TestMatrixPlainCxxGetsTheFlagsOfEachBazel(t *testing.T) {
	EachBazel(t, "4.2.2 6.5.0 7.7.1-bzlmod 8.7.0-bzlmod", func(w *Workspace) {
		w = w.WithEnv("TF_CUDA_COMPUTE_CAPABILITIES=sm_90")
		for _, config := range []string{"cuda", "cuda_clang"} {
			// Bazel 4 splits debug information only if the feature is asked for as well.
			compareWithBazel(w, config, "-c", "dbg", "--fission=yes", "--features=per_object_debug_info")
			w.WithConfig(config).Bazel("run", "//cc_features:mixed").Has("answer 42, CUDA 12090, kernels in 201703")
		}
		w.WithConfig("cuda_clang").BazelFails("build", "//cc_features:skips_a_layer").Has("does not depend on a module")
		compareWithBazel(w.WithEnv(bazelToolchainVariables...), "cuda", "-c", "opt")
	})
}

func TestMatrixOptionalFeaturesAreThoseOfBazel(t *testing.T) {
	w := SharedWorkspace(t)
	for _, feature := range []string{"asan", "tsan", "ubsan", "treat_warnings_as_errors", "generate_linkmap"} {
		compareWithBazel(w, "cuda", "--features="+feature)
	}
	compareWithBazel(w, "cuda", "--features=-default_compile_flags", "--dynamic_mode=fully")
	compareWithBazel(w, "cuda_clang", "--features=parse_headers", "--features=serialized_diagnostics_file")
	compareWithBazel(w.WithEnv("BAZEL_CXXOPTS=", "BAZEL_LINKLIBS="), "cuda")
	compareWithBazel(w.WithEnv("BAZEL_USE_LLVM_NATIVE_COVERAGE=1"), "cuda_clang",
		"--collect_code_coverage", "--instrumentation_filter=//cc_features", "--coverage_output_generator=//smoke:cpu")
}

func TestMatrixFissionWithClang(t *testing.T) {
	wantSplitDebugInformation(SharedWorkspace(t).WithConfig("cuda_clang"))
}

func TestMatrixThinLTO(t *testing.T) {
	w := SharedWorkspace(t).WithEnv("CC=/usr/bin/clang-19")
	for _, config := range []string{"cuda", "cuda_clang"} {
		w := w.WithConfig(config, "-c", "opt", "--features=thin_lto")
		w.Bazel("run", "--subcommands", "//cc_features:plain").Has("-fthinlto-index=", "registered 42", "answer 42")
		w.Bazel("run", "//cc_features:mixed").Has("answer 42, CUDA 12090")
		w.WantImages("cc_features/mixed", "sm_80.cubin sm_90.cubin sm_90.ptx")
		w.Bazel("test", "//device_link")
	}
}

func TestMatrixBazelsVariablesChangeTheProgram(t *testing.T) {
	w := SharedWorkspace(t).WithEnv(bazelToolchainVariables...).WithConfig("cuda")
	w.Bazel("run", "//cc_features:plain").Has("standard 202002")
	w.Inspect("cc_features/plain", "readelf", "-d").Has("libc.so").Lacks("libstdc++")
	w.Bazel("run", "//cc_features:mixed").Has("kernels in 202002")
}
