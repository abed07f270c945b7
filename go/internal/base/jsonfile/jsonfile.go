// Package jsonfile reads and writes the versioned JSON files that users keep: saved configurations and lock files.
package jsonfile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"cuda_configure/go/internal/base/diag"
)

// MaxSize is the largest saved configuration, lock file or manifest that is read.
const MaxSize = 16 << 20

// ReadAll reads at most MaxSize bytes, and drops the byte order mark that an editor may have added.
func ReadAll(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxSize+1))
	if len(data) > MaxSize {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", MaxSize>>20)
	}
	return bytes.TrimPrefix(data, []byte("\ufeff")), err
}

// Load is ReadAll for a named file. what describes the file in messages, such as "lock file".
func Load(name, what string) (data []byte, problem *diag.Diagnostic) {
	file, err := os.Open(name)
	if err == nil {
		defer file.Close()
		data, err = ReadAll(file)
	}
	if err != nil {
		return nil, diag.New(diag.BadStoredFile, "Cannot read the %s %s: %v.", what, name, err)
	}
	return data, nil
}

// Read decodes a file whose "format" key is between 1 and newest.
func Read(name, what string, newest int, into any) *diag.Diagnostic {
	data, problem := Load(name, what)
	if problem != nil {
		return problem
	}
	var header struct{ Format int }
	err := json.Unmarshal(data, &header)
	switch {
	case err == nil && header.Format < 1:
		return diag.New(diag.BadStoredFile, "%s is not a %s: it has no format number.", name, what)
	case header.Format > newest:
		const format = "The %s %s has format %d, and this release reads up to %d."
		return diag.New(diag.BadStoredFile, format, what, name, header.Format, newest).
			WithFix("Upgrade cuda_configure.")
	case err == nil:
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		return diag.New(diag.BadStoredFile, "The %s %s is damaged: %v.", what, name, err)
	}
	return nil
}

// Encode returns indented JSON in which <, > and & stay as they are.
func Encode(value any) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		panic(err) // Only for a type that JSON cannot hold.
	}
	return text.Bytes()
}

// Write replaces a file atomically, so that a failure leaves the old one intact. If name is a link, its target is
// replaced.
func Write(name string, value any) error {
	name = followLinks(name)
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	drafts, err := os.MkdirTemp(filepath.Dir(name), ".cudaconf-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(drafts)
	draft := filepath.Join(drafts, "draft")
	if err := os.WriteFile(draft, Encode(value), 0o666); err != nil {
		return err
	}
	return os.Rename(draft, name)
}

// followLinks resolves a chain of links. Unlike filepath.EvalSymlinks, it accepts a target that does not exist yet.
func followLinks(name string) string {
	const mostLinks = 40
	for range mostLinks {
		target, err := os.Readlink(name)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			dir, _ := filepath.EvalSymlinks(filepath.Dir(name))
			target = filepath.Join(dir, target)
		}
		name = target
	}
	return name
}
