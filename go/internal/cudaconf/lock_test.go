package cudaconf

import (
	"crypto/sha256"
	"fmt"
	"os"
	"strings"
	"testing"

	"cuda_configure/go/internal/fixture"
)

const mirrorFiles = `
cuda/redist/{cuda_cudart,cuda_nvcc,cuda_cudart-arm}-archive.tar.xz
cudnn/redist/cudnn-12-archive.tar.xz
`

func archiveJSON(name string) string {
	return fmt.Sprintf(`{"relative_path": "%s-archive.tar.xz", "sha256": "%X", "size": "0"}`, name, sha256.Sum256(nil))
}

var cudaManifest = `{"release_date": "2026-01-01", "nsight": {"unused": true},
"cuda_cudart": {"version": "12.9.79",
  "linux-x86_64": ` + archiveJSON("cuda_cudart") + `, "linux-sbsa": ` + archiveJSON("cuda_cudart-arm") + `},
"cuda_nvcc": {"version": "12.9.86",
  "linux-x86_64": ` + archiveJSON("cuda_nvcc") + `, "linux-sbsa": ` + archiveJSON("cuda_nvcc") + `}}`

func TestLock(t *testing.T) {
	variants := `{"cuda11": ` + archiveJSON("cudnn-11") + `, "cuda12": ` + archiveJSON("cudnn-12") + `}`
	mirror := fixture.Build(t, mirrorFiles)
	mirror.Write("cudnn/redist/redistrib_9.1.0.json",
		`{"cudnn": {"version": "9.1.0.70", "cuda_variant": ["11", "12"], "linux-x86_64": `+variants+`}}`)
	file := t.TempDir() + "/cuda.lock.json"
	lock := func(manifest, version string) result {
		mirror.Write("cuda/redist/redistrib_12.9.0.json", manifest)
		environ := []string{
			"HERMETIC_CUDA_VERSION=" + version,
			"HERMETIC_CUDNN_VERSION='9.1.0'",
			"CUDA_REDIST_MIRRORS=file:///no/mirror/, " + mirror.Root,
		}
		return run(environ, "lock", "--verify", "--out", file)
	}
	got := lock("\ufeff"+cudaManifest, "12.9")
	if got.status != Success {
		t.Fatal(got.stderr)
	}
	want, _ := os.ReadFile(fixture.Testdata(t, "golden/cuda.lock.json"))
	for _, c := range []struct{ old, new, version, problem string }{
		{"", "", "12.9", ""},
		{"", "", "12.7", "error[unknown-release]: HERMETIC_CUDA_VERSION=12.7"},
		{"}}", "", "12.9", "is malformed"},
		{`"12.9.79"`, "12.9", "12.9", "cuda_cudart has no version"},
		{"cuda_nvcc-archive", "../../etc/x", "12.9", "is not the relative path of an archive"},
		{"cuda_nvcc-archive", "gone-archive", "12.9", "error[archive-not-found]"},
		{"E3B0", "AAAA", "12.9", "error[wrong-checksum]: The manifest gives"},
		{
			`cuda_cudart-archive.tar.xz", "sha256": "E3B0`, `cuda_nvcc-archive.tar.xz", "sha256": "AAAA`,
			"12.9", "with the sha256 aaaa",
		},
	} {
		got := lock(strings.Replace(cudaManifest, c.old, c.new, 1), c.version)
		if (got.status == Success) != (c.problem == "") || !strings.Contains(got.stderr, c.problem) {
			t.Errorf("want %q, got status %d: %s", c.problem, got.status, got.stderr)
		}
		after, _ := os.ReadFile(file)
		if string(after) != string(want) {
			t.Fatalf("after %q the lock file is:\n%s", c.problem, after)
		}
	}

	if err := os.WriteFile(file, append([]byte("<<<<<<< HEAD\n"), want...), 0o666); err != nil {
		t.Fatal(err)
	}
	got = lock(cudaManifest, "12.9")
	fixture.Equal(t, "the status over a damaged file", got.status, Success)
	fixture.Contains(t, "its messages", got.stderr, "warning[bad-stored-file]", "compare the new checksums")
}
