//go:build e2e

package e2e

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
)

// released is the commit whose users must keep working.
const released = "8af621d"

// releasedWorkspace has that commit's examples, consumers and .bazelrc, and pins the checkout.
// Its own stock templates are in //released/third_party/gpus.
func releasedWorkspace(t *testing.T, flavour string) *workspace {
	dir := tempDir(t)
	succeeds(t, exec.Command("git", "-C", checkout, "archive", "--output", dir+"/sources.tar", released))
	succeeds(t, exec.Command("tar", "-C", dir, "-xf", dir+"/sources.tar"))
	w := makeWorkspace(t, flavour, dir)
	t.Cleanup(w.remove)
	for _, name := range releasedTemplates {
		w.write("released/"+name, w.read(dir+"/third_party/gpus/"+name))
	}
	w.write("released/BUILD", `exports_files(glob(["**"]))`)
	return w.with("TF_CUDA_COMPUTE_CAPABILITIES=sm_90")
}

// releasedTemplates are those that a user may have copied, by the path that each is written to.
var releasedTemplates = map[string]string{
	"BUILD":               "root/BUILD.tpl",
	"cccl/BUILD":          "root/cccl.BUILD.tpl",
	"crosstool/BUILD":     "crosstool/BUILD.tpl",
	"cuda/BUILD":          "cuda/BUILD.tpl",
	"cuda/build_defs.bzl": "cuda/build_defs.bzl.tpl",
	"cuda/cuda_config.h":  "cuda/cuda_config.h.tpl",
	"cuda/platform.bzl":   "cuda/platform.bzl.tpl",
	"private/BUILD":       "root/private.BUILD.tpl",
	"toolchains/BUILD":    "root/toolchains.BUILD.tpl",
	"toolkit/BUILD":       "root/toolkit.BUILD.tpl",
}

func (w *workspace) checkReleased(config string) {
	w.Helper()
	w = w.under(config)
	w.bazel("test", "--", "//...", "-//sycl_checks/...")
	w.runBare("kernel/kernel").has("Built with CUDA 12.9")
	w.runBare("smoke/versions").has("kernels by " + configs[config])
}

func TestWhatWasWrittenForTheReleaseStillBuilds(t *testing.T) {
	w := releasedWorkspace(t, "7.7.1")
	w.checkReleased("cuda")

	t.Run("with copies of its templates", func(t *testing.T) {
		var entries []string
		for path, name := range releasedTemplates {
			entries = append(entries, fmt.Sprintf("%q: %q", path, "//released:"+name))
		}
		w := w.in(t).under("cuda", "--@local_config_cuda//:archs=sm_86")
		w.configure("templates = {" + strings.Join(entries, ", ") + "}")
		w.bazel("test", "//device_link", "//smoke:versions", "//smoke:kernel", "//linking:as_ptx", "//surface:macros")
		w.wantImages("smoke/libkernel.a", "sm_86.cubin")
		w.bazel("run", "@local_config_cuda//:doctor").has("No problems found")
	})
}
