//go:build e2e

package versions

import (
	"os/exec"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

// The commits whose users must keep working.
const firstRelease, lastRelease = "8af621d", "ebe2352"

// releasedWorkspace has a commit's examples, consumers and .bazelrc, and pins the checkout.
func releasedWorkspace(t *testing.T, commit string) *Workspace {
	dir := TempDir(t)
	Succeeds(t, exec.Command("git", "-C", Checkout, "archive", "--output", dir+"/sources.tar", commit))
	Succeeds(t, exec.Command("tar", "-C", dir, "-xf", dir+"/sources.tar"))
	w := NewWorkspaceFrom(t, "7.7.1", dir)
	return w.WithEnv("TF_CUDA_COMPUTE_CAPABILITIES=sm_90")
}

func checkReleased(w *Workspace, config string) {
	w.Helper()
	w = w.WithConfig(config)
	w.Bazel("test", "--test_tag_filters=-needs-driver", "--", "//...", "-//sycl_checks/...")
	w.RunDirectly("kernel/kernel").Has("Built with CUDA 12.9")
	w.RunDirectly("smoke/versions").Has("kernels by " + CompilerOfConfig[config])
}

func TestWhatWasWrittenForTheReleaseStillBuilds(t *testing.T) {
	checkReleased(releasedWorkspace(t, lastRelease), "cuda")
}
