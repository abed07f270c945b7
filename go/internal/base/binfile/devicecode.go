package binfile

// This file finds the relocatable device code in objects, archives and shared libraries.

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"io"
	"strings"
)

// ImageKind is a form of device code.
type ImageKind int

// The kinds that a fat binary records.
const (
	PTX         ImageKind = 1
	MachineCode ImageKind = 2
	LTO         ImageKind = 8
)

// Image is a module's PTX, machine code or LTO code for one architecture.
type Image struct {
	Kind   ImageKind
	Arch   int
	Suffix string
}

// Module is one source file's relocatable device code.
type Module struct {
	ID     string
	Images []Image
	// Member is the archive member that holds the module. It is zero for a plain object.
	Member Member
}

// DeviceCode is what a device link needs to know about one input file.
type DeviceCode struct {
	Modules []Module
	// Linked holds the IDs of the modules whose device link the file already contains.
	Linked []string
	// ThinMembers holds the paths of a thin archive's members, relative to the archive's directory.
	ThinMembers []string
}

const (
	modulePrefix = "__fatbinwrap_"
	linkedPrefix = "__cudaRegisterLinkedBinary_"
)

// ReadDeviceCode inspects an ELF object, archive or shared library. The result is empty for any other file.
func ReadDeviceCode(r io.ReaderAt) (code DeviceCode, err error) {
	defer recoverAsError(&err)
	archive, err := readArchive(r)
	if err != nil {
		return code, err
	}
	if archive == nil {
		return code, code.addObject(r, Member{})
	}
	// Most archives have no device code. The symbol table shows this without reading their members.
	mentions := func(prefix string) bool { return bytes.Contains(archive.index, []byte(prefix)) }
	if archive.index != nil && !mentions(modulePrefix) && !mentions(linkedPrefix) {
		return code, nil
	}
	for member, err := range archive.members {
		switch {
		case err != nil:
		case archive.isThin:
			code.ThinMembers = append(code.ThinMembers, member.Name)
		default:
			err = code.addObject(member.Content(r), member)
		}
		if err != nil {
			return code, err
		}
	}
	return code, nil
}

func (code *DeviceCode) addObject(r io.ReaderAt, member Member) error {
	file, _ := elf.NewFile(r)
	if file == nil || file.Type == elf.ET_EXEC {
		return nil
	}
	if file.Type == elf.ET_DYN {
		// Either table may be missing.
		all, _ := file.Symbols()
		exported, _ := file.DynamicSymbols()
		code.Linked = append(code.Linked, definedIDs(append(all, exported...), linkedPrefix)...)
		return nil
	}
	relocatable := file.Section("__nv_relfatbin")
	if relocatable == nil && file.Section(".nv_fatbin") == nil {
		return nil
	}
	symbols, err := file.Symbols()
	if err != nil {
		return err
	}
	code.Linked = append(code.Linked, definedIDs(symbols, linkedPrefix)...)
	if relocatable == nil {
		return nil
	}
	data, err := relocatable.Data()
	for _, id := range definedIDs(symbols, modulePrefix) {
		code.Modules = append(code.Modules, Module{id, fatbinImages(data), member})
	}
	return err
}

// definedIDs returns what follows a prefix in the names of the defined symbols that have it.
func definedIDs(symbols []elf.Symbol, prefix string) (ids []string) {
	for _, symbol := range symbols {
		if id, ok := strings.CutPrefix(symbol.Name, prefix); ok && symbol.Section != elf.SHN_UNDEF {
			ids = append(ids, id)
		}
	}
	return ids
}

// WrapperSymbol returns the symbol by which a device link refers to the module.
func (m Module) WrapperSymbol() string { return modulePrefix + m.ID }

// RegistrationSymbol returns the function that the module calls at startup. Only the module's device link defines it.
func (m Module) RegistrationSymbol() string { return linkedPrefix + m.ID }

// fatbinImages reads the entry headers of a fat binary, as nvcc 11.8 to 13.2 and clang write them.
func fatbinImages(data []byte) []Image {
	const (
		magic                  = 0xba55ed50
		fileHeader             = 16
		entryHeader            = 48
		archSpecific, inFamily = 1 << 20, 1 << 21
	)
	order := binary.LittleEndian
	if len(data) < fileHeader || order.Uint32(data) != magic {
		return nil
	}
	var images []Image
	entries := data[fileHeader:]
	entries = entries[:min(uint64(len(entries)), order.Uint64(data[8:]))]
	for len(entries) >= entryHeader {
		image := Image{Kind: ImageKind(order.Uint16(entries)), Arch: int(order.Uint32(entries[28:]))}
		flags := order.Uint64(entries[40:])
		if flags&archSpecific != 0 {
			image.Suffix = "a"
		} else if flags&inFamily != 0 {
			image.Suffix = "f"
		}
		images = append(images, image)
		length := uint64(order.Uint32(entries[4:])) + order.Uint64(entries[8:])
		if length < entryHeader || length > uint64(len(entries)) {
			break
		}
		entries = entries[length:]
	}
	return images
}
