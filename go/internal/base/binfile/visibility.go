package binfile

import (
	"bytes"
	"cmp"
	"debug/elf"
	"errors"
)

// UnhideDefinitions gives default visibility to the global symbols that the objects of an archive define.
// It changes the content in place.
func UnhideDefinitions(content []byte) (err error) {
	defer recoverAsError(&err)
	archive, err := readArchive(bytes.NewReader(content))
	if err != nil || archive == nil || archive.isThin {
		return cmp.Or(err, errors.New("it is not an archive of objects"))
	}
	for member, err := range archive.members {
		if err == nil {
			err = unhideInObject(content[member.Offset:][:member.Size])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func unhideInObject(object []byte) error {
	file, err := elf.NewFile(bytes.NewReader(object))
	if err != nil {
		return err
	}
	symbols, err := file.Symbols()
	if errors.Is(err, elf.ErrNoSymbols) {
		return nil
	}
	if err != nil {
		return err
	}
	// The offset of st_other in a symbol's entry, and the mask of its visibility bits.
	otherAt, visibility := 5, byte(3)
	if file.Class == elf.ELFCLASS32 {
		otherAt = 13
	}
	table := file.SectionByType(elf.SHT_SYMTAB)
	for i, symbol := range symbols {
		if symbol.Section != elf.SHN_UNDEF && elf.ST_BIND(symbol.Info) != elf.STB_LOCAL {
			entry := object[table.Offset+uint64(i+1)*table.Entsize:] // Symbols leaves out the null entry.
			entry[otherAt] &^= visibility
		}
	}
	return nil
}
