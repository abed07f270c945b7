//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
)

// snippet returns the first block of Starlark in the README that begins with a comment.
func snippet(comment string) string {
	readme := string(must(os.ReadFile(checkout + "/README.md")))
	_, rest, _ := strings.Cut(readme, "```starlark\n# "+comment)
	block, _, _ := strings.Cut(rest, "```")
	return "#" + strings.ReplaceAll(block, "../cuda_configure", checkout)
}

// Bazel 8 is the first that loads the C++ rules from rules_cc.
func TestBzlmodOnBazel8(t *testing.T) {
	w := newWorkspace(t, "8.7.0-bzlmod").with("TF_CUDA_COMPUTE_CAPABILITIES=sm_90")
	t.Run("with our toolchain", func(t *testing.T) {
		w.in(t).under("cuda").bazel("run", "//smoke:small").has("kernels by nvcc")
	})

	t.Run("as the README has it", func(t *testing.T) {
		w := w.in(t).keeping()
		w.write("MODULE.bazel", snippet("MODULE.bazel"))
		w.write("app/BUILD", snippet("BUILD"))
		w.write("app/app.cu", w.read("reproducible/private.cu"))
		w.bazel("run", "//app")
		w.wantImages("app/app", "sm_90.cubin")
	})

	t.Run("as a dependency of a dependency", func(t *testing.T) {
		w := w.in(t).with("TF_NEED_CUDA=1")
		w.write("middle/MODULE.bazel", `module(name = "middle")`+fmt.Sprintf(module, checkout, ""))
		w.write("middle/BUILD", `load("@local_config_cuda//cuda:build_defs.bzl", "cuda_binary")
cuda_binary(name = "app", srcs = ["app.cu"])`)
		w.write("middle/app.cu", w.read("reproducible/private.cu"))
		w.write("MODULE.bazel", fmt.Sprintf(`bazel_dep(name = "rules_cc", version = "0.0.17")
bazel_dep(name = "middle")
local_path_override(module_name = "middle", path = "middle")
local_path_override(module_name = "cuda_configure", path = %q)`, checkout))

		// Each way out that the message gives must work.
		message := w.bazelFails("build", "--define=using_cuda_nvcc=true", "@middle//:app")
		w.write(".bazelrc", strings.Join(regexp.MustCompile(`build:cuda --.*`).FindAllString(message.text, -1), "\n"))
		w.bazel("run", "--config=cuda", "@middle//:app")
		message.has("build --repo_env=CUDA_KEEP_CC_TOOLCHAIN=1")
		w.bazel("run", "--repo_env=CUDA_KEEP_CC_TOOLCHAIN=1", "@middle//:app")
	})
}
