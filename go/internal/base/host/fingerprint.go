package host

import (
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

var (
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
	buffers    = sync.Pool{New: func() any { return new([128 << 10]byte) }}
)

// Fingerprint writes a summary of a file's content, or of a directory's files, that does not depend on where they are.
// Of a file above MaxTextSize it reads the size and both ends, which hold a program's build id and tables.
func (h *Machine) Fingerprint(w io.Writer, path string) {
	native, err := h.Native(path)
	if err != nil {
		return
	}
	buffer := buffers.Get().(*[128 << 10]byte)
	defer buffers.Put(buffer)
	fingerprint(w, native, buffer[:], 0)
}

func fingerprint(w io.Writer, native string, buffer []byte, depth int) {
	const deepest = 12 // Ends a loop of directory links.
	info, err := os.Stat(native)
	switch {
	case err != nil:
	case info.Mode().IsRegular():
		fingerprintFile(w, native, buffer)
	case info.IsDir() && depth < deepest:
		entries, _ := os.ReadDir(native)
		for _, entry := range entries {
			fmt.Fprintln(w, entry.Name())
			inside := filepath.Join(native, entry.Name())
			if entry.Type()&fs.ModeType == 0 {
				fingerprintFile(w, inside, buffer)
			} else {
				fingerprint(w, inside, buffer, depth+1)
			}
		}
	}
}

func fingerprintFile(w io.Writer, native string, buffer []byte) {
	file, err := os.OpenFile(native, os.O_RDONLY|openWithoutPolling, 0)
	if err != nil {
		return
	}
	defer file.Close()
	n, _ := file.Read(buffer)
	size, sum := int64(n), crc32.Update(0, castagnoli, buffer[:n])
	if n == len(buffer) {
		size, _ = file.Seek(0, io.SeekEnd)
		from := int64(n)
		if size > MaxTextSize {
			from = size - int64(n)
		}
		for ; from < size && n > 0; from += int64(n) {
			n, _ = file.ReadAt(buffer, from)
			sum = crc32.Update(sum, castagnoli, buffer[:n])
		}
	}
	fmt.Fprintln(w, size, sum)
}
