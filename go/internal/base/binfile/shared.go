// Package binfile parses ELF and Mach-O files, static archives and CUDA fat binaries. It also edits search paths and
// symbol visibility in place.
package binfile

import (
	"bufio"
	"debug/elf"
	"debug/macho"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
)

// SharedLibrary is what the dynamic loader reads from a shared library or a program.
type SharedLibrary struct {
	// Soname is the name by which programs load the library. It may be empty.
	Soname string
	Needed []string
	CPU    string
	// SearchPath holds the directories of DT_RUNPATH, or else of DT_RPATH.
	SearchPath []string
}

// SearchesOwnDirectory reports whether the search path includes $ORIGIN.
func (s SharedLibrary) SearchesOwnDirectory() bool {
	return slices.ContainsFunc(s.SearchPath, func(dir string) bool {
		return path.Clean(dir) == "$ORIGIN" || path.Clean(dir) == "${ORIGIN}"
	})
}

// recoverAsError turns a panic into an error. Go's debug packages may panic on a damaged file.
func recoverAsError(err *error) {
	cause := recover()
	if cause != nil {
		*err = fmt.Errorf("it is damaged (%v)", cause)
	}
}

func formatError(format string, cause error) error {
	if errors.Is(cause, io.EOF) || errors.Is(cause, io.ErrUnexpectedEOF) {
		return fmt.Errorf("it is truncated, or not %s library", format)
	}
	return fmt.Errorf("it is not %s library (%w)", format, cause)
}

var cpus = map[elf.Machine]string{elf.EM_X86_64: "x86_64", elf.EM_AARCH64: "aarch64", elf.EM_PPC64: "ppc64le"}

// ReadELF describes a Linux library.
func ReadELF(r io.ReaderAt) (shared SharedLibrary, err error) {
	defer recoverAsError(&err)
	file, err := elf.NewFile(r)
	if err != nil {
		return shared, formatError("an ELF", err)
	}
	shared.CPU = cpus[file.Machine]
	if shared.CPU == "" {
		shared.CPU = strings.ToLower(strings.TrimPrefix(file.Machine.String(), "EM_"))
	}
	texts := map[elf.DynTag][]string{}
	for _, tag := range []elf.DynTag{elf.DT_SONAME, elf.DT_NEEDED, elf.DT_RUNPATH, elf.DT_RPATH} {
		texts[tag], err = dynamicStrings(file, tag)
		if err != nil {
			return shared, formatError("an ELF", err)
		}
	}
	shared.Needed = texts[elf.DT_NEEDED]
	if len(texts[elf.DT_SONAME]) > 0 {
		shared.Soname = texts[elf.DT_SONAME][0]
	}
	searchPaths := append(texts[elf.DT_RUNPATH], texts[elf.DT_RPATH]...)
	if len(searchPaths) > 0 {
		shared.SearchPath = strings.Split(searchPaths[0], ":")
	}
	return shared, nil
}

// dynamicStrings is like elf.File.DynString, but does not read the whole string table, which is megabytes in cuDNN.
func dynamicStrings(file *elf.File, tag elf.DynTag) ([]string, error) {
	offsets, err := file.DynValue(tag)
	if err != nil || len(offsets) == 0 {
		return nil, err
	}
	table := file.Sections[file.SectionByType(elf.SHT_DYNAMIC).Link]
	var texts []string
	for _, offset := range offsets {
		text, err := bufio.NewReader(io.NewSectionReader(table, int64(offset), int64(table.Size))).ReadString(0)
		if err != nil {
			return nil, err
		}
		texts = append(texts, strings.TrimSuffix(text, "\x00"))
	}
	return texts, nil
}

// ReadMachO describes a macOS library, or the last slice of a universal one.
func ReadMachO(r io.ReaderAt) (shared SharedLibrary, err error) {
	defer recoverAsError(&err)
	file, err := openMachO(r)
	if err != nil {
		return shared, formatError("a Mach-O", err)
	}
	shared.CPU = "x86_64"
	const idDylib = 0xd
	for _, load := range file.Loads {
		raw := load.Raw()
		if needed, ok := load.(*macho.Dylib); ok {
			shared.Needed = append(shared.Needed, path.Base(needed.Name))
		} else if file.ByteOrder.Uint32(raw) == idDylib {
			installName, _, _ := strings.Cut(string(raw[file.ByteOrder.Uint32(raw[8:]):]), "\x00")
			shared.Soname = path.Base(installName)
		}
	}
	return shared, nil
}

func openMachO(r io.ReaderAt) (*macho.File, error) {
	if universal, err := macho.NewFatFile(r); err == nil {
		return universal.Arches[len(universal.Arches)-1].File, nil
	}
	return macho.NewFile(r)
}
