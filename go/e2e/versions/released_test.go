//go:build e2e

package versions

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

// released is the commit whose users must keep working.
const released = "8af621d"

// releasedWorkspace has that commit's examples, consumers and .bazelrc, and pins the checkout.
// Its own stock templates are in //released/third_party/gpus.
func releasedWorkspace(t *testing.T, bazelVersion string) *Workspace {
	dir := TempDir(t)
	Succeeds(t, exec.Command("git", "-C", Checkout, "archive", "--output", dir+"/sources.tar", released))
	Succeeds(t, exec.Command("tar", "-C", dir, "-xf", dir+"/sources.tar"))
	w := NewWorkspaceFrom(t, bazelVersion, dir)
	for _, name := range releasedTemplates {
		w.Write("released/"+name, w.Read(dir+"/third_party/gpus/"+name))
	}
	w.Write("released/BUILD", `exports_files(glob(["**"]))`)
	return w.WithEnv("TF_CUDA_COMPUTE_CAPABILITIES=sm_90")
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

func checkReleased(w *Workspace, config string) {
	w.Helper()
	w = w.WithConfig(config)
	w.Bazel("test", "--", "//...", "-//sycl_checks/...")
	w.RunDirectly("kernel/kernel").Has("Built with CUDA 12.9")
	w.RunDirectly("smoke/versions").Has("kernels by " + CompilerOfConfig[config])
}

func TestWhatWasWrittenForTheReleaseStillBuilds(t *testing.T) {
	w := releasedWorkspace(t, "7.7.1")
	checkReleased(w, "cuda")

	t.Run("with copies of its templates", func(t *testing.T) {
		var entries []string
		for path, name := range releasedTemplates {
			entries = append(entries, fmt.Sprintf("%q: %q", path, "//released:"+name))
		}
		w := w.For(t).WithConfig("cuda", "--@local_config_cuda//:archs=sm_86")
		w.Configure("templates = {" + strings.Join(entries, ", ") + "}")
		w.Bazel("test", "//device_link", "//smoke:versions", "//smoke:kernel", "//linking:as_ptx", "//surface:macros")
		w.WantImages("smoke/libkernel.a", "sm_86.cubin")
		w.Bazel("run", "@local_config_cuda//:doctor").Has("No problems found")
	})
}
