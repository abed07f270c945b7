package binfile

import (
	"bytes"
	"debug/elf"
	"io"
)

// Banner returns the line that a program of the toolkit has about its own release, or "". cicc cannot be asked for it.
func Banner(r io.ReaderAt) string {
	var err error
	defer guard(&err)
	file, err := elf.NewFile(r)
	if err != nil || file.Section(".rodata") == nil {
		return ""
	}
	constants, _ := file.Section(".rodata").Data()
	start := bytes.Index(constants, []byte("Cuda compilation tools, release "))
	if start < 0 {
		return ""
	}
	line, _, _ := bytes.Cut(constants[start:], []byte{0})
	return string(line)
}
