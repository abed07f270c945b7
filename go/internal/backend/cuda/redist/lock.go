package redist

import (
	"maps"
	"reflect"
	"slices"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/settings"
)

// Lock holds everything that builds need from the manifests. It names no mirror, so that mirrors can change.
type Lock struct {
	Format int
	Cuda   version.V
	// AddOns holds the version of each pinned add-on. An add-on has no entry in Packages until its manifest is read.
	AddOns   map[string]version.V
	Packages map[string]Package
}

// NewLock reads CUDA's manifest, and the manifests of those of addOns that are pinned. A build passes only the add-on
// that it is fetching, so that a problem with one add-on's manifest does not stop other builds.
func NewLock(s *settings.Settings, source FetchFunc, addOns []*catalog.Component) (*Lock, *diag.Diagnostic) {
	cuda, mirrors := s.Get(settings.PinnedCuda), mirrorsOf(s)
	if !cuda.IsSet() {
		return nil, diag.New(diag.BadSetting, "No CUDA version is pinned.").
			WithFix("Set HERMETIC_CUDA_VERSION to a release such as 12.9.1.")
	}
	given, problem := listedPackages(s, cuda.Version)
	if problem != nil {
		return nil, problem
	}
	lock := &Lock{Format: lockFormat, Cuda: cuda.Version, AddOns: map[string]version.V{}}
	lock.Packages, problem = manifest{cudaProduct, cuda, requiredPackages}.read(source, mirrors, lock.Cuda.Major())
	if problem != nil {
		return nil, problem
	}
	for _, row := range AddOns() {
		value := s.GetNamed(row.PinSetting)
		if listed, isGiven := given[row]; isGiven {
			lock.AddOns[row.Name], lock.Packages[row.Archive] = listed.Version, listed
		} else if value.IsSet() && !row.LacksManifests {
			lock.AddOns[row.Name] = value.Version
			delete(lock.Packages, row.Archive) // CUDA's manifest may have another driver.
		}
		if !lock.isManifestUnread(row) || !slices.Contains(addOns, row) {
			continue
		}
		packages, problem := manifestOfAddOn(s, row).read(source, mirrors, lock.Cuda.Major())
		if problem != nil {
			return nil, problem
		}
		lock.Packages[row.Archive] = packages[row.Archive]
	}
	return lock, nil
}

func (l *Lock) isManifestUnread(row *catalog.Component) bool {
	_, isRead := l.Packages[row.Archive]
	return l.AddOns[row.Name] != nil && !isRead
}

const writeAgain = "Write it again with `cudaconf lock --out FILE`"

// ApplySettings checks that the settings agree with a lock file. It also adds the archives that the settings list for
// add-ons that the file lacks, since those archives carry their own checksums.
func (l *Lock) ApplySettings(s *settings.Settings, file string) *diag.Diagnostic {
	problem := checkAgainstLock(s.Get(settings.PinnedCuda), l.Cuda, file)
	for _, row := range AddOns() {
		if problem == nil && l.AddOns[row.Name] != nil {
			problem = checkAgainstLock(s.GetNamed(row.PinSetting), l.AddOns[row.Name], file)
		}
	}
	if problem != nil {
		return problem
	}
	given, problem := listedPackages(s, l.Cuda)
	for row, listed := range given {
		if l.AddOns[row.Name] != nil && !reflect.DeepEqual(l.Packages[row.Archive], listed) {
			source := s.Get(settings.PinnedArchives).Source
			const format = "%s has different archives of %s from the lock file %s."
			return diag.New(diag.StaleLock, format, source, row.Title, file).
				WithFix("%s, or remove them from %s.", writeAgain, source)
		}
		l.AddOns[row.Name], l.Packages[row.Archive] = listed.Version, listed
	}
	return problem
}

// withThreeParts pads a release with zeros, as manifests' names do: 12.9 becomes 12.9.0.
func withThreeParts(release version.V) version.V {
	return slices.Concat(release, version.V{0, 0, 0}).First(max(3, len(release)))
}

func checkAgainstLock(value settings.Value, locked version.V, file string) *diag.Diagnostic {
	if value.Version.Matches(withThreeParts(locked)) {
		return nil
	}
	return diag.New(diag.StaleLock, "%s, but the lock file %s has %q.", value, file, locked.String()).
		WithFix("%s, or unset %s.", writeAgain, value.Source)
}

// CompareChecksums reports an archive whose checksum differs from an earlier lock file's. NVIDIA never changes a
// published archive.
func (l *Lock) CompareChecksums(old *Lock, file string) *diag.Diagnostic {
	for _, name := range slices.Sorted(maps.Keys(l.Packages)) {
		for platform, archive := range l.Packages[name].Archives {
			before := old.Packages[name].Archives[platform]
			if archive.Path != "" && before.Path == archive.Path && before.SHA256 != archive.SHA256 {
				return diag.New(diag.WrongChecksum, "The manifest gives %s the sha256 %s, but %s has %s.",
					archive.Path, archive.SHA256, file, before.SHA256).
					WithFix("Find out which is wrong. To accept the manifest's, delete the lock file first.")
			}
		}
	}
	return nil
}
