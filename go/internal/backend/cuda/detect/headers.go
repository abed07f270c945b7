package detect

// This file finds components' headers, and chooses the entries of the virtual root's include directory.

import (
	"iter"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/catalog"
)

// headerSet is one copy of a component's headers.
type headerSet struct {
	place *place
	dir   string
	// variant is a suffix of the file names, such as the "_v8" of Debian's cudnn_v8.h, or "".
	variant string
	// version is nil if the headers state none.
	version version.V
}

func withVariant(name, variant string) string { return strings.Replace(name, ".h", variant+".h", 1) }

// headerSets yields each copy of a row's headers, in the order of the places.
func (f *Finder) headerSets(row *catalog.Component, places []*place) iter.Seq[headerSet] {
	variants := []string{""}
	if row.VersionedHeaders {
		for major := 12; major >= 5; major-- {
			variants = append(variants, "_v"+strconv.Itoa(major))
		}
	}
	return func(yield func(headerSet) bool) {
		for _, p := range places {
			for _, variant := range variants {
				for _, dir := range p.include {
					set, ok := f.headerSetIn(row, p, dir, variant)
					if ok && !yield(set) {
						return
					}
				}
			}
		}
	}
}

// headerSetIn returns the copy of a row's headers in one directory, if there is one.
func (f *Finder) headerSetIn(row *catalog.Component, p *place, dir, variant string) (headerSet, bool) {
	present := func(marker string) bool { return f.host.IsFile(f.join(dir, withVariant(marker, variant))) }
	if !slices.ContainsFunc(row.Markers, present) {
		return headerSet{}, false
	}
	set := headerSet{place: p, dir: dir, variant: variant}
	for _, header := range row.VersionHeaders {
		if set.version == nil {
			set.version = f.readVersion(f.join(dir, withVariant(header, variant)), row.VersionMacros)
		}
	}
	return set, true
}

var variantSuffix = regexp.MustCompile(`^(.*)_v[0-9]+\.h$`)

// headerEntries returns the entries that a copy of a component's headers adds to the virtual include directory.
func (f *Finder) headerEntries(row *catalog.Component, set headerSet) []Entry {
	var guesses []string
	if f.host.List(set.dir).TooLarge {
		for _, name := range row.LikelyHeaders(f.host.OS.Match) {
			guesses = append(guesses, withVariant(name, set.variant))
		}
	}
	var entries []Entry
	for _, name := range f.host.Find(set.dir, row.Headers, guesses) {
		plain := variantSuffix.ReplaceAllString(name, "$1.h")
		if set.variant == "" {
			entries = f.appendEntry(entries, name, f.join(set.dir, name))
		} else if name == withVariant(plain, set.variant) {
			entries = f.appendEntry(entries, plain, f.join(set.dir, name))
		}
	}
	// From CUDA 13, CCCL is in include/cccl. nvcc searches both directories, and CUTLASS includes <cccl/cuda/...>.
	if row.Name == catalog.CCCL && path.Base(set.dir) == "cccl" {
		entries = f.appendEntry(entries, "cccl", set.dir)
	}
	return entries
}

// runtimeHeaders merges the runtime's headers from all of the toolkit's places with the compiler's from nvcc's prefix.
func (f *Finder) runtimeHeaders() []Entry {
	var entries []Entry
	for _, p := range f.chosen.places {
		for _, dir := range p.include {
			if dir == p.prefix && !f.host.IsFile(f.join(dir, "cuda.h")) {
				continue
			}
			for _, name := range f.runtimeHeaderNames(p, dir) {
				// include/cccl belongs to CCCL, which headerEntries lists.
				owner := catalog.OwnerOf(name, f.host.OS.Match)
				if name != "cccl" && owner.Name == catalog.Runtime {
					entries = f.appendEntry(entries, name, f.join(dir, name))
				}
			}
		}
	}
	for _, p := range f.compilerPlaces {
		for _, dir := range p.include {
			for _, name := range []string{"crt", "nv", "fatbinary_section.h"} {
				entries = f.appendEntry(entries, name, f.join(dir, name))
			}
		}
	}
	return entries
}

// runtimeHeaderNames returns every name in a directory that belongs to CUDA alone, so that a future release's new
// headers are included. From a shared directory, such as /usr/include, it returns only known names.
func (f *Finder) runtimeHeaderNames(p *place, dir string) []string {
	listing := f.host.List(dir)
	if listing.TooLarge {
		return f.host.Find(dir, nil, catalog.KnownHeaders)
	}
	known := slices.DeleteFunc(slices.Clone(listing.Names), func(name string) bool {
		_, isKnown := slices.BinarySearch(catalog.KnownHeaders, name)
		matches := func(pattern string) bool { return f.host.OS.Match(pattern, name) }
		return !isKnown && !slices.ContainsFunc(catalog.CorePatterns, matches)
	})
	sharedPrefix := p.prefix == "/usr" || p.prefix == "/usr/local" || f.host.IsDir(f.join(p.prefix, "conda-meta"))
	hasManyOthers := 4*len(known) < 3*len(listing.Names)
	shared := dir == p.prefix || sharedPrefix && dir == f.join(p.prefix, "include") || hasManyOthers
	if shared || !slices.Contains(known, "cuda.h") {
		return known
	}
	return listing.Names
}

// appendEntry adds a file or directory, unless it is missing, its name is unsafe, or the name is already listed.
func (f *Finder) appendEntry(entries []Entry, name, file string) []Entry {
	if !plainFileName.MatchString(name) || slices.ContainsFunc(entries, func(e Entry) bool { return e.Name == name }) {
		return entries
	}
	info, ok := f.host.Stat(file)
	// In Fedora's layout include/cuda is the include directory itself, not libcu++.
	if !ok || !info.IsDir() && !info.Mode().IsRegular() || name == "cuda" && f.host.IsFile(f.join(file, "cuda.h")) {
		return entries
	}
	return append(entries, Entry{Name: name, Path: f.resolveDir(file), IsDir: info.IsDir()})
}

// resolveDir resolves the links in a file's directory. If /usr/local/cuda is later repointed, the repository's links
// then still lead to the toolkit that its cache key describes.
func (f *Finder) resolveDir(file string) string {
	dir := f.host.OS.Parent(file)
	resolved, ok := f.resolvedDirs[dir]
	if !ok {
		resolved = f.host.Resolve(dir)
		f.resolvedDirs[dir] = resolved
	}
	return f.join(resolved, path.Base(file))
}
