package repo

import (
	"encoding/binary"
	"errors"
	"io"
	"os"
	"syscall"
	"unicode/utf16"
)

// link needs no right to create symbolic links: a directory gets a junction, and a file, which is
// a header or an import library, is copied.
func link(target, name string) error {
	info, err := os.Stat(target)
	if err != nil {
		return err
	}
	if info.IsDir() {
		return alias(target, name)
	}
	from, err := os.Open(target)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if _, err := io.Copy(to, from); err != nil {
		to.Close()
		return err
	}
	return to.Close()
}

// alias makes a junction.
func alias(target, name string) error {
	const setReparsePoint, invalidFunction = 0x000900A4, syscall.Errno(1)
	if err := os.Mkdir(name, 0o777); err != nil {
		return err
	}
	wide, err := syscall.UTF16PtrFromString(name)
	if err != nil {
		return err
	}
	const flags = syscall.FILE_FLAG_OPEN_REPARSE_POINT | syscall.FILE_FLAG_BACKUP_SEMANTICS
	handle, err := syscall.CreateFile(wide, syscall.GENERIC_WRITE, 0, nil, syscall.OPEN_EXISTING, flags, 0)
	if err == nil {
		data := mountPoint(target)
		var returned uint32
		err = syscall.DeviceIoControl(handle, setReparsePoint, &data[0], uint32(len(data)), nil, 0, &returned, nil)
		syscall.CloseHandle(handle)
	}
	if err != nil {
		os.Remove(name)
		if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, invalidFunction) {
			return os.CopyFS(name, os.DirFS(target)) // This file system has no junctions.
		}
		return &os.LinkError{Op: "junction", Old: target, New: name, Err: err}
	}
	return nil
}

// mountPoint returns a REPARSE_DATA_BUFFER: two names, each with its offset and length in bytes.
func mountPoint(target string) []byte {
	const mountPointTag = 0xA0000003
	substitute, display := utf16.Encode([]rune(`\??\`+target)), utf16.Encode([]rune(target))
	names := append(append(append(substitute, 0), display...), 0)
	inBytes := func(text []uint16) uint16 { return uint16(2 * len(text)) }
	fields := []uint16{
		8 + inBytes(names), 0, // The length of everything after these two fields; then a reserved field.
		0, inBytes(substitute),
		inBytes(substitute) + 2, inBytes(display),
	}
	tag := binary.LittleEndian.AppendUint32(nil, mountPointTag)
	data, _ := binary.Append(tag, binary.LittleEndian, append(fields, names...))
	return data
}
