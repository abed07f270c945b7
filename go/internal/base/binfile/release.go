package binfile

import (
	"bytes"
	"debug/elf"
	"io"
)

// ReleaseLine returns the line that a program of the toolkit has about its own release, or "". cicc cannot be asked for it.
func ReleaseLine(r io.ReaderAt) string {
	defer recoverAsError(new(error))
	file, err := elf.NewFile(r)
	if err != nil || file.Section(".rodata") == nil {
		return ""
	}
	// The constants are tens of megabytes, so they are read in parts that overlap by a line.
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
