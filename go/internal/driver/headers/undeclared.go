// This file decides whether a file that was read and not declared is an error, or is a system header.

package headers

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/probe"
	"cuda_configure/go/internal/driver/request"
)

// System recognises the headers that no target declares, because they come with the toolkit or with a compiler.
type System struct {
	// toolkitDirs are the toolkit's include directories. They hold symbolic links, which a compiler may have resolved.
	toolkitDirs []string
	compilers   []probe.Compiler
}

// SystemOf returns the system headers of a request. hostProgram is the compiler of a C or assembly source, or "".
func SystemOf(tools *config.Toolchain, r *request.Request, hostProgram string) System {
	flags := r.Select(func(option argv.Option) bool {
		return option.DescribesTarget() && !option.Is("-isystem", "-idirafter", "-cxx-isystem")
	})
	if hostProgram != "" {
		return System{compilers: []probe.Compiler{{Path: hostProgram, Flags: flags}}}
	}
	system := System{
		toolkitDirs: []string{tools.InToolkit("include"), tools.ToolkitDir() + "/fallback"},
		compilers:   []probe.Compiler{{Path: tools.HostCompiler.Path, Flags: flags}},
	}
	if tools.UsesClang() { // This clang may not be the C++ toolchain's, and so has directories of its own.
		target := argv.SplitGcc("--target=" + tools.HostCompiler.Triple)
		system.compilers = slices.Insert(system.compilers, 0, probe.Compiler{Path: tools.Clang.Path, Flags: target})
	}
	return system
}

func (s System) isInToolkit(file string) bool {
	parts := strings.Split(path.Clean(file), "/")
	for i := range parts {
		for _, dir := range s.toolkitDirs {
			if config.IsSameFile(file, path.Join(dir, path.Join(parts[i:]...))) {
				return true
			}
		}
	}
	return false
}

// without returns the files that are not system headers. It runs a compiler only while some files are left.
func (s System) without(files []string) []string {
	files = slices.DeleteFunc(files, s.isInToolkit)
	for _, compiler := range s.compilers {
		if len(files) > 0 {
			files = outside(files, compiler.IncludeDirs(), resolved)
		}
		if len(files) == 0 {
			break
		}
		// Sanitizers read their ignore lists from clang's resource directory. gcc has no such directory.
		if dir, err := compiler.ResourceDir(); err == nil && dir != "" {
			files = outside(files, []string{dir}, resolved)
		}
	}
	return files
}

func resolved(name string) string {
	absolute, _ := filepath.Abs(name)
	if target, err := filepath.EvalSymlinks(absolute); err == nil {
		return filepath.ToSlash(target)
	}
	return filepath.ToSlash(absolute)
}

// outside returns the files that are neither one of places nor below one. spell normalises the paths on both sides.
func outside(files, places []string, spell func(string) string) []string {
	if len(files) == 0 {
		return nil
	}
	isPlace := map[string]bool{}
	for _, place := range places {
		isPlace[spell(place)] = true
	}
	return slices.DeleteFunc(files, func(file string) bool {
		// A system directory may hold links to files elsewhere.
		for _, place := range []string{spell(file), path.Join(spell(path.Dir(file)), path.Base(file))} {
			for ; !slices.Contains([]string{".", "..", "/"}, place); place = path.Dir(place) {
				if isPlace[place] {
					return true
				}
			}
		}
		return false
	})
}

// refuseUndeclared fails unless every file belongs to the system, the toolkit or the C++ toolchain.
func (c Check) refuseUndeclared(files []string) error {
	if len(files) == 0 {
		return nil
	}
	ofToolchain, err := config.ReadLines(c.ToolchainList)
	if err != nil {
		return err
	}
	files = outside(files, ofToolchain, path.Clean)
	files = outside(c.System.without(files), ofToolchain, resolved)
	if len(files) == 0 {
		return nil
	}
	problem := diag.New(diag.UndeclaredHeader, "%s includes files that its target does not declare.", c.Source).
		Because(files...)
	if slices.ContainsFunc(files, path.IsAbs) {
		return problem.WithFix("Bazel cannot see edits of files outside the build. " +
			"Give their folder a cc_library in a new_local_repository, and add that library to deps.")
	}
	return problem.WithFix("List them in srcs or hdrs, or add the library that has them to deps.")
}
