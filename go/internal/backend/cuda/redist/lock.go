package redist

import (
	"maps"
	"slices"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/settings"
)

// Lock is all that later fetches need of the manifests. It names no mirror, so that mirrors can change.
type Lock struct {
	Format int
	Cuda   version.V
	// AddOns holds the release of each other product that is pinned.
	AddOns   map[string]version.V
	Packages map[string]Package
}

// release returns the pinned release of a product, or nil.
func (l *Lock) release(product string) version.V {
	if product == cudaProduct {
		return l.Cuda
	}
	return l.AddOns[product]
}

// NewLock reads each manifest through a function that returns its content and where that came from.
func NewLock(manifests []Manifest, read func(Manifest) ([]byte, string, *diag.Diagnostic)) (*Lock, *diag.Diagnostic) {
	lock := &Lock{
		Format:   lockFormat,
		Cuda:     manifests[0].setting.Version,
		AddOns:   map[string]version.V{},
		Packages: map[string]Package{},
	}
	for _, m := range manifests {
		data, source, problem := read(m)
		if problem != nil {
			return nil, problem
		}
		packages, problem := ParseManifest(data, source, lock.Cuda.Major())
		if problem != nil {
			return nil, problem
		}
		if name, ok := firstLacking(packages, m.required); ok {
			return nil, diag.New(diag.UnknownRelease, "The manifest %s (from %s) has no %s for CUDA %d on Linux.",
				source, m.setting, name, lock.Cuda.Major()).WithFix("Pin another release.")
		}
		if m.Product != cudaProduct {
			lock.AddOns[m.Product] = m.setting.Version
		}
		maps.Copy(lock.Packages, packages)
	}
	return lock, nil
}

// firstLacking returns the first of some packages that has no archive.
func firstLacking(packages map[string]Package, names []string) (string, bool) {
	for _, name := range names {
		if len(packages[name].Archives) == 0 {
			return name, true
		}
	}
	return "", false
}

// Agrees checks that the settings pin nothing else than the lock file does.
func (l *Lock) Agrees(s *settings.Settings, file string) *diag.Diagnostic {
	for _, p := range products() {
		value, locked := s.Get(p.setting), l.release(p.name)
		if value.IsSet() && (locked == nil || !value.Version.Matches(locked)) {
			return diag.New(diag.StaleLock, "%s, but the lock file %s has %q.", value, file, locked.String()).
				WithFix("Write it again with `cudaconf lock --out FILE`, or unset %s.", value.Source)
		}
	}
	return nil
}

// Changed reports an archive that has another checksum than in an earlier lock file. Published archives never change.
func (l *Lock) Changed(old *Lock, file string) *diag.Diagnostic {
	for _, name := range slices.Sorted(maps.Keys(l.Packages)) {
		for platform, archive := range l.Packages[name].Archives {
			before := old.Packages[name].Archives[platform]
			if before.Path == archive.Path && before.SHA256 != archive.SHA256 {
				return diag.New(diag.WrongChecksum, "The manifest gives %s the sha256 %s, but %s has %s.",
					archive.Path, archive.SHA256, file, before.SHA256).
					WithFix("Find out which is wrong. To accept the manifest's, delete the lock file first.")
			}
		}
	}
	return nil
}
