package detect

// This file lists the standard prefixes of each system, and derives prefixes from the paths that users give.

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/catalog"
)

// insidePrefix matches the end of a path that points into an install rather than at it.
var insidePrefix = regexp.MustCompile(`(?i)(/targets/[^/]+|/lib/(cuda|nvidia-cuda-toolkit)|` +
	`/(lib|include|bin)/[0-9]+\.[0-9]+|/include/cuda|` +
	`/(bin|include|lib|lib64|x64|stubs|nvcc|nvcc\.exe|[a-z0-9_]+-linux-gnu))$`)

// enclosingPrefix returns the prefix of a path that points inside an install, such as at its bin or lib directory.
func (f *Finder) enclosingPrefix(given string) string {
	if f.host.IsFile(given) {
		given = f.host.OS.Parent(given)
	}
	for {
		tail := insidePrefix.FindString(given)
		if tail == "" {
			return given
		}
		given = f.host.OS.Clean(strings.TrimSuffix(given, tail) + "/")
		if given == "/" && f.host.IsDir("/usr") { // /bin and /lib are links into /usr.
			return "/usr"
		}
	}
}

// withPrefixes returns each path followed by its enclosing prefix.
func (f *Finder) withPrefixes(paths ...string) []string {
	var prefixes []string
	for _, given := range paths {
		prefixes = appendNew(prefixes, given, f.enclosingPrefix(given))
	}
	return prefixes
}

// nestedPatterns match the prefixes inside a directory that holds several installs, or the parts of one.
var nestedPatterns = []string{
	"cuda", "cuda-[0-9]*", "v[0-9]*", "[0-9]*.[0-9]*",
	"cuda/[0-9]*", "[0-9]*/cuda/[0-9]*", "Linux_*/[0-9]*/cuda/[0-9]*", // The HPC SDK.
	"nvidia/*", // pip's wheels.
}

var sitePackages = []string{
	"lib/python3*/site-packages/nvidia/*",
	"lib/python3*/dist-packages/nvidia/*",
	"Lib/site-packages/nvidia/*",
}

// nestedPrefixes returns the prefixes inside a directory, including those of Python's site-packages if intoPython is
// set.
func (f *Finder) nestedPrefixes(dir string, intoPython bool) []string {
	patterns := slices.Clone(nestedPatterns)
	switch path.Base(dir) {
	case "nvidia":
		patterns = append(patterns, "*")
	case "compilers": // The HPC SDK's nvcc here only forwards.
		patterns = append(patterns, "../cuda/[0-9]*")
	}
	if intoPython {
		patterns = append(patterns, sitePackages...)
	}
	var prefixes []string
	for _, pattern := range patterns {
		prefixes = appendNew(prefixes, f.host.Glob(dir, pattern)...)
	}
	return prefixes
}

// mergedWheels matches the directory, such as cu13, that all of NVIDIA's wheels share from CUDA 13 on.
var mergedWheels = regexp.MustCompile(`^cu[0-9]+$`)

// relatedPrefixes returns the other prefixes of the install that a prefix belongs to.
func (f *Finder) relatedPrefixes(prefix string, cuda version.V) []string {
	// The HPC SDK keeps these beside its toolkit.
	parts := []string{"math_libs/" + cuda.String()}
	for _, row := range catalog.AddOns() {
		parts = append(parts, "comm_libs/"+cuda.String()+"/"+row.Name)
	}
	var prefixes []string
	for _, sdk := range []string{"../..", ".."} {
		for _, part := range parts {
			prefixes = append(prefixes, f.host.Glob(prefix, sdk+"/"+part)...)
		}
	}
	wheels := f.host.OS.Parent(prefix)
	if path.Base(wheels) == "nvidia" && f.isWheel(prefix) {
		f.host.Watch(wheels)
		merged := mergedWheels.MatchString(path.Base(prefix))
		for _, sibling := range f.host.Glob(wheels, "*") {
			// CUDA 12's and CUDA 13's wheels may be installed side by side. Only the add-ons can belong to either.
			name := path.Base(sibling)
			row := catalog.Named(name)
			if row != nil && row.IsAddOn() || !merged && !mergedWheels.MatchString(name) {
				prefixes = append(prefixes, sibling)
			}
		}
	}
	return prefixes
}

func (f *Finder) isWheel(prefix string) bool {
	name := path.Base(prefix)
	return name == "cuda_runtime" || mergedWheels.MatchString(name)
}

// standardToolkits returns the prefixes where installers put toolkits.
func (f *Finder) standardToolkits() []string {
	switch f.host.OS {
	case host.Windows:
		return f.expandLastPart(f.programFiles("NVIDIA GPU Computing Toolkit/CUDA/v*"))
	case host.Darwin:
		return f.expandLastPart("/usr/local/cuda", "/Developer/NVIDIA/CUDA-*")
	}
	prefixes := f.expandLastPart("/usr/local/cuda", "/usr/local/cuda-*", "/opt/cuda", "/opt/cuda-*",
		"/opt/nvidia/cuda*", "/usr", "/usr/local", "/run/current-system/sw")
	return append(prefixes, f.nestedPrefixes("/opt/nvidia/hpc_sdk", false)...)
}

// standardAddOns returns the prefixes where add-ons are installed separately from any toolkit.
func (f *Finder) standardAddOns() []string {
	addOns := catalog.AddOns()
	switch f.host.OS {
	case host.Windows:
		var installs []string
		for _, row := range addOns {
			if row.WindowsInstallDir != "" {
				installs = append(installs, f.expandLastPart(f.programFiles(row.WindowsInstallDir))...)
			}
		}
		slices.SortStableFunc(installs, func(a, b string) int {
			return version.Compare(version.OrUnknown(path.Base(b)), version.OrUnknown(path.Base(a)))
		})
		return installs
	case host.Darwin:
		// cuDNN's instructions install it in /usr/local/cuda, not in /Developer.
		return []string{"/usr/local/cuda", "/usr/local"}
	}
	patterns := []string{"/usr", "/usr/local"}
	for _, parent := range []string{"/usr/local/", "/opt/"} {
		for _, row := range addOns {
			for _, dir := range append([]string{row.Name}, row.InstallDirs...) {
				patterns = append(patterns, parent+dir)
			}
		}
	}
	return f.expandLastPart(patterns...)
}

func (f *Finder) programFiles(below string) string {
	return f.join(cmp.Or(f.settings.Raw("ProgramFiles"), "C:/Program Files"), below)
}

// expandLastPart expands a * in the last part of each path. A path with no match is kept, so that messages can list it.
func (f *Finder) expandLastPart(patterns ...string) []string {
	var prefixes []string
	for _, pattern := range patterns {
		parent, name := f.host.OS.Parent(pattern), path.Base(pattern)
		found := f.host.Glob(parent, name)
		if len(found) == 0 {
			found = []string{pattern}
		}
		prefixes = append(prefixes, found...)
	}
	return prefixes
}

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
