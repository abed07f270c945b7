package redist

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/base/jsonfile"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/fixture"
	"cuda_configure/go/internal/settings"
)

var someChecksum = strings.Repeat("a", 64)

// archiveEntry is a file as a manifest describes it.
func archiveEntry(name string) string {
	return fmt.Sprintf(`{"relative_path": "x/%s.tar.xz", "sha256": %q}`, name, someChecksum)
}

// packageEntry has an archive named NAME-PLATFORM for each platform.
func packageEntry(name string, platforms ...string) string {
	entry := fmt.Sprintf(`%q: {"version": "1.2.3.4"`, name)
	for _, platform := range platforms {
		entry += fmt.Sprintf(", %q: %s", platform, archiveEntry(name+"-"+platform))
	}
	return entry + "}"
}

func manifestOf(entries ...string) string { return "{" + strings.Join(entries, ", ") + "}" }

var published = map[string]string{
	"cuda": manifestOf(
		`"release_date": "2026-01-01"`,
		packageEntry("cuda_cudart", X86, Server, Jetson, "windows-x86_64"),
		packageEntry("cuda_nvcc", X86, Server),
		packageEntry("libcublas", X86, Server),
		packageEntry("libcufile", X86),
		packageEntry("nsight_compute", X86)),
	"cudnn": fmt.Sprintf(`{"cudnn": {"version": "9.1.0.70", %q: {"cuda11": %s, "cuda12": %s}}}`,
		X86, archiveEntry("cudnn-11"), archiveEntry("cudnn-12")),
}

// settingsOf reads words of the form NAME=value.
func settingsOf(t *testing.T, variables string) *settings.Settings {
	t.Helper()
	input := settings.Input{Variables: map[string]string{}}
	for _, word := range strings.Fields(variables) {
		name, value, _ := strings.Cut(word, "=")
		input.Variables[name] = value
	}
	s, problems := settings.Read(host.New(host.Linux, t.TempDir()), input)
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	return s
}

func lockFrom(t *testing.T, variables string, texts map[string]string) (*Lock, *diag.Diagnostic) {
	manifests, problem := Manifests(settingsOf(t, variables))
	if problem != nil {
		return nil, problem
	}
	return NewLock(manifests, func(m Manifest) ([]byte, string, *diag.Diagnostic) {
		return []byte(texts[m.Product]), m.Product + ".json", nil
	})
}

func mustLock(t *testing.T, variables string) *Lock {
	t.Helper()
	lock, problem := lockFrom(t, variables, published)
	if problem != nil {
		t.Fatal(problem)
	}
	return lock
}

const (
	cudaAlone = "HERMETIC_CUDA_VERSION=12.9.1"
	withCudnn = cudaAlone + " HERMETIC_CUDNN_VERSION=9.1.0"
)

func TestALockHasWhatABuildCanUse(t *testing.T) {
	lock := mustLock(t, withCudnn)
	wantPackages := []string{"cuda_cudart", "cuda_nvcc", "cudnn", "libcublas", "libcufile"}
	fixture.Equal(t, "the packages", slices.Sorted(maps.Keys(lock.Packages)), wantPackages)
	fixture.Equal(t, "the runtime's platforms", len(lock.Packages["cuda_cudart"].Archives), len(platforms))
	fixture.Equal(t, "the add-ons", lock.AddOns, map[string]version.V{"cudnn": {9, 1, 0}})
	fixture.Equal(t, "cuDNN", lock.Packages["cudnn"].Archives[X86], Archive{"x/cudnn-12.tar.xz", someChecksum})
}

func TestWhatCannotBeLocked(t *testing.T) {
	_, problem := lockFrom(t, "HERMETIC_CUDNN_VERSION=9.1.0", published)
	fixture.Fails(t, "cuDNN alone", problem, "No CUDA version is pinned")
	_, problem = lockFrom(t, "HERMETIC_CUDA_VERSION=13.0 HERMETIC_CUDNN_VERSION=9.1.0", published)
	fixture.Fails(t, "cuDNN for another major", problem, "HERMETIC_CUDNN_VERSION=9.1.0", "has no cudnn for CUDA 13")
	noNvcc := manifestOf(packageEntry("cuda_cudart", X86), packageEntry("cuda_nvcc", "windows-x86_64"))
	_, problem = lockFrom(t, cudaAlone, map[string]string{"cuda": noNvcc})
	fixture.Fails(t, "a release without nvcc", problem, "error[unknown-release]", "has no cuda_nvcc")
}

func TestEachSpellingOfAReleaseIsTriedOnEachMirror(t *testing.T) {
	manifests, _ := Manifests(settingsOf(t, "HERMETIC_CUDA_VERSION=12.9 CUDA_REDIST_MIRRORS=file:///a/,file:///b"))
	fixture.Equal(t, "the places", manifests[0].URLs, []string{
		"file:///a/cuda/redist/redistrib_12.9.json", "file:///b/cuda/redist/redistrib_12.9.json",
		"file:///a/cuda/redist/redistrib_12.9.0.json", "file:///b/cuda/redist/redistrib_12.9.0.json",
	})
	manifests, _ = Manifests(settingsOf(t, withCudnn))
	fixture.Equal(t, "cuDNN's place", manifests[1].URLs, []string{DefaultMirror + "/cudnn/redist/redistrib_9.1.0.json"})
}

