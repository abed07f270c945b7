package binfile

import (
	"bytes"
	"debug/elf"
	"io"
)

// ReleaseLine returns the text "Cuda compilation tools, release ..." from a toolkit program's file, or "". It serves
// for cicc, which has no --version.
func ReleaseLine(r io.ReaderAt) string {
	defer recoverAsError(new(error))
	file, err := elf.NewFile(r)
	if err != nil || file.Section(".rodata") == nil {
		return ""
	}
	// .rodata is tens of megabytes, so it is read in chunks that overlap by one line.
	const step, longestLine = 1 << 20, 200
	part := make([]byte, step+longestLine)
	for offset := int64(0); ; offset += step {
		count, err := file.Section(".rodata").ReadAt(part, offset)
		start := bytes.Index(part[:count], []byte("Cuda compilation tools, release "))
		if start >= 0 && start < step {
			line, _, _ := bytes.Cut(part[start:count], []byte{0})
			return string(line)
		}
		if err != nil {
			return ""
		}
	}
}
