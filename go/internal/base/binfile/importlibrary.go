package binfile

import (
	"bytes"
	"io"
	"strings"
)

// importSignature starts each member of an import library. The member's header is followed by a symbol's name and its
// DLL's name.
const importSignature, importHeaderSize = "\x00\x00\xff\xff\x00\x00", 20

// ImportedDLL returns the name of the DLL behind a Windows import library, or "" for any other file.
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