func TestSettingsMustAgreeWithALock(t *testing.T) {
	for _, c := range []struct{ locked, set, objection string }{
		{withCudnn, "", ""},
		{withCudnn, "HERMETIC_CUDA_VERSION=12.9 HERMETIC_CUDNN_VERSION=9", ""},
		{withCudnn, "HERMETIC_CUDA_VERSION=12.9.0", `HERMETIC_CUDA_VERSION=12.9.0, but the lock file f has "12.9.1"`},
		{withCudnn, "HERMETIC_CUDNN_VERSION=9.2", `has "9.1.0"`},
		{cudaAlone, "HERMETIC_CUDNN_VERSION=9.1.0", "unset HERMETIC_CUDNN_VERSION"},
	} {
		problem := mustLock(t, c.locked).Agrees(settingsOf(t, c.set), "f")
		if c.objection != "" {
			fixture.Fails(t, c.set, problem, "error[stale-lock]", c.objection)
		} else if problem != nil {
			t.Errorf("%s: %v", c.set, problem)
		}
	}
}

func TestOnlyAnArchiveThatChangedUnderItsNameIsAnError(t *testing.T) {
	old, lock := mustLock(t, cudaAlone), mustLock(t, withCudnn)
	other := strings.Repeat("b", 64)
	lock.Packages["libcublas"].Archives[Server] = Archive{"x/newer.tar.xz", other}
	fixture.Equal(t, "the problem of an upgrade", lock.Changed(old, "f"), nil)
	lock.Packages["libcublas"].Archives[Server] = Archive{"x/libcublas-linux-sbsa.tar.xz", other}
	fixture.Fails(t, "a changed archive", lock.Changed(old, "f"), "error[wrong-checksum]", other, someChecksum)
}

func readLockText(t *testing.T, text string) (*Lock, *diag.Diagnostic) {
	file := t.TempDir() + "/cuda.lock.json"
	if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return ReadLock(file)
}

func TestALockFileHoldsTheLockAndNoMirror(t *testing.T) {
	for _, variables := range []string{cudaAlone, withCudnn} {
		want := mustLock(t, variables+" CUDA_REDIST_MIRRORS=file:///mirror")
		text := string(jsonfile.Encode(want))
		fixture.Lacks(t, "the file", text, "mirror", `""`)
		got, problem := readLockText(t, strings.Replace(text, "{", `{"product_of_tomorrow_version": "1",`, 1))
		fixture.Equal(t, "the problem", problem, nil)
		fixture.Equal(t, "the lock", got, want)
	}
}

func TestADamagedLockFileIsExplained(t *testing.T) {
	whole, err := json.Marshal(mustLock(t, withCudnn))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ old, new, want string }{
		{`"format":1`, `"format":2`, "Upgrade cuda_configure"},
		{`"format":1,`, "", "no format number"},
		{`"cuda_version":"12.9.1",`, "", "lacks CUDA's version"},
		{`"cuda_nvcc":`, `"other":`, "lacks CUDA's version, runtime or compiler"},
		{`"9.1.0"`, `"nine"`, `cudnn_version: "nine" is not a version`},
		{"x/cudnn-12", "../cudnn-12", "damaged at cudnn"},
		{someChecksum, "abc", `"abc" is not a sha256`},
		{`"packages":`, "<<<<<<< HEAD", "is damaged"},
	} {
		_, problem := readLockText(t, strings.Replace(string(whole), c.old, c.new, 1))
		fixture.Fails(t, c.old+" as "+c.new, problem, "error[bad-stored-file]", c.want, "Fix: ")
	}
}

func TestEachGroupHasItsOwnArchives(t *testing.T) {
	groups := mustLock(t, withCudnn).Groups(X86, Jetson, []string{"file:///m"})
	for name, want := range map[string]string{
		Core:                   "cuda/redist/x/cuda_cudart-linux-x86_64 cuda/redist/x/cuda_nvcc-linux-x86_64",
		Core + CrossSuffix:     "cuda/redist/x/cuda_cudart-linux-aarch64",
		"cublas":               "cuda/redist/x/libcublas-linux-x86_64",
		"cublas" + CrossSuffix: "cuda/redist/x/libcublas-linux-sbsa", // There is none for a Jetson alone.
		"cudnn":                "cudnn/redist/x/cudnn-12",
	} {
		var got []string
		for _, download := range groups[name].Downloads {
			got = append(got, strings.TrimSuffix(strings.TrimPrefix(download.URLs[0], "file:///m/"), ".tar.xz"))
		}
		fixture.Equal(t, "the downloads of "+name, got, strings.Fields(want))
		fixture.Equal(t, "the problem of "+name, groups[name].Problem, "")
	}
}

// The repository rules declare a repository for each group, whether or not it can be had.
func TestAGroupThatCannotBeHadSaysWhy(t *testing.T) {
	groups := mustLock(t, cudaAlone).Groups(X86, Server, nil)
	fixture.Equal(t, "the number of groups", len(groups), 2*(1+len(Libraries())))
	for name, want := range map[string]string{
		"cufft":                "no cuFFT for CUDA 12.9.1 on linux-x86_64",
		"cufile" + CrossSuffix: "no cuFile for CUDA 12.9.1 on linux-sbsa",
		"cudnn":                "Set HERMETIC_CUDNN_VERSION, or the attribute hermetic_cudnn_version.",
	} {
		fixture.Contains(t, "the problem of "+name, groups[name].Problem, want)
	}
	withoutCross := mustLock(t, cudaAlone).Groups(X86, "", nil)
	fixture.Equal(t, "the core for Arm", string(jsonfile.Encode(withoutCross[Core+CrossSuffix].Downloads)), "[]\n")
	fixture.Contains(t, "cuBLAS for Arm", withoutCross["cublas"+CrossSuffix].Problem, "Set CUDA_CROSS_TARGET")
}
