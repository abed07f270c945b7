package repo

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"cuda_configure/go/internal/base/host"
)

// Write makes the plan's links and files in a directory, replacing those of an earlier plan.
func (p *Plan) Write(h *host.Machine, dir string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved // Link targets are resolved too, and linkToMachine compares the two.
	}
	// Remove the links of an earlier plan, which may be for another toolkit.
	_ = filepath.WalkDir(filepath.Join(dir, p.LinkedRoot), func(name string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
			return os.Remove(name)
		}
		return nil
	})
	creators := map[string]creator{}
	for name, content := range p.Files {
		creators[name] = func(file string) error { return writeNew(file, content) }
	}
	for name, path := range p.Links {
		creators[name] = func(file string) error { return linkToMachine(h, dir, path, file) }
	}
	if err := createAll(dir, creators); err != nil {
		return err
	}
	// On Windows, an alias needs its target to exist.
	for _, name := range slices.Sorted(maps.Keys(p.Aliases)) {
		file := filepath.Join(dir, filepath.FromSlash(name))
		target := filepath.Join(dir, filepath.FromSlash(p.Aliases[name]))
		makeAlias := func(file string) error { return alias(target, file) }
		if err := createInDir(filepath.Dir(file), map[string]creator{file: makeAlias}); err != nil {
			return err
		}
	}
	return nil
}

// creator creates one file or link, and fails if it exists.
type creator func(file string) error

// createAll works on all directories in parallel, since a file system locks only the directory that changes.
func createAll(root string, creators map[string]creator) error {
	byDir := map[string]map[string]creator{}
	for name, create := range creators {
		file := filepath.Join(root, filepath.FromSlash(name))
		dir := filepath.Dir(file)
		if byDir[dir] == nil {
			byDir[dir] = map[string]creator{}
		}
		byDir[dir][file] = create
	}
	failures := make([]error, len(byDir))
	var running sync.WaitGroup
	for i, dir := range slices.Sorted(maps.Keys(byDir)) {
		running.Add(1)
		go func() {
			defer running.Done()
			failures[i] = createInDir(dir, byDir[dir])
		}()
	}
	running.Wait()
	return cmp.Or(failures...)
}

func createInDir(dir string, creators map[string]creator) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for _, file := range slices.Sorted(maps.Keys(creators)) {
		err := creators[file](file)
		if errors.Is(err, fs.ErrExist) {
			if err = os.Remove(file); err == nil {
				err = creators[file](file)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func linkToMachine(h *host.Machine, repository, path, file string) error {
	target, err := h.NativePath(path)
	switch {
	case err != nil:
	case strings.HasPrefix(target, repository+"/"):
		// A link to the repository's own downloads must be relative, because Bazel's cache moves the repository.
		err = alias(target, file)
	case !h.LinkFromCache(target, file):
		err = link(target, file)
	}
	if err != nil {
		return fmt.Errorf("linking %s: %w", path, err)
	}
	return nil
}

// writeNew never writes through a link, which could lead into the toolkit.
func writeNew(name, content string) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if _, err := file.WriteString(content); err != nil {
		file.Close()
		return err
	}
	return file.Close()
}
