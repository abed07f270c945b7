package ship

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/driver/link"
)

// readRunfiles returns the files by their paths from the root of the runfiles, with those below each directory.
func readRunfiles(runfiles map[string]string) (map[string]*File, error) {
	files := map[string]*File{}
	for _, name := range slices.Sorted(maps.Keys(runfiles)) {
		if err := (tree{files: files, root: name}).read(name, runfiles[name]); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// tree reads one runfile, which may be a directory.
type tree struct {
	files map[string]*File
	root  string
	// above holds the directories that the walk is in.
	above []string
}

func (t tree) read(name, source string) error {
	target, _ := os.Readlink(source)
	info, err := os.Stat(source)
	switch {
	case target != "" && t.keepsLink(name, target, err == nil):
		t.files[name] = &File{LinkTo: target}
	case err != nil:
		return diag.New(diag.CannotShip, "The data file %s cannot be read: %v.", name, err).
			WithFix("Mend or remove the link, or leave it out of data.")
	case info.IsDir():
		return t.readDirectory(name, source)
	case info.Mode().IsRegular():
		t.files[name], err = readFile(source)
	default:
		return diag.New(diag.CannotShip, "The data file %s is a pipe, a socket or a device.", name).
			WithFix("Remove it, or list the other files of its directory with glob().")
	}
	return err
}

// keepsLink reports whether a link stays one, since it leads to another part of the same directory.
// Bazel stages each input as a link too, and those are followed.
func (t tree) keepsLink(name, target string, resolves bool) bool {
	fromRoot, _ := filepath.Rel(t.root, path.Join(path.Dir(name), target))
	return resolves && name != t.root && !path.IsAbs(target) && filepath.IsLocal(fromRoot)
}

func (t tree) readDirectory(name, source string) error {
	if slices.ContainsFunc(t.above, func(dir string) bool { return isSameFile(dir, source) }) {
		return diag.New(diag.CannotShip, "The data directory %s is a link to a directory that contains it.", name).
			WithFix("Remove the link, or list the files with glob().")
	}
	entries, err := os.ReadDir(source)
	if err != nil {
		return err
	}
	if len(entries) == 0 {
		t.files[name] = &File{isEmptyDirectory: true}
	}
	t.above = append(slices.Clone(t.above), source)
	for _, entry := range entries {
		if err := t.read(name+"/"+entry.Name(), source+"/"+entry.Name()); err != nil {
			return err
		}
	}
	return nil
}

// addRunfiles puts the libraries that Bazel staged for the loader into one directory, and the rest below another.
func (b Bundle) addRunfiles(dataDir, program string, runfiles map[string]string) error {
	files, err := readRunfiles(runfiles)
	if err != nil {
		return err
	}
	data := map[string]*File{}
	notData := []string{program}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, dir := files[name], path.Base(path.Dir(name))
		file.ofCuda = isInSolib(name) && (dir == link.SolibDir || dir == link.DriverSolibDir)
		switch {
		case isDriver(file.loads.Soname) && dir != link.DriverSolibDir:
		case !isInSolib(name):
			data[name] = file
		default:
			err = b.addLibrary(path.Base(name), file)
		}
		if err != nil {
			return err
		}
		if file.ofCuda {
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

// linkCopies leaves one file of each library that has several places. The loader tells libraries apart by their
// inodes, so a copy would be loaded again, with variables and kernels of its own.
func (b Bundle) linkCopies() {
	var originals []string
	// Backwards, since lib sorts after bin.
	for _, place := range slices.Backward(b.places()) {
		file := b[place]
		if file.loads.CPU == "" || path.Dir(place) == "bin" {
			continue
		}
		i := slices.IndexFunc(originals, func(original string) bool {
			// A remote executor stages copies where Bazel has links.
			isStaged := original == libraryDir+"/"+path.Base(place)
			source := b[original].Source
			return isSameFile(source, file.Source) || isStaged && haveSameContent(source, file.Source)
		})
		if i < 0 {
			originals = append(originals, place)
			continue
		}
		original := b[originals[i]]
		original.otherPlaces = append(original.otherPlaces, place)
		b[place] = &File{LinkTo: relative(path.Dir(place), originals[i])}
	}
}

func relative(dir, place string) string {
	fromDir, _ := filepath.Rel(dir, place)
	return filepath.ToSlash(fromDir)
}
