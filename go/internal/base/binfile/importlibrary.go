package binfile

import (
	"bytes"
	"io"
	"strings"
)

// importSignature starts a member of an import library. After its header come a symbol and the DLL that has it.
const importSignature, importHeaderSize = "\x00\x00\xff\xff\x00\x00", 20

// ImportedDLL returns the DLL that a Windows import library stands for, or "" for any other file.
func ImportedDLL(r io.ReaderAt) string {
	library, _ := readArchive(r)
	if library == nil || library.isThin {
		return ""
	}
	for member, err := range library.members {
		if err != nil {
			break
		}
		const longestEntry = 4096
		entry, _ := io.ReadAll(io.LimitReader(member.Content(r), longestEntry))
		if len(entry) < importHeaderSize || !bytes.HasPrefix(entry, []byte(importSignature)) {
			continue
		}
		names := strings.Split(string(entry[importHeaderSize:]), "\x00")
		if len(names) > 2 {
			return names[1]
		}
	}
	return ""
}
