//go:build e2e && matrix

package rules

import (
	"testing"

	. "cuda_configure/go/e2e/harness"
)

func TestMatrixKeptToolchains(t *testing.T) {
	for _, toolchain := range []string{"own", "hermetic", "wrapper", "rule_based"} {
		t.Run(toolchain, func(t *testing.T) {
			SharedWorkspace(t).KeepToolchain().EachCompiler(func(w *Workspace, compiler string) {
				w = w.WithToolchain(toolchain)
				checkToolchainReachesKernels(w, compiler)
				w.Bazel("test", "//rules:attributes", "//rules_linking:automatic", "//rules_linking:explicit")
				missing := "cuda_device_link"
				if toolchain == "rule_based" { // It puts linkopts before the libraries, and GNU ld reads them in order.
					missing = "__cudaRegisterLinkedBinary"
				}
				w.BazelFails("build", "//rules_linking:forgotten").Has(missing)
				if toolchain == "own" || toolchain == "hermetic" {
					runExamples(w, compiler)
				}
			})
		})
	}
}

func TestMatrixKeptCrossToolchain(t *testing.T) {
	SharedWorkspace(t).KeepToolchain().EachCompiler(func(w *Workspace, _ string) {
		w = w.WithToolchain("cross")
		w.Bazel("build", "//rules:kernel")
		w.Inspect("rules/libkernel.a", "readelf", "-h").Has("AArch64")
		w.WantImages("rules/libkernel.a", "sm_90.cubin")
		w.BazelFails("build", "//rules:from_toolchain").Has("compiles for aarch64", "CUDA_CROSS_TARGET")
	})
}

func TestMatrixRulesOnBazelReleases(t *testing.T) {
	EachBazel(t, "6.5.0 7.7.1-bzlmod 8.7.0-bzlmod", func(w *Workspace) {
		w = w.WithEnv("TF_CUDA_COMPUTE_CAPABILITIES=sm_90")
		w.WithConfig("cuda").Bazel("test", "//rules:attributes", "//rules_linking:automatic",
			"//rules_linking:explicit")
		w.WithEnv("CUDA_KEEP_CC_TOOLCHAIN=1").WithConfig("cuda").Bazel("run", "//smoke:small").Has("kernels by nvcc")
		w.KeepToolchain().EachCompiler(func(w *Workspace, compiler string) {
			checkRules(w, compiler)
			w.BazelFails("build", "//rules_linking:forgotten").Has("cuda_device_link")
			checkToolchainReachesKernels(w.WithToolchain("own"), compiler)
		})
	})
}

func TestMatrixRulesGiveTheSameBytesAnywhere(t *testing.T) {
	workspaces := []*Workspace{SharedWorkspace(t).KeepToolchain(), NewWorkspace(t, "7.7.1").KeepToolchain()}
	for _, compiler := range []string{"nvcc", "clang"} {
		var programs []string
		for _, w := range workspaces {
			w.Bazel("build", "--@local_config_cuda//:cuda_compiler="+compiler, "--copt=-g", "--strip=never",
				"//rules:reproducible")
			programs = append(programs, w.Read("bazel-bin/rules/reproducible"))
		}
		if programs[0] != programs[1] {
			t.Errorf("the programs of %s differ", compiler)
		}
	}
}

func TestMatrixRulesOptimiseAtLinkTime(t *testing.T) {
	w := SharedWorkspace(t).KeepToolchain()
	w.Bazel("run", "//rules_linking:with_lto")
	w.Cuobjdump("rules_linking/with_lto", "--dump-sass").Has("sm_90", "Caller")
}

func TestMatrixExamplesUnderTheGeneratedToolchain(t *testing.T) {
	SharedWorkspace(t).EachConfig(func(w *Workspace, compiler string) {
		runExamples(w, compiler)
		w.Bazel("test", "//headers:all")
	})
}

func TestMatrixRulesUnderTheGeneratedToolchain(t *testing.T) {
	w := SharedWorkspace(t).WithConfig("cuda")
	checkRules(w, "nvcc")
	w.Bazel("run", "//rules_linking:forgotten") // The generated toolchain's linker does the device link.
	wantCompiled(w.WithEnv("TF_CUDA_COMPUTE_CAPABILITIES=sm_89"), "smoke/kernel.cu", "//rules:small")
	w.WantImages("rules/small", "sm_89.cubin")
}
