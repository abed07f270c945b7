package configure

import (
	"cuda_configure/go/internal/backend/cuda/catalog"
	"cuda_configure/go/internal/backend/cuda/check"
	"cuda_configure/go/internal/backend/cuda/detect"
	"cuda_configure/go/internal/backend/cuda/redist"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/settings"
)

// Pinned says where the archives of a pinned toolkit were unpacked.
type Pinned struct {
	Lock *redist.Lock
	// Archives holds one directory for each package. CrossArchives is the same for a cross build's target.
	Archives, CrossArchives string
}

// HostPlatform names this machine as the manifests do.
func HostPlatform(h *host.Machine) string {
	switch {
	case host.CPU() != "aarch64":
		return redist.X86
	case h.Exists("/etc/nv_tegra_release"):
		return redist.Jetson
	}
	return redist.Server
}

// forDetection describes the pin for one platform.
func (p *Pinned) forDetection(h *host.Machine, platform string) detect.Pin {
	archives := h.OS.Clean(p.Archives)
	prefixes := h.Glob(archives, "*")
	if len(prefixes) == 0 {
		prefixes = []string{archives} // For the message that says where nothing was found.
	}
	return detect.Pin{
		Source:   "the pinned CUDA " + p.Lock.Cuda.String(),
		Prefixes: prefixes,
		Release: func(row *catalog.Component) (version.V, *diag.Diagnostic) {
			if _, ok := p.Lock.Archive(row.Archive, platform); !ok {
				return nil, p.Lock.Missing(row, platform)
			}
			return p.Lock.Packages[row.Archive].Version.First(3), nil
		},
	}
}

// newFinder prepares the search for this machine's toolkit: the pinned one, or else an installed one.
func newFinder(h *host.Machine, s *settings.Settings, pinned *Pinned) *detect.Finder {
	if pinned == nil {
		return detect.NewFinder(h, s, detect.Target{})
	}
	return detect.NewPinnedFinder(h, s, detect.Target{}, pinned.forDetection(h, HostPlatform(h)))
}

// RunLibrary detects one library of a pinned toolkit, in its own repository. That repository depends on no setting.
func RunLibrary(h *host.Machine, pinned *Pinned, name, platform string) *Configuration {
	none, _ := settings.Read(h, settings.Input{})
	finder := detect.NewPinnedFinder(h, none, targetOf(platform), pinned.forDetection(h, platform))
	toolkit := finder.Library(pinned.Lock.Cuda.First(2), catalog.Named(name))
	return &Configuration{Toolkit: toolkit, OS: h.OS, DefaultCompiler: check.Nvcc, Diagnostics: finder.Problems}
}

func targetOf(platform string) detect.Target {
	if platform == redist.X86 {
		return detect.Target{CPU: "x86_64"}
	}
	return detect.Target{CPU: "aarch64", Jetson: platform == redist.Jetson}
}
