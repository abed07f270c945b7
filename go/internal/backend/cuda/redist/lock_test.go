package redist

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/base/jsonfile"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/catalog"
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
		packageEntry("cuda_cudart", X86, SBSA, Jetson, "windows-x86_64"),
		packageEntry("cuda_nvcc", X86, SBSA),
		packageEntry("libcublas", X86, SBSA),
		packageEntry("libcufile", X86),
		packageEntry("nsight_systems", X86)),
	"cudnn": fmt.Sprintf(`{"cudnn": {"version": "9.1.0.70", %q: {"cuda11": %s, "cuda12": %s}}}`,
		X86, archiveEntry("cudnn-11"), archiveEntry("cudnn-12")),
}

// settingsOf reads words of the form NAME=value. In a value, | stands for a blank.
func settingsOf(t *testing.T, variables string) *settings.Settings {
	t.Helper()
	input := settings.Input{Variables: map[string]string{}}
	for _, word := range strings.Fields(variables) {
		name, value, _ := strings.Cut(word, "=")
		input.Variables[name] = strings.ReplaceAll(value, "|", " ")
	}
	s, problems := settings.Read(host.New(host.Linux, t.TempDir()), input)
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	return s
}

// sourceOf serves a manifest for each product, whatever the release.
func sourceOf(texts map[string]string) FetchFunc {
	return func(url string) ([]byte, error) {
		text, ok := texts[path.Base(path.Dir(path.Dir(url)))]
		if !ok {
			return nil, fs.ErrNotExist
		}
		return []byte(text), nil
	}
}

func lockFrom(t *testing.T, variables string, texts map[string]string) (*Lock, *diag.Diagnostic) {
	return NewLock(settingsOf(t, variables), sourceOf(texts), AddOns())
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
	fixture.Equal(t, "cuDNN", lock.Packages["cudnn"].Archives[X86],
		Archive{Path: "x/cudnn-12.tar.xz", SHA256: someChecksum})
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
	_, problem := lockFrom(t, "HERMETIC_CUDA_VERSION=12.9 CUDA_REDIST_MIRRORS=file:///a/,file:///b", nil)
	var places []string
	for _, place := range problem.LookedIn {
		places = append(places, strings.TrimSuffix(place, ": file does not exist"))
	}
	fixture.Equal(t, "the places", places, []string{
		"file:///a/cuda/redist/redistrib_12.9.json", "file:///b/cuda/redist/redistrib_12.9.json",
		"file:///a/cuda/redist/redistrib_12.9.0.json", "file:///b/cuda/redist/redistrib_12.9.0.json",
	})
	_, problem = lockFrom(t, cudaAlone+" HERMETIC_CUDA_UMD_VERSION=v620.70.06", published)
	fixture.Fails(t, "the driver", problem, DefaultMirror+"/nvidia-driver/redist/redistrib_620.70.06.json")
}

func TestAnAddOnsManifestIsReadOnlyForItsUsers(t *testing.T) {
	s := settingsOf(t, withCudnn+" HERMETIC_NVSHMEM_VERSION=3.3.9")
	lock, problem := NewLock(s, sourceOf(published), []*catalog.Component{catalog.Named("cudnn")})
	fixture.Equal(t, "the problem", problem, nil)
	release, problem := lock.LibraryVersion(s, catalog.Named("nvshmem"), X86)
	fixture.Equal(t, "NVSHMEM's problem", problem, nil)
	fixture.Equal(t, "its release", release, version.V{3, 3, 9})
	_, problem = NewLock(s, sourceOf(published), AddOns())
	fixture.Fails(t, "its manifest", problem, "error[unknown-release]: HERMETIC_NVSHMEM_VERSION=3.3.9")
}

