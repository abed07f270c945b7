package redist

import (
	"slices"

	"cuda_configure/go/internal/backend/cuda/catalog"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/settings"
)

// Core is the group that every build needs. Each other group is one library, fetched when a target uses it.
const Core = "core"

// CrossSuffix ends the name of a group for the Arm target of a cross build.
const CrossSuffix = "_aarch64"

var corePackages = []string{
	"cuda_cudart", "cuda_nvcc", "cuda_crt", "libnvvm", "cuda_cccl", "cuda_culibos", "cuda_profiler_api",
	"cuda_nvprune", "libnvptxcompiler",
}

// crossPackages hold the libraries of the core.
var crossPackages = []string{"cuda_cudart", "cuda_culibos"}

// Libraries returns the rows that have a group of their own.
func Libraries() []*catalog.Component {
	return catalog.Where(func(row *catalog.Component) bool { return row.Archive != "" })
}

func packageNames() []string {
	names := slices.Clone(corePackages)
	for _, row := range Libraries() {
		names = append(names, row.Archive)
	}
	return names
}

// Download is one archive, as Bazel's downloader wants it.
type Download struct {
	Directory   string   `json:"directory"`
	URLs        []string `json:"urls"`
	SHA256      string   `json:"sha256"`
	StripPrefix string   `json:"strip_prefix"`
}

// Group is what one repository downloads.
type Group struct {
	Downloads []Download `json:"downloads"`
	// Problem is why the group cannot be had.
	Problem string `json:"problem,omitempty"`
}

// Archive returns a package's file for a platform. From CUDA 13 a Jetson uses the servers'.
func (l *Lock) Archive(name, platform string) (Archive, bool) {
	archive, ok := l.Packages[name].Archives[platform]
	if !ok && platform == Jetson {
		return l.Archive(name, Server)
	}
	return archive, ok
}

func (l *Lock) group(names []string, platform string, mirrors []string) Group {
	group := Group{Downloads: []Download{}}
	for _, name := range names {
		if archive, ok := l.Archive(name, platform); ok {
			group.Downloads = append(group.Downloads, Download{
				Directory:   name,
				URLs:        urls(mirrors, productOf(name), archive.Path),
				SHA256:      archive.SHA256,
				StripPrefix: archive.topDirectory(),
			})
		}
	}
	return group
}

// Groups returns every group by its name. The cross platform may be empty.
func (l *Lock) Groups(native, cross string, mirrors []string) map[string]Group {
	groups := map[string]Group{
		Core:               l.group(corePackages, native, mirrors),
		Core + CrossSuffix: l.group(crossPackages, cross, mirrors),
	}
	for _, row := range Libraries() {
		for name, platform := range map[string]string{row.Name: native, row.Name + CrossSuffix: cross} {
			group := l.group([]string{row.Archive}, platform, mirrors)
			if len(group.Downloads) == 0 {
				group.Problem = l.Missing(row, platform).Error()
			}
			groups[name] = group
		}
	}
	return groups
}

// Missing explains why a library is not part of the pinned toolkit. The platform is empty for Arm without a cross
// build.
func (l *Lock) Missing(row *catalog.Component, platform string) *diag.Diagnostic {
	switch {
	case platform == "":
		return diag.New(diag.ComponentNotFound, "%s for Arm is pinned only for cross builds.", row.Title).
			WithFix("Set %s.", settings.CrossTarget.Name)
	case row.Product != "" && l.AddOns[row.Product] == nil:
		return diag.New(diag.ComponentNotFound, "CUDA is pinned and %s is not.", row.Title).
			WithFix("Set %s, or the attribute %s.", row.PinSetting.Name, row.PinSetting.Attribute)
	case row.Archive != "":
		const format = "The manifests have no %s for CUDA %s on %s."
		return diag.New(diag.ComponentNotFound, format, row.Title, l.Cuda, platform).
			WithFix("Pin a release that has it.")
	}
	problem := diag.New(diag.ComponentNotFound, "%s cannot be pinned.", row.Title)
	if len(row.PathSettings) == 0 {
		return problem.WithFix("Install it, and use an installed toolkit in place of the pinned one.")
	}
	return problem.WithFix("Install it, and set %s.", row.PathSettings[0].Name)
}

func urls(mirrors []string, product, file string) []string {
	if len(mirrors) == 0 {
		mirrors = []string{DefaultMirror}
	}
	var all []string
	for _, mirror := range mirrors {
		all = append(all, mirror+"/"+product+"/redist/"+file)
	}
	return all
}
