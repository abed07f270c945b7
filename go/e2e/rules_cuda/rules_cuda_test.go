//go:build e2e

package rules_cuda

import (
	"fmt"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

func checkRulesCuda(w *Workspace, flags ...string) {
	w.Helper()
	w.Bazel(append([]string{"test", "//app:all", "--@rules_cuda//cuda:archs=sm_89"}, flags...)...)
	w.RunDirectly("app/backend").Has("GPU")
	w.RunDirectly("app/from_libraries")
	w.RunDirectly("app/over_ours")
	w.Cuobjdump("app/both", "--dump-elf-symbols").Has("Caller", "Twice", "Kernel")
	w.Inspect("app/cc_dependent", "readelf", "--dynamic").Has("/from_host_linkopts", "libcudart.so")
	w.WantImages("app/libof_build.a", "sm_89.cubin")
	w.WantImages("app/both", "sm_89.cubin")
	w.WantImages("app/libtwo_specs.a", "sm_80.cubin sm_80.ptx sm_90.cubin")
}

func TestProjectsWrittenForRulesCuda(t *testing.T) {
	w := RulesCudaWorkspace(t, "7.7.1-bzlmod", fmt.Sprintf("cuda.toolkit(toolkit_path = %q)",
		Installed(t, "cuda-12.9")))
	checkRulesCuda(w, "--copt=-DFROM_BUILD_COPT")
	w.WantImages("app/libptx_only.a", "sm_80.ptx")
	w.WantImages("app/libone_pass.a", "sm_80.cubin sm_86.cubin")
	w.BazelFails("build", "//app:defining", "--copt=-DFROM_BUILD_COPT", "--features=cuda_host_use_copts").
		Has("A flag went to the wrong place")
	w.Write("defaults/BUILD.bazel", `load("@rules_cuda//cuda:defs.bzl", "cuda_library")
cuda_library(name = "defaults", srcs = ["host_constexpr.cu", "lambda.cu"])`)
	w.Bazel("build", "//defaults")
	w.BazelFails("build", "--keep_going", "//defaults", "--features=-nvcc_relaxed_constexpr",
		"--features=-nvcc_extended_lambda").Has(RefusesConstexpr, RefusesLambda)
	checkRulesCuda(w, "--@rules_cuda//cuda:compiler=clang")

	w.Bazel("build", "//app:from_libraries", "--@rules_cuda//cuda:runtime=@cuda//:cuda_runtime_static",
		"--@rules_cuda//cuda:archs=lto_80")
	w.Inspect("app/from_libraries", "readelf", "--dynamic").Lacks("libcudart")
	w.WantImages("app/from_libraries", "sm_80.cubin")
	w.BazelFails("build", "//app:of_build", "--@rules_cuda//cuda:archs=8.0").Has("error[bad-capability]", `"8.0"`)
	w.BazelFails("build", "//app:of_build", "--@rules_cuda//cuda:archs=sm_999").
		Has("The flag --@rules_cuda//cuda:archs asks for sm_999")
	w.Bazel("build", "//app:all", "--no@rules_cuda//cuda:enable")
	w.RunDirectly("app/backend").Has("CPU")

	w.Write("authors/BUILD", `load("@rules_cuda//cuda:defs.bzl", "cuda_toolchain")`+"\ncuda_toolchain(name = 'own')")
	w.BazelFails("build", "//authors:own").Has("error[left-out]", "no cuda_toolchain")
}

func TestRulesCudaSkipsOnlyWhereNoToolkitIsExpected(t *testing.T) {
	w := RulesCudaWorkspace(t, "7.7.1", "rules_cuda_toolchains(register_toolchains = True)")
	w.Bazel("build", "//app:all")
	w.RunDirectly("app/backend").Has("CPU")
	w.Write("needs/BUILD", `load("@rules_cuda//cuda:defs.bzl", "cuda_library")`+"\ncuda_library(name = 'needs')")
	w.BazelFails("build", "//needs").Has("error[toolkit-not-found]", "build --repo_env=CUDA_TOOLKIT_PATH")
	w.WithEnv("CUDA_PATH=/nowhere").BazelFails("build", "//app:all").Has("/nowhere (CUDA_PATH)")
	w.WithEnv("CUDA_TOOLKIT_PATH=/nowhere").BazelFails("build", "//app:all").Has("error[path-not-found]")
	checkRulesCuda(w.WithEnv("CUDA_PATH=" + Installed(t, "cuda-12.9")))
}
