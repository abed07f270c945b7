// Package host reads files and runs programs for detection, so that detection can also inspect a copy of another
// machine's files, as tests and --root do. It records which paths were read, for Bazel to watch, and which had to be
// skipped, and it caches results between runs.
//
// Paths are absolute and use forward slashes on every system.
package host

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"

	"cuda_configure/go/internal/base/diag"
)

// MaxTextSize is the largest header or text file that is read.
const MaxTextSize = 4 << 20

// Machine is the machine that this program runs on, or a directory tree that holds another machine's files.
type Machine struct {
	OS   OS
	root string

	digests sync.Map
	// cache is nil unless LoadCache was called.
	cache *diskCache

	mu       sync.Mutex
	watched  map[string]bool
	trees    map[string]bool
	skipped  map[string]string
	listings map[string]Listing
}

// New returns this machine if root is empty, and otherwise the machine whose files are below root.
func New(system OS, root string) *Machine {
	if root == "" && system != CurrentOS() {
		root = "/"
	}
	return &Machine{
		OS:       system,
		root:     root,
		watched:  map[string]bool{},
		trees:    map[string]bool{},
		skipped:  map[string]string{},
		listings: map[string]Listing{},
	}
}

// IsThisMachine reports whether h is the machine that this program runs on. Only then can programs be run.
func (h *Machine) IsThisMachine() bool { return h.root == "" }

// CPU returns this machine's processor, as Bazel's platforms name it.
func CPU() string {
	return cmp.Or(map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[runtime.GOARCH], runtime.GOARCH)
}

// Stat follows links. A path that exists but cannot be used, such as a dangling link, is recorded as skipped.
func (h *Machine) Stat(path string) (fs.FileInfo, bool) {
	if h.OS == Windows && strings.ContainsAny(path, `*?"<>|`) {
		return nil, false // Windows forbids these characters, and reports an error for them.
	}
	native, err := h.NativePath(path)
	if err == nil {
		var info fs.FileInfo
		info, err = os.Stat(native)
		if err == nil {
			return info, true
		}
	}
	isAbsent := errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
	target, isLink := h.readLink(path)
	switch {
	case !isAbsent && !errors.Is(err, syscall.ELOOP):
		h.RecordSkipped(path, err)
	case isLink && isAbsent:
		h.RecordSkipped(path, fmt.Errorf("it is a link to %s, which does not exist", target))
	case isLink:
		h.RecordSkipped(path, errors.New("its links form a loop"))
	}
	return nil, false
}

// Exists reports whether a path leads to anything.
func (h *Machine) Exists(path string) bool {
	_, ok := h.Stat(path)
	return ok
}

// IsDir reports whether a path leads to a directory.
func (h *Machine) IsDir(path string) bool {
	info, ok := h.Stat(path)
	return ok && info.IsDir()
}

// IsFile reports whether a path leads to a regular file. That excludes pipes and devices, which could block a read.
func (h *Machine) IsFile(path string) bool {
	info, ok := h.Stat(path)
	return ok && info.Mode().IsRegular()
}

// Open opens a regular file.
func (h *Machine) Open(path string) (*os.File, error) {
	if !h.IsFile(path) {
		h.mu.Lock()
		defer h.mu.Unlock()
		return nil, errors.New(cmp.Or(h.skipped[path], "it is not a regular file"))
	}
	native, err := h.NativePath(path)
	if err != nil {
		return nil, err
	}
	return os.Open(native)
}

// StartsWith reports whether a file's content begins with a text, such as "#!".
func (h *Machine) StartsWith(path, magic string) bool {
	file, err := h.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, int64(len(magic))))
	return string(start) == magic
}

// ReadText reads and watches a file of at most MaxTextSize. Any failure but a missing file is recorded as skipped.
func (h *Machine) ReadText(path string) (string, bool) {
	if !h.IsFile(path) {
		return "", false
	}
	file, err := h.Open(path)
	if err != nil {
		h.RecordSkipped(path, err)
		return "", false
	}
	defer file.Close()
	var text strings.Builder
	if info, err := file.Stat(); err == nil {
		text.Grow(int(min(info.Size(), MaxTextSize)))
	}
	_, err = io.Copy(&text, io.LimitReader(file, MaxTextSize+1))
	if text.Len() > MaxTextSize {
		err = fmt.Errorf("it is larger than the limit of %d MiB", MaxTextSize>>20)
	}
	if err != nil {
		h.RecordSkipped(path, err)
		return "", false
	}
	h.Watch(path)
	return text.String(), true
}

// RecordSkipped records why a file could not be used, for SkippedFilesNote.
func (h *Machine) RecordSkipped(path string, cause error) {
	var pathError *fs.PathError
	if errors.As(cause, &pathError) {
		cause = pathError.Err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.skipped[path] = strings.TrimSuffix(cause.Error(), ".")
}

// SkippedFilesNote returns a note that lists the skipped files, or nil if there are none.
func (h *Machine) SkippedFilesNote() *diag.Diagnostic {
	const mostShown = 5
	h.mu.Lock()
	defer h.mu.Unlock()
	paths := slices.Sorted(maps.Keys(h.skipped))
	if len(paths) == 0 {
		return nil
	}
	note := diag.New(diag.UnreadableFile, "Skipped files that cannot be used:")
	for _, path := range paths[:min(len(paths), mostShown)] {
		note.Because(path + ": " + h.skipped[path] + ".")
	}
	if len(paths) > mostShown {
		note.Because(fmt.Sprintf("and %d more.", len(paths)-mostShown))
	}
	return note
}

// Watch records that the result depends on a file's content, or on the names in a directory.
func (h *Machine) Watch(path string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.watched[path] = true
}

func (h *Machine) watchTree(dir string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.trees[dir] = true
}

// Watched returns, sorted, the watched paths, and the directories whose whole content is watched.
func (h *Machine) Watched() (paths, trees []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Sorted(maps.Keys(h.watched)), slices.Sorted(maps.Keys(h.trees))
}
