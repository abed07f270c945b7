package redist

import (
	"maps"
	"slices"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/jsonfile"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/settings"
)

const lockFormat = 1

// Lock is all that later fetches need of the manifests. It names no mirror, so that mirrors can change.
type Lock struct {
	Format   int                `json:"format"`
	Cuda     version.V          `json:"cuda_version"`
	Cudnn    version.V          `json:"cudnn_version,omitempty"`
	Packages map[string]Package `json:"packages"`
}

// Manifest is one that the settings ask for.
type Manifest struct {
	Product string   `json:"product"`
	URLs    []string `json:"urls"`

	setting settings.Value
}

// Manifests returns those of the pinned versions. NVIDIA names a manifest by three parts, so that 12.9 is 12.9.0.
func Manifests(s *settings.Settings) ([]Manifest, *diag.Diagnostic) {
	if !s.Get(settings.PinnedCuda).IsSet() {
		return nil, diag.New(diag.BadSetting, "No CUDA version is pinned.").WithFix("Set HERMETIC_CUDA_VERSION to a release such as 12.9.1.")
	}
	var manifests []Manifest
	for _, pin := range []struct {
		product  string
		variable *settings.Variable
	}{{"cuda", settings.PinnedCuda}, {"cudnn", settings.PinnedCudnn}} {
		value := s.Get(pin.variable)
		if !value.IsSet() {
			continue
		}
		m := Manifest{Product: pin.product, setting: value}
		for release := value.Version; len(m.URLs) == 0 || len(release) <= 3; release = append(release[:len(release):len(release)], 0) {
			m.URLs = append(m.URLs, urls(s.Get(settings.Mirrors).Paths, pin.product, "redistrib_"+release.String()+".json")...)
		}
		manifests = append(manifests, m)
	}
	return manifests, nil
}

func (m Manifest) unknown() *diag.Diagnostic {
	return diag.New(diag.UnknownRelease, "%s names a release whose manifest could not be fetched.", m.setting).Looked("it", m.URLs).
		WithFix("Use a version from a redistrib_<version>.json in that directory, or check the network and CUDA_REDIST_MIRRORS.")
}

// NewLock reads each manifest through a function that returns its content and where that came from.
func NewLock(manifests []Manifest, read func(Manifest) ([]byte, string, *diag.Diagnostic)) (*Lock, *diag.Diagnostic) {
	lock := &Lock{Format: lockFormat, Cuda: manifests[0].setting.Version, Packages: map[string]Package{}}
	for _, m := range manifests {
		data, source, problem := read(m)
		if problem != nil {
			return nil, problem
		}
		packages, problem := ParseManifest(data, source, lock.Cuda.Major())
		if problem != nil {
			return nil, problem
		}
		required := []string{"cuda_cudart", "cuda_nvcc"}
		if m.Product == "cudnn" {
			lock.Cudnn, required = m.setting.Version, []string{"cudnn"}
		}
		for _, name := range required {
			if len(packages[name].Archives) == 0 {
				return nil, diag.New(diag.UnknownRelease, "The manifest %s (from %s) has no %s for CUDA %d on Linux.", source, m.setting, name, lock.Cuda.Major()).WithFix("Pin another release.")
			}
		}
		maps.Copy(lock.Packages, packages)
	}
	return lock, nil
}

// ReadLock reads a lock file.
func ReadLock(file string) (*Lock, *diag.Diagnostic) {
	const again = "Restore it, or write it again with `cudaconf lock --out FILE`."
	lock := &Lock{}
	if problem := jsonfile.Read(file, "lock file", lockFormat, lock); problem != nil {
		if problem.Fix == "" {
			problem.Fix = again
		}
		return nil, problem
	}
	if lock.Cuda == nil || len(lock.Packages["cuda_cudart"].Archives) == 0 || len(lock.Packages["cuda_nvcc"].Archives) == 0 {
		return nil, diag.New(diag.BadStoredFile, "The lock file %s lacks CUDA's version, runtime or compiler.", file).WithFix(again)
	}
	for name, pinned := range lock.Packages {
		for _, archive := range pinned.Archives {
			if err := archive.check(); err != nil {
				return nil, diag.New(diag.BadStoredFile, "The lock file %s is damaged at %s: %v.", file, name, err).WithFix(again)
			}
		}
	}
	return lock, nil
}

// Agrees checks that the settings pin nothing else than the lock file does.
func (l *Lock) Agrees(s *settings.Settings, file string) *diag.Diagnostic {
	for _, pin := range []struct {
		value  settings.Value
		locked version.V
	}{{s.Get(settings.PinnedCuda), l.Cuda}, {s.Get(settings.PinnedCudnn), l.Cudnn}} {
		if pin.value.IsSet() && (pin.locked == nil || !pin.value.Version.Matches(pin.locked)) {
			return diag.New(diag.StaleLock, "%s, but the lock file %s has %q.", pin.value, file, pin.locked.String()).
				WithFix("Write it again with `cudaconf lock --out FILE`, or unset %s.", pin.value.Source)
		}
	}
	return nil
}

// Changed reports an archive that has another checksum than in an earlier lock file. Published archives never change.
func (l *Lock) Changed(old *Lock, file string) *diag.Diagnostic {
	for _, name := range slices.Sorted(maps.Keys(l.Packages)) {
		for platform, archive := range l.Packages[name].Archives {
			if before := old.Packages[name].Archives[platform]; before.Path == archive.Path && before.SHA256 != archive.SHA256 {
				return diag.New(diag.WrongChecksum, "The manifest gives %s the sha256 %s, but %s has %s.", archive.Path, archive.SHA256, file, before.SHA256).
					WithFix("Find out which is wrong. To accept the manifest's, delete the lock file first.")
			}
		}
	}
	return nil
}