func TestSettingsMustAgreeWithALock(t *testing.T) {
	for _, c := range []struct{ locked, set, objection string }{
		{withCudnn, "", ""},
		{withCudnn, "HERMETIC_CUDA_VERSION=12.9 HERMETIC_CUDNN_VERSION=9", ""},
		{withCudnn, "HERMETIC_CUDA_VERSION=12.9.0", `HERMETIC_CUDA_VERSION=12.9.0, but the lock file f has "12.9.1"`},
		{withCudnn, "HERMETIC_CUDNN_VERSION=9.2", `has "9.1.0"`},
		{"HERMETIC_CUDA_VERSION=12.9", "HERMETIC_CUDA_VERSION=12.9.0", ""},
		{"HERMETIC_CUDA_VERSION=12.9", "HERMETIC_CUDA_VERSION=12.9.1", "unset HERMETIC_CUDA_VERSION"},
		{cudaAlone, "HERMETIC_NVSHMEM_VERSION=3.3.9 HERMETIC_NCCL_VERSION=2.29.7", ""},
		{withNccl, withNccl, ""},
		{withNccl, strings.Replace(withNccl, "aaa", "bbb", 1), "has different archives of NCCL"},
	} {
		problem := mustLock(t, c.locked).ApplySettings(settingsOf(t, c.set), "f")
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
	lock.Packages["libcublas"].Archives[SBSA] = Archive{Path: "x/newer.tar.xz", SHA256: other}
	fixture.Equal(t, "the problem of an upgrade", lock.CompareChecksums(old, "f"), nil)
	lock.Packages["libcublas"].Archives[SBSA] = Archive{Path: "x/libcublas-linux-sbsa.tar.xz", SHA256: other}
	fixture.Fails(t, "a changed archive", lock.CompareChecksums(old, "f"), "error[wrong-checksum]", other, someChecksum)
}

func readLockText(t *testing.T, text string) (*Lock, *diag.Diagnostic) {
	file := t.TempDir() + "/cuda.lock.json"
	if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return ReadLock(file)
}

func TestALockFileHoldsTheLockAndNoMirror(t *testing.T) {
	for _, variables := range []string{cudaAlone, withCudnn, withNccl} {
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
		{`"format":2`, `"format":3`, "Upgrade cuda_configure"},
		{`"format":2,`, "", "no format number"},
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
	groups := mustLock(t, withCudnn).Groups(settingsOf(t, "CUDA_REDIST_MIRRORS=file:///m"), X86, Jetson)
	for name, want := range map[string]string{
		Core:               "cuda/redist/x/cuda_cudart-linux-x86_64 cuda/redist/x/cuda_nvcc-linux-x86_64",
		Core + CrossSuffix: "cuda/redist/x/cuda_cudart-linux-aarch64",
		"cublas":           "cuda/redist/x/libcublas-linux-x86_64",
		"cudnn":            "cudnn/redist/x/cudnn-12",
	} {
		var got []string
		for _, download := range groups[name].Downloads {
			got = append(got, strings.TrimSuffix(strings.TrimPrefix(download.URLs[0], "file:///m/"), ".tar.xz"))
		}
		fixture.Equal(t, "the downloads of "+name, got, strings.Fields(want))
		fixture.Equal(t, "the problem of "+name, groups[name].Problem, "")
	}
}

// The repository rules declare a repository for each group, whether or not the group is available.
func TestAGroupThatIsUnavailableSaysWhy(t *testing.T) {
	s := settingsOf(t, "HERMETIC_CUDSS_VERSION=1 HERMETIC_NCCL_VERSION=2")
	groups := mustLock(t, cudaAlone).Groups(s, X86, SBSA)
	fixture.Equal(t, "the number of groups", len(groups), 2*(1+len(Libraries()))+len(catalog.Tools))
	for name, want := range map[string]string{
		"cufft":                "no cuFFT for CUDA 12.9.1 on linux-x86_64",
		"cufile" + CrossSuffix: "no cuFile for CUDA 12.9.1 on linux-sbsa",
		"nvdisasm":             "no nvdisasm for CUDA 12.9.1",
		"cudss":                "HERMETIC_CUDSS_VERSION=1, but the lock file has no such pin",
		"nccl":                 `Add "nccl VERSION URL SHA256" to the attribute hermetic_archives`,
		"cudnn":                "Set HERMETIC_CUDNN_VERSION, or the attribute hermetic_cudnn_version.",
	} {
		fixture.Contains(t, "the problem of "+name, groups[name].Problem, want)
	}
	withoutCross := mustLock(t, cudaAlone).Groups(settingsOf(t, ""), X86, "")
	fixture.Equal(t, "the core for Arm", string(jsonfile.Encode(withoutCross[Core+CrossSuffix].Downloads)), "[]\n")
	fixture.Contains(t, "cuBLAS for Arm", withoutCross["cublas"+CrossSuffix].Problem, "Set CUDA_CROSS_TARGET")
}

func TestAJetsonTakesTheServersArchivesOnlyFromCuda13(t *testing.T) {
	s := settingsOf(t, "")
	before := mustLock(t, cudaAlone).Groups(s, Jetson, "")
	fixture.Contains(t, "cuBLAS", before["cublas"].Problem, "no cuBLAS for CUDA 12.9.1 on linux-aarch64")
	fixture.Contains(t, "the core", before[Core].Problem, "no cuda_nvcc for CUDA 12.9.1 on linux-aarch64")
	since := mustLock(t, "HERMETIC_CUDA_VERSION=13.0").Groups(s, Jetson, "")
	fixture.Equal(t, "cuBLAS", since["cublas"].Downloads[0].File, "libcublas-linux-sbsa.tar.xz")
}

func TestTheDriverComesFromTheManifestThatItsVersionNames(t *testing.T) {
	ofCuda := []string{packageEntry("nvidia_driver", X86, Jetson), packageEntry("cuda_compat", Jetson)}
	texts := map[string]string{
		"cuda": strings.Replace(published["cuda"], "{", "{"+strings.Join(ofCuda, ",")+",", 1),
		"nvidia-driver": fmt.Sprintf(`{"cuda_compat": {"version": "620.70.06", %q: {"cuda13.4": %s, "cuda13.10": %s}}}`,
			X86, archiveEntry("older"), archiveEntry("newer")),
	}
	for _, c := range []struct{ release, platform, want string }{
		{"", X86, "cuda/redist/x/nvidia_driver-linux-x86_64"},
		{"", Jetson, "cuda/redist/x/cuda_compat-linux-aarch64"},
		{"13.0.0", X86, "cuda/redist/x/nvidia_driver-linux-x86_64"},
		{"620.70.06", X86, "nvidia-driver/redist/x/newer"},
	} {
		lock, _ := lockFrom(t, cudaAlone+" HERMETIC_CUDA_UMD_VERSION="+c.release, texts)
		lock, _ = readLockText(t, string(jsonfile.Encode(lock)))
		got := lock.Groups(settingsOf(t, ""), c.platform, "")[catalog.Compat].Downloads[0].URLs
		fixture.Equal(t, "the driver of "+c.release, got, []string{DefaultMirror + "/" + c.want + ".tar.xz"})
	}
	_, problem := lockFrom(t, cudaAlone+" HERMETIC_CUDA_UMD_VERSION=13.4.1", published)
	fixture.Fails(t, "a CUDA without a driver", problem, "write the driver's own release")
}
