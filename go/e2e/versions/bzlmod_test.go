//go:build e2e

package versions

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

// snippet returns the first block of Starlark in the README that begins with a comment.
func snippet(comment string) string {
	readme := ReadFile(Checkout + "/README.md")
	_, rest, _ := strings.Cut(readme, "```starlark\n# "+comment)
	block, _, _ := strings.Cut(rest, "```")
	return "#" + strings.ReplaceAll(block, "../cuda_configure", Checkout)
}

// Bazel 8 is the first that loads the C++ rules from rules_cc.
func TestBzlmodOnBazel8(t *testing.T) {
	w := NewWorkspace(t, "8.7.0-bzlmod").WithEnv("TF_CUDA_COMPUTE_CAPABILITIES=sm_90")
	t.Run("with the generated toolchain", func(t *testing.T) {
		w.For(t).WithConfig("cuda").Bazel("run", "//smoke:small").Has("kernels by nvcc")
	})

	t.Run("as the README has it", func(t *testing.T) {
		w := w.For(t).KeepToolchain()
		w.Write("MODULE.bazel", snippet("MODULE.bazel"))
		w.Write("app/BUILD", snippet("BUILD"))
		w.Write("app/app.cu", w.Read("reproducible/private.cu"))
		w.Bazel("run", "//app")
		w.WantImages("app/app", "sm_90.cubin")
	})

	t.Run("as a dependency of a dependency", func(t *testing.T) {
		w := w.For(t).WithEnv("TF_NEED_CUDA=1")
		w.Write("middle/MODULE.bazel", `module(name = "middle")`+fmt.Sprintf(ModuleFile, Checkout, ""))
		w.Write("middle/BUILD", `load("@local_config_cuda//cuda:build_defs.bzl", "cuda_binary")
cuda_binary(name = "app", srcs = ["app.cu"])`)
		w.Write("middle/app.cu", w.Read("reproducible/private.cu"))
		w.Write("MODULE.bazel", fmt.Sprintf(`bazel_dep(name = "rules_cc", version = "0.0.17")
bazel_dep(name = "middle")
local_path_override(module_name = "middle", path = "middle")
local_path_override(module_name = "cuda_configure", path = %q)`, Checkout))

		// Each fix that the message gives must work.
		message := w.BazelFails("build", "--define=using_cuda_nvcc=true", "@middle//:app")
		w.Write(".bazelrc", strings.Join(regexp.MustCompile(`build:cuda --.*`).FindAllString(message.Text, -1), "\n"))
		w.Bazel("run", "--config=cuda", "@middle//:app")
		message.Has("build --repo_env=CUDA_KEEP_CC_TOOLCHAIN=1")
		w.Bazel("run", "--repo_env=CUDA_KEEP_CC_TOOLCHAIN=1", "@middle//:app")
	})
}
