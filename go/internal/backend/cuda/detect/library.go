package detect

// This file finds a component's library file, and checks its version and processor.

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strconv"

	"cuda_configure/go/internal/base/binfile"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/capability"
	"cuda_configure/go/internal/cuda/catalog"
)

// library is a file to link.
type library struct {
	path, soname, cpu string
	needed            []string
	// dll is the DLL behind a Windows import library.
	dll string
	// lacksOrigin is set for an ELF file with no $ORIGIN in its search path.
	lacksOrigin bool
}

// driverDirs hold the real driver, which is linked if the toolkit has no stub.
const driverDirs = "usr/lib/wsl/lib usr/lib/{triple} usr/lib/{triple}/tegra usr/lib/{triple}/nvidia usr/lib64 " +
	"run/opengl-driver/lib"

func (f *Finder) libraryDirs(row *catalog.Component, places []*place) []string {
	var dirs []string
	for _, p := range places {
		dirs = appendNew(dirs, p.lib...)
	}
	if row.Form != catalog.Driver || f.host.OS == host.Windows {
		return dirs
	}
	var stubs []string
	for _, dir := range dirs {
		stubs = f.appendExisting(stubs, dir, "stubs")
	}
	dirs = append(stubs, dirs...)
	if f.host.OS == host.Darwin {
		return f.appendExisting(dirs, "/", "usr/local/cuda/lib")
	}
	return f.appendExisting(dirs, "/", driverDirs)
}

// findLibrary returns a component's library that matches CUDA's version and the headers' own version. If there is none,
// it returns the reason why each candidate was rejected.
func (f *Finder) findLibrary(row *catalog.Component, places []*place, cuda, own version.V) (*library, []string) {
	system, stem := f.host.OS, row.Stem(f.host.OS)
	fixedName := row.FixedName(system)
	var expected version.V
	if row.Suffix != nil && cuda != nil {
		expected = row.Suffix(cuda, own)
	}
	var rejected []string
	for _, dir := range f.libraryDirs(row, places) {
		if fixedName != "" || system == host.Windows {
			name := cmp.Or(fixedName, catalog.StaticName(system, stem))
			if row.IsAddOn() && system == host.Windows && !f.host.IsFile(f.join(dir, name)) {
				name = stem + "_" + expected.String() + ".lib" // TensorRT 10.
			}
			file := f.join(dir, name)
			if f.host.IsFile(file) {
				found := &library{path: file}
				if fixedName == "" {
					f.attachDLL(found, stem, expected, places)
				}
				return found, nil
			}
			continue
		}
		for _, name := range f.sharedNames(dir, stem, expected) {
			found, err := f.readShared(f.join(dir, name))
			if err == nil {
				err = checkSoname(row, catalog.SuffixOf(found.soname), expected, cuda)
			}
			if err == nil {
				return found, nil
			}
			rejected = append(rejected, fmt.Sprintf("%s cannot be used: %v.", f.join(dir, name), err))
		}
	}
	return nil, rejected
}

var errOtherRelease = errors.New("its version does not match the headers")

// checkSoname compares the version in a library's soname with the expected one.
func checkSoname(row *catalog.Component, actual, expected, cuda version.V) error {
	if !row.IsAddOn() && version.Compare(cuda, capability.NewestKnownCUDA.First(1)) > 0 {
		return nil // A future release may name its libraries by other rules.
	}
	if cuda.AtLeast(11) {
		expected = expected.First(1)
	}
	if !actual.Matches(expected) {
		return fmt.Errorf("%w (%s, not %s)", errOtherRelease, actual, expected)
	}
	return nil
}

