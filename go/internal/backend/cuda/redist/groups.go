package redist

// This file divides a lock's archives into groups, each of which one Bazel repository downloads.

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/settings"
)

// Core is the group that every build needs. Each other group is one library or tool, fetched when a target uses it.
const Core = "core"

// CrossSuffix ends the name of a group for the Arm target of a cross build.
const CrossSuffix = "_aarch64"

var corePackages = []string{
	"cuda_cudart", "cuda_nvcc", "cuda_crt", "libnvvm", "cuda_cccl", "cuda_culibos", "cuda_profiler_api",
	"cuda_nvprune", "libnvptxcompiler",
}

// crossPackages are the core's packages that hold libraries, which a cross build needs for its target too.
var crossPackages = []string{"cuda_cudart", "cuda_culibos"}

// Libraries returns the components that have a group of their own.
func Libraries() []*catalog.Component {
	return catalog.Where(func(row *catalog.Component) bool { return row.Archive != "" })
}

func packageNames() []string {
	names := slices.Clone(corePackages)
	for _, row := range Libraries() {
		names = append(names, row.Archive)
	}
	for _, tool := range catalog.Tools {
		names = append(names, tool.Archive)
	}
	return names
}

// Download holds the arguments for Bazel's downloader for one archive.
type Download struct {
	Directory   string   `json:"directory"`
	File        string   `json:"file"`
	URLs        []string `json:"urls"`
	SHA256      string   `json:"sha256"`
	Type        string   `json:"type"`
	StripPrefix string   `json:"strip_prefix"`
}

// Group is what one repository downloads.
type Group struct {
	Platform  string     `json:"platform"`
	Downloads []Download `json:"downloads"`
	// Problem explains why the group is unavailable.
	Problem string `json:"problem,omitempty"`
	// IsOptional is set if few builds use the group, so that its absence from a mirror is only a warning.
	IsOptional bool `json:"-"`
}

// firstWithOneArmToolkit is the first major release of CUDA in which a Jetson uses the SBSA archives.
const firstWithOneArmToolkit = 13

// Archive returns a package's file for a platform.
func (l *Lock) Archive(name, platform string) (Archive, bool) {
	archive, ok := l.Packages[name].Archives[platform]
	if !ok && platform == Jetson && l.Cuda.AtLeast(firstWithOneArmToolkit) {
		return l.Archive(name, SBSA)
	}
	return archive, ok
}

func (l *Lock) group(names []string, platform string, mirrors []string) Group {
	group := Group{Platform: platform, Downloads: []Download{}}
	for _, name := range names {
		first, ok := l.Archive(name, platform)
		if !ok {
			continue
		}
		for i, archive := range append([]Archive{first}, first.Extra...) {
			group.Downloads = append(group.Downloads, Download{
				Directory:   name + strings.Repeat("+", i),
				File:        archive.fileName(),
				URLs:        archive.downloadURLs(mirrors, cmp.Or(l.Packages[name].Product, productOf(name))),
				SHA256:      archive.SHA256,
				Type:        archive.archiveType(),
				StripPrefix: archive.topDirectory(),
			})
		}
	}
	return group
}

// Groups returns every group by name. native is this machine's platform, and cross is a cross build's target, or "".
func (l *Lock) Groups(s *settings.Settings, native, cross string) map[string]Group {
	mirrors := mirrorsOf(s)
	groups := map[string]Group{
		Core:               l.core(corePackages, native, mirrors),
		Core + CrossSuffix: l.core(crossPackages, cross, mirrors),
	}
	for _, row := range Libraries() {
		for name, platform := range map[string]string{row.Name: native, row.Name + CrossSuffix: cross} {
			group := l.group([]string{row.Archive}, platform, mirrors)
			group.IsOptional = row.Name == catalog.Compat && l.AddOns[row.Name] == nil
			if len(group.Downloads) == 0 {
				group.Problem = l.explainMissing(s, row, platform).Error()
			}
			groups[name] = group
		}
	}
	for _, tool := range catalog.Tools {
		group := l.group([]string{tool.Archive}, native, mirrors)
		group.IsOptional = true
		if len(group.Downloads) == 0 {
			group.Problem = l.explainNotListed(tool.Name, tool.Archive, native).Error()
		}
		groups[tool.Name] = group
	}
	return groups
}

func (l *Lock) core(names []string, platform string, mirrors []string) Group {
	group := l.group(names, platform, mirrors)
	for _, name := range requiredPackages {
		if _, ok := l.Archive(name, platform); !ok && platform != "" && slices.Contains(names, name) {
			group.Problem = l.explainNotListed(name, name, platform).Error()
		}
	}
	return group
}

// Check confirms that the mirrors have every group's archives. If download is set, it also verifies their checksums.
func (l *Lock) Check(client *Client, s *settings.Settings, native, cross string, download bool) diag.List {
	var problems diag.List
	groups := l.Groups(s, native, cross)
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		for _, archive := range groups[name].Downloads {
			problem := client.Check(archive, download)
			if problem != nil && problem.Name == diag.ArchiveNotFound && groups[name].IsOptional {
				problem = diag.New(diag.MirrorPassedOver, "%s Only the builds that use it will fail.", problem.Message).
					Looked("it", problem.LookedIn)
			}
			problems.Add(problem)
		}
	}
	return problems
}
