package binfile

// This file reads static archives in GNU's format, both ordinary and thin.

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"io"
	"strconv"
	"strings"
)

// Member is a file in an archive.
type Member struct {
	Name         string
	Offset, Size int64
}

// Content returns a reader for the member's bytes.
func (m Member) Content(archive io.ReaderAt) *io.SectionReader {
	return io.NewSectionReader(archive, m.Offset, m.Size)
}

// archive is an open .a file.
type archive struct {
	content io.ReaderAt
	// isThin is set if the archive holds only the paths of its members.
	isThin bool
	// index is the symbol table, or nil.
	index []byte
}

const (
	archiveMagic, thinMagic = "!<arch>\n", "!<thin>\n"
	longNamesMember         = "//"
)

var errDamagedArchive = errors.New("it is a damaged archive")

// readArchive returns nil if the file is not an archive.
func readArchive(r io.ReaderAt) (*archive, error) {
	magic, _ := io.ReadAll(io.NewSectionReader(r, 0, int64(len(archiveMagic))))
	if string(magic) != archiveMagic && string(magic) != thinMagic {
		return nil, nil
	}
	a := &archive{content: r, isThin: string(magic) == thinMagic}
	first, err := a.headerAt(int64(len(magic)))
	if errors.Is(err, io.EOF) {
		return a, nil
	}
	if err == nil && isIndex(first) {
		a.index, err = io.ReadAll(first.Content(r))
	}
	return a, err
}

func isIndex(member Member) bool { return member.Name == "/" || member.Name == "/SYM64/" }

func (a *archive) headerAt(offset int64) (Member, error) {
	var header [60]byte
	if _, err := a.content.ReadAt(header[:], offset); err != nil {
		return Member{}, err
	}
	size, err := strconv.ParseUint(strings.TrimSpace(string(header[48:58])), 10, 40)
	if err != nil {
		return Member{}, errDamagedArchive
	}
	return Member{strings.TrimSpace(string(header[:16])), offset + int64(len(header)), int64(size)}, nil
}

// members yields each member except the symbol table and the table of long names. It stops after an error.
func (a *archive) members(yield func(Member, error) bool) {
	var longNames []byte
	for offset := int64(len(archiveMagic)); ; {
		member, err := a.headerAt(offset)
		if errors.Is(err, io.EOF) {
			return
		}
		isTable := isIndex(member) || member.Name == longNamesMember
		offset = member.Offset
		if isTable || !a.isThin {
			offset += member.Size + member.Size%2
		}
		if member.Name == longNamesMember {
			longNames, err = io.ReadAll(member.Content(a.content))
		}
		if isTable && err == nil {
			continue
		}
		member.Name = memberName(member.Name, longNames)
		if !yield(member, err) || err != nil {
			return
		}
	}
}

// memberName decodes a header's name, which is "name/", or "/OFFSET" into the table of long names.
func memberName(short string, longNames []byte) string {
	reference, isLong := strings.CutPrefix(short, "/")
	digits, _, _ := strings.Cut(reference, ":") // An archive within a thin one adds its member's offset.
	offset, err := strconv.Atoi(strings.TrimRight(digits, " /"))
	if !isLong || err != nil || offset < 0 || offset > len(longNames) {
		return strings.TrimSuffix(short, "/")
	}
	name, _, _ := strings.Cut(string(longNames[offset:]), "/\n")
	return name
}

// IsObjectOrArchive reports whether a linker would copy a file's code into its output.
func IsObjectOrArchive(r io.ReaderAt) bool {
	const typeAt = 16
	start, _ := io.ReadAll(io.NewSectionReader(r, 0, typeAt+2))
	if bytes.HasPrefix(start, []byte(elf.ELFMAG)) && len(start) > typeAt+1 {
		return elf.Type(binary.LittleEndian.Uint16(start[typeAt:])) == elf.ET_REL
	}
	return bytes.HasPrefix(start, []byte(archiveMagic)) || bytes.HasPrefix(start, []byte(thinMagic))
}
