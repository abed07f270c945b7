package config

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// Repository locates the CUDA repository from an action, whose sandbox holds only the repository's declared files.
type Repository struct {
	// Staged is the repository's path from the action's working directory.
	Staged string
	// complete is the whole repository in Bazel's output base. It does not exist under remote execution.
	complete string
}

// FindRepository locates the repository from a declared file, whose path in the repository is place. In a sandbox that
// file is a symbolic link into the complete repository.
func FindRepository(file, place string) (Repository, error) {
	toRoot := strings.Repeat("../", strings.Count(place, "/")+1)
	resolved, err := filepath.EvalSymlinks(file)
	return Repository{Staged: path.Join(file, toRoot), complete: filepath.Join(resolved, toRoot)}, err
}

// Read decodes one of the repository's files, whether or not the action declares it.
func (r Repository) Read(place string, content any) error {
	err := Read(path.Join(r.Staged, place), content)
	if errors.Is(err, fs.ErrNotExist) {
		return Read(filepath.Join(r.complete, place), content)
	}
	return err
}

// toolkitDirOf returns the path at which actions see a repository's toolkit. Under Bazel's sibling layout the
// repository is outside the execution root, where a sandbox cannot write, so the link goes into the root.
func toolkitDirOf(repository string) string {
	if strings.HasPrefix(repository, "../") {
		return "cudacc-toolkit-" + path.Base(repository)
	}
	return path.Join(repository, ToolkitDir)
}

// LinkToolkit makes the toolkit visible below the execution root. One symbolic link saves declaring thousands of
// inputs, and keeps absolute paths out of outputs.
func (r Repository) LinkToolkit() error {
	staged, whole := toolkitDirOf(r.Staged), filepath.Join(r.complete, ToolkitDir)
	if Exists(staged) {
		return nil
	}
	if declared := path.Join(r.Staged, ToolkitDir); Exists(declared) {
		whole = declared
	}
	if !Exists(whole) {
		return nil // A link without device code needs no toolkit, and a compile will report the missing compiler.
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
