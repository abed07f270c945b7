// Package headers does for the compile actions of the CUDA rules what Bazel does for its own C++ compiles: it finds
// the declared headers that a compile did not read, refuses undeclared ones, and applies layering_check.
package headers

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/run"
)

// Check compares the files that a compile read with those that its action declares. Bazel drops unused headers from
// the action's inputs, so that editing them recompiles nothing. An undeclared file is an error, since Bazel would miss
// its edits. Each field that ends in List names a file with one path on each line.
type Check struct {
	// DependencyFile is the make rule in which the compiler lists what it read.
	Source, DependencyFile string
	// ResponseFiles were read by cudacc, so no compiler lists them.
	ResponseFiles []string
	// OtherInputs are declared inputs that are not headers. They count as read, even if DeclaredList has them too.
	OtherInputs []string
	// DeclaredList has the headers of the target and of all its dependencies. ToolchainList has the C++ toolchain's
	// files and built-in include directories. UnusedList is the output.
	DeclaredList, ToolchainList, UnusedList string
	// OwnList and DirectList have the headers of the target and of its direct dependencies, under layering_check.
	OwnList, DirectList string
	// KeepsAll counts every header as read. No compiler lists what assembly reads by .include and .incbin.
	KeepsAll bool
	// KeptDir is the toolkit's directory for a CUDA source. Its files count as read, since DependencyFile omits them.
	KeptDir string
	System  System
}

// Do runs the check after a compile, and writes UnusedList.
func (c Check) Do() error {
	rule, err := os.ReadFile(c.DependencyFile)
	if err != nil {
		return err
	}
	declared, err := config.ReadLines(c.DeclaredList)
	if err != nil {
		return err
	}
	read := append(run.Prerequisites(string(rule)), c.ResponseFiles...)
	read = append(read, c.OtherInputs...)
	scratch := path.Dir(c.DependencyFile) + "/" // The files that cudacc wrote there need no declaration.
	read = slices.DeleteFunc(read, func(file string) bool { return strings.HasPrefix(path.Clean(file), scratch) })
	used, others := match(read, slices.Concat(declared, c.OtherInputs, []string{c.Source}))
	if err := c.refuseUndeclared(others); err != nil {
		return err
	}
	var unused strings.Builder
	for _, header := range declared {
		if !used[header] && !c.KeepsAll && !strings.HasPrefix(header, c.KeptDir+"/") {
			unused.WriteString(header + "\n")
		}
	}
	return os.WriteFile(c.UnusedList, []byte(unused.String()), 0o666)
}

// AddSourceToUnused adds the source to UnusedList. If Do has not written that list, every header is unused too.
func (c Check) AddSourceToUnused() error {
	unused, err := os.ReadFile(c.UnusedList)
	if errors.Is(err, fs.ErrNotExist) {
		unused, err = os.ReadFile(c.DeclaredList)
	}
	return errors.Join(err, os.WriteFile(c.UnusedList, append(unused, c.Source+"\n"...), 0o666))
}

// match returns the declared files that were read, and the files read that were not declared. It compares files and not
// only names, since a compiler may resolve symbolic links.
func match(read, declared []string) (used map[string]bool, others []string) {
	byName := map[string][]string{}
	for _, file := range declared {
		byName[path.Base(file)] = append(byName[path.Base(file)], file)
	}
	used = map[string]bool{}
	for _, file := range read {
		found := false
		for _, candidate := range byName[path.Base(file)] {
			if candidate == file || config.IsSameFile(candidate, file) {
				used[candidate] = true
				found = true
			}
		}
		if !found {
			others = append(others, file)
		}
	}
	return used, others
}
