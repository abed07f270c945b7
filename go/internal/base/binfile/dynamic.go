package binfile

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
)

// DynamicSection edits the .dynamic section of a linked ELF file in place, so that nothing else in the file moves.
type DynamicSection struct {
	order binary.ByteOrder
	// table and stringTable are slices of the file's content.
	table, stringTable []byte
	entries            []elf.Dyn64
	// names are the other strings in use. They limit an overwrite, since a linker may store one string as the tail of
	// another.
	names []string
}

// ErrNoRoom means that a new search path is longer than the one that it would replace.
var ErrNoRoom = errors.New("it has no room for another search path")

// EditDynamic returns an editor that modifies content, or nil if the file is linked statically.
func EditDynamic(content []byte) (d *DynamicSection, err error) {
	defer recoverAsError(&err)
	file, err := elf.NewFile(bytes.NewReader(content))
	if err != nil || file.Class != elf.ELFCLASS64 {
		return nil, errors.New("it is not a 64-bit ELF file")
	}
	table := file.SectionByType(elf.SHT_DYNAMIC)
	if table == nil {
		return nil, nil
	}
	contentOf := func(section *elf.Section) []byte { return content[section.Offset:][:section.Size] }
	stringTable := contentOf(file.Sections[table.Link])
	d = &DynamicSection{order: file.ByteOrder, table: contentOf(table), stringTable: stringTable}
	d.entries = make([]elf.Dyn64, len(d.table)/binary.Size(elf.Dyn64{}))
	if _, err := binary.Decode(d.table, d.order, d.entries); err != nil {
		return nil, err
	}
	for _, entry := range d.entries {
		if hasTag(entry, elf.DT_NEEDED, elf.DT_SONAME) {
			d.names = append(d.names, d.stringAt(entry))
		}
	}
	symbols, _ := file.DynamicSymbols()
	for _, symbol := range symbols {
		d.names = append(d.names, symbol.Name, symbol.Version)
	}
	return d, nil
}

func hasTag(entry elf.Dyn64, tags ...elf.DynTag) bool {
	return slices.Contains(tags, elf.DynTag(entry.Tag))
}

func isSearchPath(entry elf.Dyn64) bool { return hasTag(entry, elf.DT_RPATH, elf.DT_RUNPATH) }

func (d *DynamicSection) stringAt(entry elf.Dyn64) string {
	text, _, _ := bytes.Cut(d.stringTable[entry.Val:], []byte{0})
	return string(text)
}

// SetSearchPath replaces the file's search path. It writes a DT_RPATH, which unlike DT_RUNPATH also applies to the
// libraries that the file loads.
func (d *DynamicSection) SetSearchPath(dirs []string) error {
	at := slices.IndexFunc(d.entries, isSearchPath)
	if at < 0 {
		return ErrNoRoom
	}
	old, wanted := d.stringAt(d.entries[at]), strings.Join(dirs, ":")
	room := len(old) + 1
	for _, name := range d.names {
		if name != "" && strings.HasSuffix(old, name) {
			room = min(room, len(old)-len(name))
		}
	}
	if len(wanted) >= room {
		return ErrNoRoom
	}
	place := d.stringTable[d.entries[at].Val:][:room]
	clear(place)
	copy(place, wanted)
	replacement := elf.Dyn64{Tag: int64(elf.DT_RPATH), Val: d.entries[at].Val}
	d.entries = slices.Insert(slices.DeleteFunc(d.entries, isSearchPath), at, replacement)
	return d.writeEntries()
}

// DropNeeded removes the DT_NEEDED entries for which drop returns true.
func (d *DynamicSection) DropNeeded(drop func(soname string) bool) error {
	d.entries = slices.DeleteFunc(d.entries, func(entry elf.Dyn64) bool {
		return hasTag(entry, elf.DT_NEEDED) && drop(d.stringAt(entry))
	})
	return d.writeEntries()
}

func (d *DynamicSection) writeEntries() error {
	clear(d.table)
	_, err := binary.Encode(d.table, d.order, d.entries)
	return err
}
