package run

import (
	"errors"
	"io/fs"
	"os"
)

// Rename is a step that moves a result to its real name, which the program could not be given.
type Rename struct{ From, To string }

// Do implements Step.
func (r Rename) Do() error { return os.Rename(r.From, r.To) }

// Restore returns a step that puts a file back as it is at this call, in case the program overwrites or creates it.
func Restore(file string) Step {
	content, err := os.ReadFile(file)
	return restore{file, content, err == nil}
}

type restore struct {
	file    string
	content []byte
	existed bool
}

func (r restore) Do() error {
	if r.existed {
		return os.WriteFile(r.file, r.content, 0o666)
	}
	if err := os.Remove(r.file); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// CopyFiles is a step that copies the regular files of a directory.
type CopyFiles struct{ From, To string }

// Do implements Step.
func (c CopyFiles) Do() error {
	entries, err := os.ReadDir(c.From)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(c.To, 0o777); err != nil {
		return err
	}
	for _, entry := range entries {
		if !entry.Type().IsRegular() || entry.Name() == scratchMark {
			continue
		}
		content, err := os.ReadFile(c.From + "/" + entry.Name())
		if err != nil {
			return err
		}
		if err := os.WriteFile(c.To+"/"+entry.Name(), content, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// CreateIfMissing is a step that makes an empty file for an output that Bazel expects and the program did not write.
type CreateIfMissing string

// Do implements Step.
func (e CreateIfMissing) Do() error {
	file, err := os.OpenFile(string(e), os.O_RDONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	return file.Close()
}
