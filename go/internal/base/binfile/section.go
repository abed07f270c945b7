package binfile

import (
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/binary"
	"slices"
)

// ReplaceSection returns a copy of a 64-bit little-endian ELF object in which the section that holds exactly old holds
// replacement. A zero byte may follow old, and is kept. The later sections move as an assembler would have placed
// them. It returns nil unless exactly one section matches.
func ReplaceSection(object, old, replacement []byte) []byte {
	header, sections := readSectionHeaders(object)
	contentOf := func(s elf.Section64) []byte {
		if elf.SectionType(s.Type) == elf.SHT_NOBITS || elf.SectionType(s.Type) == elf.SHT_NULL {
			return nil
		}
		return object[s.Off : s.Off+s.Size]
	}
	var inFileOrder []*elf.Section64
	var matches []*elf.Section64
	for i := 1; i < len(sections); i++ {
		inFileOrder = append(inFileOrder, &sections[i])
		rest, begins := bytes.CutPrefix(contentOf(sections[i]), old)
		if begins && (len(rest) == 0 || string(rest) == "\x00") {
			matches = append(matches, &sections[i])
		}
	}
	if len(matches) != 1 || header.Shoff < matches[0].Off {
		return nil
	}
	changed := matches[0]
	slices.SortStableFunc(inFileOrder, func(a, b *elf.Section64) int {
		return cmp.Or(cmp.Compare(a.Off, b.Off), cmp.Compare(min(len(contentOf(*a)), 1), min(len(contentOf(*b)), 1)))
	})
	result := slices.Concat(object[:changed.Off], replacement, contentOf(*changed)[len(old):])
	changed.Size = uint64(len(result)) - changed.Off
	alignTo := func(alignment uint64) uint64 {
		result = append(result, make([]byte, -uint64(len(result))&(max(alignment, 1)-1))...)
		return uint64(len(result))
	}
	for _, s := range inFileOrder[slices.Index(inFileOrder, changed)+1:] {
		content := contentOf(*s)
		s.Off = alignTo(s.Addralign)
		result = append(result, content...)
	}
	header.Shoff = alignTo(8)
	result, _ = binary.Append(result, binary.LittleEndian, sections)
	_, _ = binary.Encode(result, binary.LittleEndian, header)
	return result
}

// readSectionHeaders returns no sections for a file that is not such an object, or that is damaged.
func readSectionHeaders(object []byte) (header elf.Header64, sections []elf.Section64) {
	file, err := elf.NewFile(bytes.NewReader(object))
	if err != nil || file.Class != elf.ELFCLASS64 || file.Data != elf.ELFDATA2LSB || file.Type != elf.ET_REL {
		return header, nil
	}
	for _, s := range file.Sections[min(1, len(file.Sections)):] {
		if s.Type != elf.SHT_NOBITS && s.Offset+s.FileSize > uint64(len(object)) {
			return header, nil
		}
	}
	sections = make([]elf.Section64, len(file.Sections))
	_, _ = binary.Decode(object, binary.LittleEndian, &header)
	_, _ = binary.Decode(object[header.Shoff:], binary.LittleEndian, sections)
	return header, sections
}
