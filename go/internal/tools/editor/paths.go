package editor

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/digest"
)

// pathMapper turns paths from the execution root into paths that survive the next build. Each build recreates the
// execution root's links, and a build with other settings also refetches the CUDA repository.
type pathMapper struct {
	workspace, executionRoot string
	// repository is the CUDA repository's path from the execution root.
	repository string
	// mirror is a directory in the output base that holds copies of the directories in toMirror, mostly as links.
	mirror   string
	toMirror map[string]bool
}

func newPathMapper(workspace, repository, name string) (*pathMapper, error) {
	root, err := os.Getwd()
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	mirror := filepath.Join(root, "../../cuda_compile_commands", digest.Short(name))
	return &pathMapper{workspace, root, repository, mirror, map[string]bool{}}, err
}

// absolute returns an absolute path that does not pass through the execution root's links.
func (p *pathMapper) absolute(name string) string {
	top, below, _ := strings.Cut(path.Clean(name), "/")
	switch {
	case filepath.IsAbs(name):
		return name
	case top == "bazel-out":
		return filepath.Join(p.executionRoot, name)
	case top == "external" || top == "..":
		return filepath.Join(p.executionRoot, "../../external", below)
	}
	return filepath.Join(p.workspace, name)
}

// program is like absolute, but keeps a bare name that is to be found on PATH.
func (p *pathMapper) program(name string) string {
	if !strings.Contains(name, "/") {
		return name
	}
	return p.absolute(name)
}

// stable is like absolute, but redirects a directory that a later build may remove to its copy in the mirror.
func (p *pathMapper) stable(name string) string {
	name = path.Clean(name)
	isOfToolkit := strings.HasPrefix(name, p.repository+"/") || strings.HasPrefix(name, "cudacc-toolkit-")
	isMadeOfLinks := strings.HasPrefix(name, "bazel-out/") && strings.Contains(name, "/_virtual_includes/")
	if !isOfToolkit && !isMadeOfLinks {
		return p.absolute(name)
	}
	p.toMirror[name] = true
	return p.inMirror(name)
}

func (p *pathMapper) inMirror(name string) string {
	return filepath.Join(p.mirror, path.Clean("/"+name))
}

// writeMirror recreates the mirror.
func (p *pathMapper) writeMirror() error {
	repository, err := filepath.EvalSymlinks(p.absolute(p.repository))
	if err := errors.Join(err, os.RemoveAll(p.mirror)); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(p.toMirror)) {
		if err := mirrorTree(filepath.Join(p.executionRoot, name), p.inMirror(name), repository); err != nil {
			return err
		}
	}
	return nil
}

// mirrorTree copies the files that are inside the CUDA repository, and links to all others.
func mirrorTree(from, to, repository string) error {
	resolved, err := filepath.EvalSymlinks(from)
	if _, isMissing := os.Lstat(to); errors.Is(err, fs.ErrNotExist) || isMissing == nil {
		return nil // Bazel names directories that it never creates, and a parent may be mirrored already.
	}
	if err := errors.Join(err, os.MkdirAll(filepath.Dir(to), 0o777)); err != nil {
		return err
	}
	entries, notDirectory := os.ReadDir(resolved)
	isOfRepository := strings.HasPrefix(resolved, repository+string(filepath.Separator))
	switch {
	case notDirectory != nil && isOfRepository:
		content, err := os.ReadFile(resolved)
		return errors.Join(err, os.WriteFile(to, content, 0o666))
	case notDirectory != nil || !isOfRepository && resolved != from:
		return os.Symlink(resolved, to)
	}
	for _, entry := range entries {
		name := entry.Name()
		err = errors.Join(err, mirrorTree(filepath.Join(resolved, name), filepath.Join(to, name), repository))
	}
	return err
}
