package host

// This file resolves symbolic links. In another machine's tree, an absolute link starts at the tree's root.

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
)

const maxLinks = 40

// NativePath returns the path to pass to package os: with this system's separators, and below the tree's root.
func (h *Machine) NativePath(name string) (string, error) {
	if h.IsThisMachine() {
		return filepath.FromSlash(name), nil
	}
	inside, err := h.resolveInRoot(name)
	return filepath.Join(h.root, inside), err
}

// Resolve returns a path with its links resolved, or the path unchanged if it does not exist.
func (h *Machine) Resolve(name string) string {
	if h.IsThisMachine() {
		if resolved, err := filepath.EvalSymlinks(name); err == nil {
			return h.OS.Clean(filepath.ToSlash(resolved))
		}
		return name
	}
	inside, err := h.resolveInRoot(name)
	switch {
	case err != nil:
		return name
	case h.OS == Windows:
		return "C:" + inside
	}
	return inside
}

func (h *Machine) readLink(name string) (target string, isLink bool) {
	dir, err := h.NativePath(h.OS.Parent(name))
	if err != nil {
		return "", false
	}
	target, err = os.Readlink(filepath.Join(dir, path.Base(name)))
	return target, err == nil
}

// resolveInRoot resolves a path as it would resolve under chroot, so that no link leads out of the root.
func (h *Machine) resolveInRoot(name string) (string, error) {
	if h.OS == Windows && drive.MatchString(name) {
		if !strings.EqualFold(name[:2], "C:") {
			return "", fs.ErrNotExist
		}
		name = name[2:]
	}
	at, rest := "/", strings.Split(name, "/")
	for links := 0; len(rest) > 0; {
		next := path.Join(at, rest[0])
		rest = rest[1:]
		info, err := os.Lstat(filepath.Join(h.root, next))
		if err != nil && h.OS == Windows {
			next = h.matchIgnoringCase(next)
			info, err = os.Lstat(filepath.Join(h.root, next))
		}
		if err != nil {
			return "", err
		}
		if info.Mode()&fs.ModeSymlink == 0 {
			at = next
			continue
		}
		links++
		if links > maxLinks {
			return "", syscall.ELOOP
		}
		target, err := os.Readlink(filepath.Join(h.root, next))
		if err != nil {
			return "", err
		}
		target = filepath.ToSlash(target)
		if path.IsAbs(target) {
			at = "/"
		}
		rest = append(strings.Split(target, "/"), rest...)
	}
	return at, nil
}

func (h *Machine) matchIgnoringCase(inside string) string {
	entries, _ := os.ReadDir(filepath.Join(h.root, path.Dir(inside)))
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), path.Base(inside)) {
			return path.Join(path.Dir(inside), entry.Name())
		}
	}
	return inside
}
