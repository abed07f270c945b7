//go:build e2e && matrix

package debugging

import (
	"encoding/json"
	"os"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

func TestMatrixAPinnedDebuggerIsDownloadedWhenItIsUsed(t *testing.T) {
	m := MirrorOf(t, "12.9")
	w := PinnedWorkspace(t, "7.7.1-bzlmod", m).WithEnv("HERMETIC_CUDA_VERSION=12.9.7").WithConfig("cuda")
	const top = "cuda_sanitizer_api-linux-x86_64-12.9.79-archive"
	redist := m.Dir + "/cuda/redist/"
	w.Write("stage/"+top+"/compute-sanitizer/compute-sanitizer", standInSanitizer)
	checksum := PackTarball(t, w.Path("stage"), top, redist+top+".tar.gz")
	var manifest map[string]any
	w.Check(json.Unmarshal([]byte(w.Read(redist+"redistrib_12.9.0.json")), &manifest))
	archive := map[string]string{"relative_path": top + ".tar.gz", "sha256": checksum}
	manifest["cuda_sanitizer_api"] = ManifestEntry("12.9.79", archive)
	w.Write(redist+"redistrib_12.9.7.json", string(Must(json.Marshal(manifest))))

	w.Bazel("test", "//gpu_tests:plain")
	m.TakeRequests(t).Lacks(top)
	for _, command := range [][]string{{"test", "--test_output=all"}, {"run"}} {
		w.Bazel(append(command, "--config=cuda_racecheck", "//gpu_tests:plain")...).Has("--tool=racecheck")
	}
	w.BazelFails("run", "--config=cuda_gdb", "//gpu_tests:plain").Has("cuda-gdb")
}

func TestMatrixGPUTestsAndEditorsOnBazelReleases(t *testing.T) {
	EachBazel(t, "6.5.0 8.7.0-bzlmod", func(w *Workspace) {
		w = w.WithEnv("CUDA_KEEP_CC_TOOLCHAIN=1").WithConfig("cuda")
		w.Write("driver/nvidia-smi", twoGPUs)
		w = w.WithEnv("PATH=" + w.Path("driver") + ":" + os.Getenv("PATH"))
		w.Bazel(testWithOutput("--test_env=PATH", "//gpu_tests:part")...).Has("MB=28610;", "FROM_ENV=part;")
		if w.BazelVersion != "6.5.0" {
			checkQueueing(w.WithConfig("cuda", "--test_env=PATH"))
		}
		w.Bazel("run", "//editing")
		checkWithClangd(w, "editing/test.cu", "editing/macros.cu")
		w.Bazel("build", "--config=cuda_inspect", "--output_groups=resources", "//inspected")
	})
}

func TestMatrixClangdReadsTheExamplesWithCuda13(t *testing.T) {
	w := NewWorkspace(t, "7.7.1").RestoreGPUExamples()
	w.Edit("editor/BUILD.bazel", `"//bundle:app",`, "") // This toolkit has no NVRTC.
	checkExamplesInEditor(w.WithEnv(ToolkitEnv(t, "cuda-13.2")).WithConfig("cuda"), "bundle")
}
