package ship

// This file copies a program's runfiles into a bundle.

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/driver/link"
)

// runfileWalk reads one runfile, which may be a directory, into files.
type runfileWalk struct {
	files map[string]*File
	root  string
	// ancestors holds the directories being walked, to detect a loop of links.
	ancestors []string
}

func (w runfileWalk) read(name, source string) error {
	target, _ := os.Readlink(source)
	info, err := os.Stat(source)
	switch {
	case target != "" && w.keepsLink(name, target, err == nil):
		w.files[name] = &File{LinkTo: target}
	case err != nil:
		return diag.New(diag.CannotShip, "The data file %s cannot be read: %v.", name, err).
			WithFix("Repair or remove the link, or leave it out of data.")
	case info.IsDir():
		return w.readDirectory(name, source)
	case info.Mode().IsRegular():
		w.files[name], err = readFile(source)
	default:
		return diag.New(diag.CannotShip, "The data file %s is a pipe, a socket or a device.", name).
			WithFix("Remove it, or list the other files of its directory with glob().")
	}
	return err
}

// keepsLink reports whether a link leads to another part of the same data directory, and so stays a link. Other links,
// including those by which Bazel stages inputs, are followed.
func (w runfileWalk) keepsLink(name, target string, resolves bool) bool {
	fromRoot, _ := filepath.Rel(w.root, path.Join(path.Dir(name), target))
	return resolves && name != w.root && !path.IsAbs(target) && filepath.IsLocal(fromRoot)
}

func (w runfileWalk) readDirectory(name, source string) error {
	if slices.ContainsFunc(w.ancestors, func(dir string) bool { return isSameFile(dir, source) }) {
		return diag.New(diag.CannotShip, "The data directory %s is a link to a directory that contains it.", name).
			WithFix("Remove the link, or list the files with glob().")
	}
	entries, err := os.ReadDir(source)
	if err != nil {
		return err
	}
	if len(entries) == 0 {
		w.files[name] = &File{isEmptyDirectory: true}
	}
	w.ancestors = append(slices.Clone(w.ancestors), source)
	for _, entry := range entries {
		if err := w.read(name+"/"+entry.Name(), source+"/"+entry.Name()); err != nil {
			return err
		}
	}
	return nil
}

// addRunfiles puts the libraries that Bazel staged into lib, and all other runfiles below dataDir. It leaves out the
// driver's stub.
func (b Bundle) addRunfiles(dataDir, program string, runfiles map[string]string) error {
	files := map[string]*File{}
	for _, name := range slices.Sorted(maps.Keys(runfiles)) {
		if err := (runfileWalk{files: files, root: name}).read(name, runfiles[name]); err != nil {
			return err
		}
	}
	data := map[string]*File{}
	notData := []string{program}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, dir := files[name], path.Base(path.Dir(name))
		file.isCuda = isInSolib(name) && (dir == link.SolibDir || dir == link.DriverSolibDir)
		switch {
		case isDriver(file.elf.Soname) && dir != link.DriverSolibDir:
		case !isInSolib(name):
			data[name] = file
		default:
			if err := b.addLibrary(path.Base(name), file); err != nil {
				return err
			}
		}
		if file.isCuda {
			notData = append(notData, file.Source)
		}
	}
	for name, file := range data {
		if !slices.ContainsFunc(notData, func(other string) bool { return isSameFile(other, file.Source) }) {
			b[path.Join(dataDir, name)] = file
		}
	}
	return nil
}

// replaceCopiesWithLinks keeps one file for a library that appears at several paths. The loader tells libraries apart
// by inode, so it would load a copy again, with its own variables and kernels.
func (b Bundle) replaceCopiesWithLinks() {
	var originals []string
	// In reverse order, so that the copy in lib is kept rather than one below bin.
	for _, dest := range slices.Backward(b.paths()) {
		file := b[dest]
		if file.elf.CPU == "" || path.Dir(dest) == "bin" {
			continue
		}
		i := slices.IndexFunc(originals, func(original string) bool {
			// A remote executor stages copies where Bazel has links.
			isStaged := original == libraryDir+"/"+path.Base(dest)
			source := b[original].Source
			return isSameFile(source, file.Source) || isStaged && haveSameContent(source, file.Source)
		})
		if i < 0 {
			originals = append(originals, dest)
			continue
		}
		original := b[originals[i]]
		original.linkPaths = append(original.linkPaths, dest)
		b[dest] = &File{LinkTo: relative(path.Dir(dest), originals[i])}
	}
}

func relative(dir, dest string) string {
	fromDir, _ := filepath.Rel(dir, dest)
	return filepath.ToSlash(fromDir)
}
