package binfile

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
)

// DynamicSection is what a linked ELF file tells the loader. Changes are made in place, so nothing else in the file moves.
type DynamicSection struct {
	order binary.ByteOrder
	// table and texts are parts of the file's content.
	table, stringTable []byte
	entries            []elf.Dyn64
	// names are the other texts that the file refers to. A linker may store one as the end of another.
	names []string
}

// ErrNoRoom means that a search path is longer than the one that it is to replace.
var ErrNoRoom = errors.New("it has no room for another search path")

// EditDynamic returns nil for a file that is linked statically. The Dynamic changes the content.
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
	d = &DynamicSection{order: file.ByteOrder, table: contentOf(table), stringTable: contentOf(file.Sections[table.Link])}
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

// SetSearchPath erases the file's search path, and puts another in its place. That is a DT_RPATH, which also serves
// the libraries that the file loads.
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

// DropNeeded stops the file from loading the libraries that drop accepts.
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
