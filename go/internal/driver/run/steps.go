package run

import (
	"errors"
	"io/fs"
	"os"
)

// Rename moves a result to a name that the program could not take.
type Rename struct{ From, To string }

// Do implements Step.
func (r Rename) Do() error { return os.Rename(r.From, r.To) }

// Remove deletes a by-product, if the program left it.
type Remove string

// Do implements Step.
func (r Remove) Do() error {
	if err := os.Remove(string(r)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Ensure makes an empty file for an output that Bazel expects, if the program had nothing to put in it.
type Ensure string

// Do implements Step.
func (e Ensure) Do() error {
	file, err := os.OpenFile(string(e), os.O_RDONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	return file.Close()
}
