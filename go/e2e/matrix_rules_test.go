//go:build e2e && matrix

package e2e

import (
	"testing"
)

func TestMatrixKeptToolchains(t *testing.T) {
	for _, toolchain := range []string{"own", "hermetic", "wrapper", "rule_based"} {
		t.Run(toolchain, func(t *testing.T) {
			shared(t).keeping().eachCompiler(func(w *workspace, compiler string) {
				w = w.underToolchain(toolchain)
				w.checkToolchainReachesKernels(compiler)
				w.bazel("test", "//rules:attributes", "//rules_linking:automatic", "//rules_linking:explicit")
				missing := "cuda_device_link"
				if toolchain == "rule_based" { // It puts linkopts before the libraries, and GNU ld reads them in order.
					missing = "__cudaRegisterLinkedBinary"
				}
				w.bazelFails("build", "//rules_linking:forgotten").has(missing)
				if toolchain == "own" || toolchain == "hermetic" {
					w.runExamples(compiler)
				}
			})
		})
	}
}

func TestMatrixKeptCrossToolchain(t *testing.T) {
	shared(t).keeping().eachCompiler(func(w *workspace, _ string) {
		w = w.underToolchain("cross")
		w.bazel("build", "//rules:kernel")
		w.inspect("rules/libkernel.a", "readelf", "-h").has("AArch64")
		w.wantImages("rules/libkernel.a", "sm_90.cubin")
		w.bazelFails("build", "//rules:from_toolchain").has("compiles for aarch64", "CUDA_CROSS_TARGET")
	})
}

func TestMatrixRulesOnBazelReleases(t *testing.T) {
	for _, flavour := range []string{"6.5.0", "7.7.1-bzlmod", "8.7.0-bzlmod"} {
		t.Run(flavour, func(t *testing.T) {
			w := newWorkspace(t, flavour).with("TF_CUDA_COMPUTE_CAPABILITIES=sm_90")
			w.under("cuda").bazel("test", "//rules:attributes", "//rules_linking:automatic", "//rules_linking:explicit")
			w.with("CUDA_KEEP_CC_TOOLCHAIN=1").under("cuda").bazel("run", "//smoke:small").has("kernels by nvcc")
			w.keeping().eachCompiler(func(w *workspace, compiler string) {
				w.checkRules(compiler)
				w.bazelFails("build", "//rules_linking:forgotten").has("cuda_device_link")
				w.underToolchain("own").checkToolchainReachesKernels(compiler)
			})
		})
	}
}

func TestMatrixRulesGiveTheSameBytesAnywhere(t *testing.T) {
	workspaces := []*workspace{shared(t).keeping(), newWorkspace(t, "7.7.1").keeping()}
	for _, compiler := range []string{"nvcc", "clang"} {
		var programs []string
		for _, w := range workspaces {
			w.bazel("build", "--@local_config_cuda//:cuda_compiler="+compiler, "--copt=-g", "--strip=never",
				"//rules:reproducible")
			programs = append(programs, w.read("bazel-bin/rules/reproducible"))
		}
		if programs[0] != programs[1] {
			t.Errorf("the programs of %s differ", compiler)
		}
	}
}

func TestMatrixRulesOptimiseAtLinkTime(t *testing.T) {
	w := shared(t).keeping()
	w.bazel("run", "//rules_linking:with_lto")
	w.cuobjdump("rules_linking/with_lto", "--dump-sass").has("sm_90", "Caller")
}

func TestMatrixADeviceLinkOfTensorFlowsLibrariesServesOptimisedPrograms(t *testing.T) {
	shared(t).eachConfig(func(w *workspace, _ string) {
		w.bazel("test", "-c", "opt", "//linking:through_device_link")
		w.cuobjdump("linking/through_device_link", "--dump-sass").has("Caller", "Callee")
	})
}

func TestMatrixRulesExecuteRemotely(t *testing.T) {
	remote := []string{remoteExecutor(t), "--spawn_strategy=remote", "--noremote_accept_cached",
		"--remote_download_all"}
	w := newWorkspace(t, "7.7.1").keeping().with("CUDA_DECLARE_TOOLKIT=1")
	w.eachCompiler(func(w *workspace, _ string) {
		w.wantAllRemote(w.bazel(append([]string{"build", "//rules_linking:automatic"}, remote...)...))
		w.runBare("rules_linking/automatic")
	})
}

func TestMatrixExamplesUnderOurToolchain(t *testing.T) {
	shared(t).eachConfig(func(w *workspace, compiler string) {
		w.runExamples(compiler)
		w.bazel("test", "//headers:all")
	})
}

func TestMatrixRulesUnderOurToolchain(t *testing.T) {
	w := shared(t).under("cuda")
	w.checkRules("nvcc")
	w.bazel("run", "//rules_linking:forgotten") // Our linker does the device link.
	w.with("TF_CUDA_COMPUTE_CAPABILITIES=sm_89").wantCompiled("smoke/kernel.cu", "//rules:small")
	w.wantImages("rules/small", "sm_89.cubin")
}
