package configure

import (
	"slices"
	"strings"

	"cuda_configure/go/internal/backend/cuda/detect"
	"cuda_configure/go/internal/backend/cuda/redist"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/settings"
)

// Pinned says where the archives of a pinned toolkit were unpacked.
type Pinned struct {
	Lock *redist.Lock
	// Archives holds one directory for each package. CrossArchives is the same for a cross build's target.
	Archives, CrossArchives string
}

// ReadPinned reads a lock file. With no lock file, the toolkit is an installed one and both results are nil.
func ReadPinned(lockFile, archives, crossArchives string) (*Pinned, *diag.Diagnostic) {
	if lockFile == "" {
		return nil, nil
	}
	lock, problem := redist.ReadLock(lockFile)
	return &Pinned{Lock: lock, Archives: archives, CrossArchives: crossArchives}, problem
}

// HostPlatform returns the name of this machine's platform in NVIDIA's manifests.
func HostPlatform(h *host.Machine) string {
	switch {
	case host.CPU() != "aarch64":
		return redist.X86
	case h.Exists("/etc/nv_tegra_release"):
		return redist.Jetson
	}
	return redist.SBSA
}

// forDetection tells package detect what the lock file has for one platform.
func (p *Pinned) forDetection(h *host.Machine, s *settings.Settings, platform string) detect.Pin {
	archives := h.OS.Clean(p.Archives)
	prefixes := h.Glob(archives, "*")
	if len(prefixes) == 0 {
		prefixes = []string{archives} // For the message that says where nothing was found.
	}
	return detect.Pin{
		Source:   "the pinned CUDA " + p.Lock.Cuda.String(),
		Prefixes: prefixes,
		Release: func(row *catalog.Component) (version.V, *diag.Diagnostic) {
			return p.Lock.LibraryVersion(s, row, platform)
		},
	}
}

// newFinder prepares the search for this machine's toolkit: the pinned one, or else an installed one.
func newFinder(h *host.Machine, s *settings.Settings, pinned *Pinned) *detect.Finder {
	if pinned == nil {
		return detect.NewFinder(h, s, detect.Target{})
	}
	return detect.NewPinnedFinder(h, s, detect.Target{}, pinned.forDetection(h, s, HostPlatform(h)))
}

// RunLibrary detects one library of a pinned toolkit, in its own repository. That repository depends on no setting.
func RunLibrary(h *host.Machine, pinned *Pinned, name, platform string) *Configuration {
	none, _ := settings.Read(h, settings.Input{})
	row := catalog.Named(name)
	pin := pinned.forDetection(h, none, platform)
	var stated version.V
	if archive, _ := pinned.Lock.Archive(row.Archive, platform); archive.URL != "" {
		// An archive that the user listed may be a tarball with one directory, or a wheel with nvidia/NAME.
		archives := h.OS.Clean(pinned.Archives)
		pin.Prefixes = slices.Concat(pin.Prefixes, h.Glob(archives, "*/*"), h.Glob(archives, "*/*/*"))
		stated = pinned.Lock.Packages[row.Archive].Version.First(3)
	}
	finder := detect.NewPinnedFinder(h, none, targetOf(platform), pin)
	toolkit := finder.FindPinnedLibrary(pinned.Lock.Cuda.First(2), row, stated)
	return &Configuration{Toolkit: toolkit, OS: h.OS, DefaultCompiler: compilers.Nvcc, Diagnostics: finder.Problems}
}

func targetOf(platform string) detect.Target {
	if platform == redist.X86 {
		return detect.Target{CPU: "x86_64"}
	}
	return detect.Target{CPU: "aarch64", Jetson: platform == redist.Jetson}
}

// unusedPins reports, in one warning, the versions that are pinned while the toolkit is an installed one.
func unusedPins(s *settings.Settings) *diag.Diagnostic {
	cuda := s.Get(settings.PinnedCuda)
	if cuda.IsSet() && !s.PrefersLocalToolkit() {
		const format = "%s takes effect only under Bazel, which downloads it; this reports an installed toolkit."
		return diag.New(diag.IgnoredSetting, format, cuda).
			WithFix("To see the pinned one: bazel run --config=cuda @%s//:doctor", s.Repository())
	}
	var unused []string
	for _, variable := range redist.VersionSettings() {
		if value := s.Get(variable); value.IsSet() {
			unused = append(unused, value.Source)
		}
	}
	if len(unused) == 0 {
		return nil
	}
	reason := "no release of CUDA is pinned"
	if s.PrefersLocalToolkit() {
		reason = settings.LocalToolkitPath + " is set"
	}
	const format = "Installed libraries are used because %s, so these have no effect: %s."
	return diag.New(diag.IgnoredSetting, format, reason, strings.Join(unused, ", "))
}
