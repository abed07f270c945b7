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

// Fingerprint writes a digest of a file's whole content, or of a directory's files, that does not depend on where they
// are. It watches all that it read.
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
		path = h.Resolve(path) // Compilers share their binutils, and a program may have several names.
	}
	read := func() string { return h.Cached("digest", path, func() string { return digestOf(native) }) }
	digest, _ := h.digests.LoadOrStore(path, sync.OnceValue(read))
	fmt.Fprintln(w, digest.(func() string)())
}

// largeFile is the size from which reading a file takes longer than looking it up.
const largeFile = 1 << 20

// maxDepth ends a loop of directory links.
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

// digestOf returns "" for what is no regular file.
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
	// Processors compute these two at the speed of memory. SHA-256 would take seconds over a toolkit and its compilers.
	first, second := crc32.NewIEEE(), crc32.New(crc32.MakeTable(crc32.Castagnoli))
	both := io.MultiWriter(first, second)
	if _, err := io.CopyBuffer(both, io.LimitReader(file, info.Size()), buffer[:]); err != nil {
		return ""
	}
	return fmt.Sprintf("%d %08x%08x", info.Size(), first.Sum32(), second.Sum32())
}
