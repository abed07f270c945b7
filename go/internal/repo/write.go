package repo

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"cuda_configure/go/internal/base/host"
)

// Write makes the plan's links and files in a directory, replacing those of an earlier plan.
func (p *Plan) Write(h *host.Machine, dir string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	// An earlier toolkit's links must not stay beside this one's.
	_ = filepath.WalkDir(filepath.Join(dir, p.LinkedRoot), func(name string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
			return os.Remove(name)
		}
		return nil
	})
	made := map[string]bool{}
	create := func(name string, write func(string) error) error {
		file := filepath.Join(dir, filepath.FromSlash(name))
		parent := filepath.Dir(file)
		if !made[parent] {
			made[parent] = true
			if err := os.MkdirAll(parent, 0o777); err != nil {
				return err
			}
		}
		err := write(file)
		if os.IsExist(err) {
			if err = os.Remove(file); err == nil {
				err = write(file)
			}
		}
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(p.Files)) {
		if err := create(name, func(file string) error { return writeNew(file, p.Files[name]) }); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.Links)) {
		target, err := h.Native(p.Links[name])
		if err == nil {
			err = create(name, func(file string) error { return link(target, file) })
		}
		if err != nil {
			return fmt.Errorf("linking %s: %w", p.Links[name], err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.Aliases)) {
		target := filepath.Join(dir, filepath.FromSlash(p.Aliases[name]))
		if err := create(name, func(file string) error { return alias(target, file) }); err != nil {
			return err
		}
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
