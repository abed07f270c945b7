package host

import (
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"sync"
)

// Fingerprint writes a digest of a file's content, or of all files below a directory, and watches them. The digest does
// not depend on where the files are.
func (h *Machine) Fingerprint(w io.Writer, path string) {
	native, err := h.NativePath(path)
	if err != nil {
		return
	}
	info, exists := h.Stat(path)
	if exists && info.IsDir() {
		h.watchTree(path)
		fmt.Fprintln(w, h.Cached("digest", native, func() string { return digestOfTree(native) }))
		return
	}
	h.Watch(path)
	if exists && info.Size() > largeFile {
		path = h.Resolve(path) // A program with several names, such as ld, is then read once.
	}
	read := func() string { return h.Cached("digest", path, func() string { return digestOf(native) }) }
	digest, _ := h.digests.LoadOrStore(path, sync.OnceValue(read))
	fmt.Fprintln(w, digest.(func() string)())
}

// largeFile is the size above which reading a file costs more than resolving its links.
const largeFile = 1 << 20

// maxDepth limits recursion, in case directory links form a loop.
const maxDepth = 12

func digestOfTree(native string) string {
	sum := sha256.New()
	fingerprintDir(sum, native, 1)
	return fmt.Sprintf("%x", sum.Sum(nil))
}

func fingerprintDir(w io.Writer, native string, depth int) {
	entries, _ := os.ReadDir(native)
	for _, entry := range entries {
		inside := filepath.Join(native, entry.Name())
		fmt.Fprintln(w, depth, entry.Name())
		if info, err := os.Stat(inside); err == nil && info.IsDir() && depth < maxDepth {
			fingerprintDir(w, inside, depth+1)
		} else {
			fmt.Fprintln(w, digestOf(inside))
		}
	}
}

var buffers = sync.Pool{New: func() any { return new([128 << 10]byte) }}

// digestOf returns "" for anything but a readable regular file.
func digestOf(native string) string {
	file, err := os.OpenFile(native, os.O_RDONLY|openWithoutPolling, 0)
	if err != nil {
		return ""
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	buffer := buffers.Get().(*[128 << 10]byte)
	defer buffers.Put(buffer)
	// Two CRCs are used because processors compute them at memory speed. SHA-256 would take seconds for a toolkit.
	first, second := crc32.NewIEEE(), crc32.New(crc32.MakeTable(crc32.Castagnoli))
	both := io.MultiWriter(first, second)
	if _, err := io.CopyBuffer(both, io.LimitReader(file, info.Size()), buffer[:]); err != nil {
		return ""
	}
	return fmt.Sprintf("%d %08x%08x", info.Size(), first.Sum32(), second.Sum32())
}
