package detect

// This file lists the directories that each kind of install has below its prefix. prefixes.go lists the prefixes.

import (
	"cmp"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/host"
)

// layout holds space-separated directories, relative to a prefix. Every layout is tried on every prefix, because real
// installs mix them. {target} and {triple} stand for the processor's directory names, and {cuda} for any release with
// the toolkit's major version.
type layout struct {
	only                         host.OS
	include, lib, bin, libdevice string
}

var layouts = []layout{
	// First, because Debian's /usr/bin/nvcc only forwards here.
	{ // Debian.
		only:      host.Linux,
		bin:       "lib/nvidia-cuda-toolkit/bin",
		libdevice: "lib/nvidia-cuda-toolkit/libdevice",
	},
	{ // NVIDIA's packages, conda, Jetson.
		only:    host.Linux,
		include: "targets/{target}/include targets/{target}/include/cccl",
		lib:     "targets/{target}/lib targets/{target}/lib64",
	},
	{ // cuDNN 9's installer.
		only:    host.Windows,
		include: "include/{cuda}",
		lib:     "lib/{cuda}/x64",
		bin:     "bin/{cuda}/x64 bin/{cuda}",
	},
	{ // Windows.
		only:    host.Windows,
		include: "include/targets/x64 include/targets/x64/cccl",
		lib:     "lib/x64 extras/CUPTI/libx64",
		bin:     "bin/x64 extras/CUPTI/lib64 extras/CUPTI/libx64",
	},
	{ // Runfile, archives, wheels, Nix.
		include:   "include include/cccl",
		lib:       "lib64 lib",
		bin:       "bin nvvm/bin",
		libdevice: "nvvm/libdevice",
	},
	{ // CUPTI in its own directory.
		include: "extras/CUPTI/include",
		lib:     "extras/CUPTI/lib64 extras/CUPTI/lib",
	},
	{ // Multiarch.
		only:    host.Linux,
		include: "include/{triple}",
		lib:     "lib/{triple}",
	},
	{ // Fedora.
		only:      host.Linux,
		include:   "include/cuda include/cuda/cccl include/cuda/CUPTI",
		bin:       "libexec/cuda",
		libdevice: "share/cuda share/cuda/libdevice",
	},
	{ // conda on Windows.
		only:      host.Windows,
		include:   "Library/include Library/include/targets/x64 Library/include/targets/x64/cccl",
		lib:       "Library/lib/x64 Library/lib",
		bin:       "Library/bin",
		libdevice: "Library/nvvm/libdevice",
	},
	{ // Everything in one directory.
		include:   ".",
		lib:       ".",
		bin:       ".",
		libdevice: "lib",
	},
}

// processor holds the directory names of one CPU.
type processor struct {
	cpu, triple string
	targets     []string
}

var processors = []processor{
	{"x86_64", "x86_64-linux-gnu", []string{"x86_64-linux"}},
	{"aarch64", "aarch64-linux-gnu", []string{"sbsa-linux", "aarch64-linux"}},
	{"ppc64le", "powerpc64le-linux-gnu", []string{"ppc64le-linux"}},
}

// place is a prefix, with the directories of all layouts that exist below it.
type place struct {
	prefix                       string
	include, lib, bin, libdevice []string
}

func (f *Finder) place(prefix string) *place {
	if known, ok := f.places[prefix]; ok {
		return known
	}
	p := &place{prefix: prefix}
	f.places[prefix] = p
	if !f.host.IsDir(prefix) {
		return p
	}
	for _, l := range layouts {
		if l.only == "" || l.only == f.host.OS {
			p.include = f.appendExisting(p.include, prefix, l.include)
			p.lib = f.appendExisting(p.lib, prefix, l.lib)
			p.bin = f.appendExisting(p.bin, prefix, l.bin)
			p.libdevice = f.appendExisting(p.libdevice, prefix, l.libdevice)
		}
	}
	return p
}

// appendExisting adds the directories below prefix that match some space-separated patterns.
func (f *Finder) appendExisting(dirs []string, prefix, patterns string) []string {
	for _, pattern := range strings.Fields(patterns) {
		for _, dir := range f.expandPattern(prefix, pattern) {
			if !slices.Contains(dirs, dir) && f.host.IsDir(dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

// expandPattern replaces the placeholders of a layout's directory, and returns the possible paths.
func (f *Finder) expandPattern(prefix, pattern string) []string {
	if strings.Contains(pattern, "{cuda}") {
		if f.cuda == nil {
			return nil
		}
		sameMajor := f.host.Glob(prefix, strings.ReplaceAll(pattern, "{cuda}", f.cuda.First(1).String()+".*"))
		// Newest first. The paths differ only in a number, so a longer one has a higher number.
		slices.SortFunc(sameMajor, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(b, a)) })
		return append([]string{f.join(prefix, strings.ReplaceAll(pattern, "{cuda}", f.cuda.String()))}, sameMajor...)
	}
	var dirs []string
	for _, p := range f.processors {
		for _, target := range p.targets {
			dir := strings.ReplaceAll(pattern, "{target}", target)
			dirs = append(dirs, f.join(prefix, strings.ReplaceAll(dir, "{triple}", p.triple)))
		}
	}
	return slices.Compact(dirs)
}

// candidateProcessors returns the target's processor, or else this machine's. For another machine's tree it returns all
// of them, since the tree may be for any.
func candidateProcessors(h *host.Machine, target Target) []processor {
	var found []processor
	for _, p := range processors {
		if p.cpu == "aarch64" && (target.Jetson || target.CPU == "" && h.Exists("/etc/nv_tegra_release")) {
			p.targets = []string{"aarch64-linux", "sbsa-linux"}
		}
		switch {
		case p.cpu == target.CPU || target.CPU == "" && p.cpu == host.CPU():
			found = slices.Insert(found, 0, p)
		case target.CPU == "" && !h.IsThisMachine():
			found = append(found, p)
		}
	}
	if len(found) == 0 {
		return processors
	}
	return found
}
