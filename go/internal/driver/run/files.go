// This file has the work on files that follows a job's program.

package run

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
)

// Restore returns a step that puts a file back as it is at this call, in case the program overwrites or creates it.
func Restore(file string) Step {
	content, err := os.ReadFile(file)
	if err == nil {
		return func() error { return os.WriteFile(file, content, 0o666) }
	}
	return func() error {
		if err := os.Remove(file); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
}

// ReadFiles returns the contents of a directory's files whose names a predicate accepts.
func ReadFiles(dir string, accept func(name string) bool) (map[string][]byte, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, entry := range entries {
		if !accept(entry.Name()) {
			continue
		}
		if files[entry.Name()], err = os.ReadFile(dir + "/" + entry.Name()); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// CopyScratch copies the regular files of a job's scratch directory.
func (j *Job) CopyScratch(to string) error {
	entries, err := os.ReadDir(j.Scratch)
	if err := cmp.Or(err, os.MkdirAll(to, 0o777)); err != nil {
		return err
	}
	for _, entry := range entries {
		if !entry.Type().IsRegular() || entry.Name() == scratchMark {
			continue
		}
		content, err := os.ReadFile(j.Scratch + "/" + entry.Name())
		if err != nil {
			return err
		}
		if err := os.WriteFile(to+"/"+entry.Name(), content, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// CreateIfMissing makes an empty file for an output that Bazel expects and the program did not write.
func CreateIfMissing(output string) error {
	file, err := os.OpenFile(output, os.O_RDONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	return file.Close()
}
