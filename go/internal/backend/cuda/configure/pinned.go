package configure

import (
	"slices"

	"cuda_configure/go/internal/backend/cuda/catalog"
	"cuda_configure/go/internal/backend/cuda/check"
	"cuda_configure/go/internal/backend/cuda/detect"
	"cuda_configure/go/internal/backend/cuda/redist"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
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

// restrict makes detection look in the unpacked archives, and nowhere else.
func (p *Pinned) restrict(h *host.Machine, s *settings.Settings) *settings.Settings {
	dirs := h.Glob(h.OS.Clean(p.Archives), "*")
	value := settings.Value{Source: "the pinned CUDA " + p.Lock.Cuda.String(), Text: p.Archives, Paths: dirs}
	// Variables that name an installed toolkit, or its version, give way to the pin.
	for _, variable := range []*settings.Variable{settings.CudaVersion, settings.CudnnVersion, settings.CudnnPath} {
		s = s.With(variable, settings.Value{})
	}
	return s.With(settings.ToolkitPath, value).With(settings.CudaPaths, value)
}

// promise records the libraries that are pinned and not downloaded yet, by what the lock file says of them.
func (p *Pinned) promise(toolkit *detect.Toolkit, problems diag.List, platform string) diag.List {
	for _, row := range catalog.Components {
		owner := row.HeaderOwner()
		if toolkit.Components[owner.Name] != nil && !toolkit.Components[owner.Name].Deferred || owner.Archive == "" && owner.Origin != catalog.AddOn {
			continue
		}
		problems = problems.Where(func(d *diag.Diagnostic) bool { return d.Scope != row.Name })
		if _, ok := p.Lock.Archive(owner.Archive, platform); !ok {
			problems.Add(p.Lock.Missing(owner, platform).Only(row.Name))
			continue
		}
		promised := &detect.Component{Version: p.Lock.Packages[owner.Archive].Version.First(3), Deferred: true}
		if row.Suffix != nil {
			promised.Soname = catalog.SharedName(host.Linux, row.Library, row.Suffix(toolkit.Version, promised.Version).String())
		}
		toolkit.Components[row.Name] = promised
	}
	return problems
}

// RunLibrary detects one library of a pinned toolkit, in its own repository.
func RunLibrary(h *host.Machine, pinned *Pinned, name, platform string) *Configuration {
	s, _ := settings.Read(h, settings.Input{})
	toolkit := &detect.Toolkit{Version: pinned.Lock.Cuda.First(2), Components: map[string]*detect.Component{}, Headers: map[string][]detect.Entry{}}
	pinned.promise(toolkit, nil, platform)
	finder := detect.NewFinder(h, pinned.restrict(h, s), targetOf(platform))
	finder.Library(toolkit, catalog.Named(name))
	return &Configuration{Toolkit: toolkit, OS: h.OS, DefaultCompiler: check.Nvcc, Diagnostics: slices.Clip(finder.Problems)}
}

func targetOf(platform string) detect.Target {
	if platform == redist.X86 {
		return detect.Target{CPU: "x86_64"}
	}
	return detect.Target{CPU: "aarch64", Jetson: platform == redist.Jetson}
}
