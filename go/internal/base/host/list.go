package host

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"
)

// MaxListed is the most names that List reads from one directory. In a larger directory, callers test for specific
// names, so that detection does not slow down with whatever else is installed there.
const MaxListed = 4096

// Listing is a directory's sorted names.
type Listing struct {
	Names []string
	// TooLarge means that the directory has more than MaxListed names. Names is then empty.
	TooLarge bool
}

// List reads a directory once, and watches it.
func (h *Machine) List(dir string) Listing {
	h.mu.Lock()
	listing, seen := h.listings[dir]
	h.mu.Unlock()
	if seen {
		return listing
	}
	names := h.names(dir, MaxListed+1)
	if len(names) > MaxListed {
		listing.TooLarge = true
	} else if h.IsDir(dir) {
		listing.Names = names
		h.Watch(dir)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.listings[dir] = listing
	return listing
}

// Names returns all of a directory's names in order, without watching it.
func (h *Machine) Names(dir string) []string { return h.names(dir, -1) }

func (h *Machine) names(dir string, limit int) []string {
	if !h.IsDir(dir) {
		return nil
	}
	native, _ := h.NativePath(dir)
	file, err := os.Open(native)
	if err != nil {
		h.RecordSkipped(dir, err)
		return nil
	}
	defer file.Close()
	names, err := file.Readdirnames(limit)
	if err != nil && !errors.Is(err, io.EOF) {
		h.RecordSkipped(dir, err)
	}
	slices.Sort(names)
	return names
}

// Find returns the names in a directory that match a pattern. If the directory is too large to list, it returns the
// guesses that exist.
func (h *Machine) Find(dir string, patterns, guesses []string) []string {
	listing := h.List(dir)
	if listing.TooLarge {
		absent := func(name string) bool { return !h.Exists(h.OS.Join(dir, name)) }
		return slices.DeleteFunc(slices.Clone(guesses), absent)
	}
	var found []string
	for _, name := range listing.Names {
		if slices.ContainsFunc(patterns, func(pattern string) bool { return h.OS.Match(pattern, name) }) {
			found = append(found, name)
		}
	}
	return found
}

// Glob returns the directories below base that match a pattern. Wildcards in base itself are not expanded.
func (h *Machine) Glob(base, pattern string) []string {
	dirs := []string{base}
	for part := range strings.SplitSeq(pattern, "/") {
		var next []string
		for _, dir := range dirs {
			if !strings.ContainsAny(part, "*?[") {
				next = append(next, h.OS.Join(dir, part))
				continue
			}
			for _, name := range h.Names(dir) {
				if h.OS.Match(part, name) {
					next = append(next, h.OS.Join(dir, name))
				}
			}
		}
		dirs = next
	}
	return slices.DeleteFunc(dirs, func(dir string) bool { return !h.IsDir(dir) })
}

// Programs returns the paths of the executables with a given name in some directories, in order.
func (h *Machine) Programs(name string, dirs []string) []string {
	// A copy of another machine's files may have lost its permission bits.
	hasModes := h.IsThisMachine() && h.OS != Windows
	var found []string
	for _, dir := range dirs {
		program := h.OS.Join(dir, h.OS.Exe(name))
		info, ok := h.Stat(program)
		if ok && info.Mode().IsRegular() && (info.Mode()&0o111 != 0 || !hasModes) {
			found = append(found, program)
		}
	}
	return found
}
