package cudaconf

import (
	"os"
	"path/filepath"
	"testing"

	"cuda_configure/go/internal/fixture"
)

func TestNoCommandShowsOrStoresASecret(t *testing.T) {
	root := fixture.Build(t, "usr/local/cuda: toolkit 12.4").Root
	for _, url := range []string{
		"https://me:hunter2@a.invalid/a.zip", "https://hunter2@a.invalid", "https://a.invalid/a.zip?token=hunter2",
		"htps://me:hunter2@a.invalid", "https://me:a/hunter2,b@a.invalid", "https://me:hunter2.a.invalid",
		"https://me:1,hunter2@a.invalid", "https://a.invalid/%zz;token=hunter2", `"HTTP://me:hunter2 @[a"`,
	} {
		for _, variable := range []string{
			"CUDA_REDIST_MIRRORS=", "CUDA_REDIST_MIRRORS=/ ,", "CUDA_REDIST_ARCHIVES=nccl 2 ", "CUDA_TOOLKIT_PATH=",
			"HERMETIC_CUDA_VERSION=", "CUDA_HOME=", "CUDNN_ROOT=",
		} {
			out := t.TempDir()
			for _, args := range [][]string{
				{"doctor"}, {"doctor", "--json"}, {"detect"}, {"substitutions"}, {"save", "--out", out},
				{"pins", "--out", out, "--lock", fixture.Testdata(t, "stored/format2.lock.json")},
			} {
				got := run([]string{variable + url}, append(args, "--root", root)...)
				fixture.Lacks(t, args[0]+" with "+variable+url, got.stdout+got.stderr, "hunter2")
			}
			files, _ := filepath.Glob(out + "/*")
			for _, file := range files {
				text, _ := os.ReadFile(file)
				fixture.Lacks(t, file+" with "+variable+url, string(text), "hunter2")
			}
		}
	}
}

func TestTheDoctorRepeatsAMirrorOnlyIfItHasNoLogin(t *testing.T) {
	root := fixture.Build(t, "usr/local/cuda: toolkit 12.4").Root
	for url, want := range map[string]string{
		"https://a.invalid:8443/m": "\nbuild:cuda --repo_env=CUDA_REDIST_MIRRORS=https://a.invalid:8443/m\n",
		"https://me:pw@a.invalid":  "\n# Fill in the value, which may hold a login: build:cuda --repo_env=",
	} {
		got := run([]string{"CUDA_REDIST_MIRRORS=" + url}, "doctor", "--root", root)
		fixture.Contains(t, "the report", got.stdout, want)
	}
}

func TestWithheldMirrorsAreNeverReplacedByNVIDIAs(t *testing.T) {
	dir := fixture.Build(t, "")
	dir.Write("settings.json",
		`{"format": 1, "attributes": {"hermetic_cuda_version": "12.9.1", "mirrors": "(withheld)"}}`)
	args := []string{"pins", "--settings", dir.Root + "/settings.json", "--out", dir.Root}
	fixture.Contains(t, "the error", run(nil, args...).stderr, "withholds attribute mirrors")
	got := run([]string{"CUDACONF_WITHHELD_mirrors=https://me:pw@a.invalid"}, args...)
	fixture.Contains(t, "the pending download", got.stdout, `"https://a.invalid/cuda/redist/redistrib_12.9.1.json"`)
}
