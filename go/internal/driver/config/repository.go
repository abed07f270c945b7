package config

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// Repository is the generated repository, of which a sandbox holds only the declared files.
type Repository struct {
	// Staged is its path from where the action runs.
	Staged string
	// whole is where all of it is, if this machine has it.
	whole string
}

// FindRepository starts from a declared file, which is at a known place of the repository.
// In a sandbox that file is a link into the whole one.
func FindRepository(file, place string) (Repository, error) {
	toRoot := strings.Repeat("../", strings.Count(place, "/")+1)
	resolved, err := filepath.EvalSymlinks(file)
	return Repository{Staged: path.Join(file, toRoot), whole: filepath.Join(resolved, toRoot)}, err
}

// Read reads one of its files, declared or not.
func (r Repository) Read(place string, content any) error {
	err := Read(path.Join(r.Staged, place), content)
	if errors.Is(err, fs.ErrNotExist) {
		return Read(filepath.Join(r.whole, place), content)
	}
	return err
}

// toolkitDirOf returns where the actions of a repository see the toolkit. Under Bazel's sibling layout the repository
// is beside the execution root, where a sandbox cannot write.
func toolkitDirOf(repository string) string {
	if strings.HasPrefix(repository, "../") {
		return "cudacc-toolkit-" + path.Base(repository)
	}
	return path.Join(repository, ToolkitDir)
}

// LinkToolkit makes the toolkit visible at its path below the execution root. In a sandbox that
// takes one link, in place of thousands of declared inputs, and keeps absolute paths out of outputs.
func (r Repository) LinkToolkit() error {
	staged, whole := toolkitDirOf(r.Staged), filepath.Join(r.whole, ToolkitDir)
	if Exists(staged) {
		return nil
	}
	if declared := path.Join(r.Staged, ToolkitDir); Exists(declared) {
		whole = declared
	}
	if !Exists(whole) {
		return nil // A plain link works without it, and running a compiler explains the rest.
	}
	if err := os.Symlink(whole, staged); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// LinkToolkitOf is LinkToolkit for the repository at a path from the execution root. The action must declare its
// ToolkitFile.
func LinkToolkitOf(staged string) error {
	repository, err := FindRepository(staged+"/"+ToolkitFile, ToolkitFile)
	if err != nil {
		return err
	}
	return repository.LinkToolkit()
}
