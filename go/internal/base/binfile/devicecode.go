package binfile

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"io"
	"strconv"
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

// Image is one form of a module's code for one architecture.
type Image struct {
	Kind   ImageKind
	Arch   int
	Suffix string
}

// Module is one source file's relocatable device code.
type Module struct {
	ID     string
	Images []Image
}

// DeviceCode is what an object or archive means to a device link.
type DeviceCode struct {
	Modules []Module
	// Linked holds the IDs of the modules whose device link it already contains.
	Linked []string
}

const (
	modulePrefix = "__fatbinwrap_"
	linkedPrefix = "__cudaRegisterLinkedBinary_"
	archiveMagic = "!<arch>\n"
)

// ReadDeviceCode inspects an ELF object, archive or shared library. Any other file has none.
func ReadDeviceCode(r io.ReaderAt) (code DeviceCode, err error) {
	defer guard(&err)
	magic := make([]byte, len(archiveMagic))
	_, readErr := r.ReadAt(magic, 0)
	if readErr != nil || string(magic) != archiveMagic {
		return code, code.addObject(r)
	}
	for offset := int64(len(archiveMagic)); ; {
		var header [60]byte
		if _, err := r.ReadAt(header[:], offset); errors.Is(err, io.EOF) {
			return code, nil
		}
		size, err := strconv.ParseUint(strings.TrimSpace(string(header[48:58])), 10, 40)
		if err != nil {
			return code, errors.New("it is a damaged archive")
		}
		member := io.NewSectionReader(r, offset+int64(len(header)), int64(size))
		name := strings.TrimSpace(string(header[:16]))
		if name == "/" || name == "/SYM64/" {
			// The symbol index rules out an ordinary archive without a look at its members.
			index, _ := io.ReadAll(member)
			if !bytes.Contains(index, []byte(modulePrefix)) && !bytes.Contains(index, []byte(linkedPrefix)) {
				return code, nil
			}
		} else if err := code.addObject(member); err != nil {
			return code, err
		}
		offset += int64(len(header)) + int64(size+size%2)
	}
}

func (code *DeviceCode) addObject(r io.ReaderAt) error {
	file, _ := elf.NewFile(r)
	if file == nil {
		return nil
	}
	if file.Type == elf.ET_DYN {
		code.addSharedLibrary(file)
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
	var images []Image
	if relocatable != nil {
		data, err := relocatable.Data()
		if err != nil {
			return err
		}
		images = fatbinImages(data)
	}
	for _, symbol := range symbols {
		if symbol.Section == elf.SHN_UNDEF {
			continue
		}
		if id, ok := strings.CutPrefix(symbol.Name, linkedPrefix); ok {
			code.Linked = append(code.Linked, id)
		} else if id, ok := strings.CutPrefix(symbol.Name, modulePrefix); ok && relocatable != nil {
			code.Modules = append(code.Modules, Module{id, images})
		}
	}
	return nil
}

func (code *DeviceCode) addSharedLibrary(file *elf.File) {
	// Either table may be missing.
	all, _ := file.Symbols()
	exported, _ := file.DynamicSymbols()
	for _, symbol := range append(all, exported...) {
		if id, ok := strings.CutPrefix(symbol.Name, linkedPrefix); ok && symbol.Section != elf.SHN_UNDEF {
			code.Linked = append(code.Linked, id)
		}
	}
}

// Registration returns the function that a module calls at start, and that only its device link defines.
func (m Module) Registration() string { return linkedPrefix + m.ID }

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