// sharedNames returns a library's file names in a directory: first the expected version, then the unversioned name,
// then the rest from newest to oldest.
func (f *Finder) sharedNames(dir, stem string, expected version.V) []string {
	name := func(suffix string) string { return catalog.SharedName(f.host.OS, stem, suffix) }
	preferred := []string{name(expected.String()), name("")}
	guesses := slices.Clone(preferred)
	if f.host.List(dir).TooLarge {
		major := f.cuda.Major()
		for _, suffix := range []string{f.cuda.String(), strconv.Itoa(major), strconv.Itoa(major - 1), "10", "1", "0"} {
			guesses = appendNew(guesses, name(suffix))
		}
		guesses = slices.DeleteFunc(guesses, catalog.IsPattern)
	}
	names := f.host.Find(dir, []string{name(""), name("[0-9]*")}, guesses)
	rank := func(n string) int { return slices.Index(append(preferred[:2:2], n), n) }
	slices.SortStableFunc(names, func(a, b string) int {
		return cmp.Or(rank(a)-rank(b), version.Compare(catalog.SuffixOf(b), catalog.SuffixOf(a)))
	})
	return slices.Compact(names)
}

var plainFileName = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_.+-]*$`)

func (f *Finder) readShared(file string) (*library, error) {
	opened, err := f.host.Open(file)
	if err != nil {
		f.host.RecordSkipped(file, err)
		return nil, err
	}
	defer opened.Close()
	read := binfile.ReadELF
	if f.host.OS == host.Darwin {
		read = binfile.ReadMachO
	}
	parse := func() (binfile.SharedLibrary, error) { return read(opened) }
	shared, err := host.CachedValue(f.host, "shared library", file, parse)
	if err != nil && f.host.OS == host.Darwin {
		f.host.RecordSkipped(file, fmt.Errorf("%w; its file name stands in for its install name", err))
	} else if err != nil {
		f.host.RecordSkipped(file, err)
		return nil, err
	}
	if shared.Soname == "" {
		shared.Soname = path.Base(file)
	}
	switch {
	case !plainFileName.MatchString(shared.Soname):
		return nil, fmt.Errorf("its soname %q is not a file name", shared.Soname)
	case f.cpu != "" && shared.CPU != "" && shared.CPU != f.cpu:
		return nil, fmt.Errorf("it is for %s, not %s", shared.CPU, f.cpu)
	}
	found := &library{path: file, soname: shared.Soname, cpu: shared.CPU, needed: shared.Needed}
	found.lacksOrigin = f.host.OS == host.Linux && !shared.SearchesOwnDirectory()
	return found, nil
}

// attachDLL finds the DLL that an import library names. If the library names none, it tries the usual forms:
// cudart64_12.dll, nvJitLink_120_0.dll or nvinfer.dll.
func (f *Finder) attachDLL(found *library, stem string, expected version.V, places []*place) {
	patterns := []string{
		stem + catalog.WindowsSuffix(expected) + "*.dll", stem + "64_*.dll", stem + "_[0-9]*.dll", stem + ".dll",
	}
	if dll := host.CachedFromFile(f.host, "DLL", found.path, binfile.ImportedDLL); plainFileName.MatchString(dll) {
		patterns = []string{dll}
	}
	shortestFirst := func(a, b string) int { return len(a) - len(b) } // A variant has a longer name, as with ".alt".
	for _, pattern := range patterns {
		for _, p := range places {
			for _, dir := range slices.Concat(p.bin, p.lib) {
				names := f.host.Find(dir, []string{pattern}, nil)
				if len(names) > 0 {
					found.soname = slices.MinFunc(names, shortestFirst)
					found.dll = f.join(dir, found.soname)
					return
				}
			}
		}
	}
}

// builtForMajor returns the major release of CUDA that an add-on was built for, or 0 if its files do not say.
func (f *Finder) builtForMajor(row *catalog.Component, found *Component) int {
	sources := binfile.VersionSources{Function: row.HeaderOwner().CudaVersionFunction}
	for _, other := range catalog.Components {
		if other.SonameTellsCuda {
			sources.Libraries = append(sources.Libraries, other.Library)
		}
	}
	files := []string{found.Library}
	if len(found.Plugins) > 0 {
		files = append(files, found.Plugins[0].Path)
	}
	read := func(file io.ReaderAt) int { return binfile.BuiltForCUDA(file, sources) }
	for _, file := range files {
		if major := host.CachedFromFile(f.host, "CUDA of "+row.Name, file, read); major != 0 {
			return major
		}
	}
	return 0
}
