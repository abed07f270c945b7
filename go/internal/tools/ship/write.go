package ship

// This file writes a bundle as a directory or as a tar archive.

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"
)

// writer is a destination for a bundle's files.
type writer interface {
	addFile(dest string, mode fs.FileMode, size int64, content io.Reader) error
	addLink(dest, target string) error
	addDir(dest string) error
}

// writeTo writes the files in the order of their paths.
func (b Bundle) writeTo(w writer) error {
	for _, dest := range b.paths() {
		if err := w.addDir(path.Dir(dest)); err != nil {
			return err
		}
		if err := b[dest].writeTo(w, dest); err != nil {
			return err
		}
	}
	return nil
}

func (f *File) writeTo(w writer, dest string) error {
	if f.isEmptyDirectory {
		return w.addDir(dest)
	}
	if f.LinkTo != "" {
		return w.addLink(dest, f.LinkTo)
	}
	source, err := os.Open(f.Source)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	var content io.Reader = source
	if f.Edited != nil {
		content = bytes.NewReader(f.Edited) // It has the same size.
	}
	return w.addFile(dest, modeOf(dest, info), info.Size(), content)
}

func modeOf(dest string, source fs.FileInfo) fs.FileMode {
	if source.Mode()&0o100 != 0 || strings.HasPrefix(dest, libraryDir+"/") {
		return 0o755
	}
	return 0o644
}

// WriteDirectory copies the files into a directory.
func (b Bundle) WriteDirectory(dir string) error { return b.writeTo(directoryWriter(dir)) }

type directoryWriter string

func (w directoryWriter) addDir(dest string) error {
	return os.MkdirAll(filepath.Join(string(w), dest), 0o777)
}

func (w directoryWriter) addFile(dest string, mode fs.FileMode, _ int64, content io.Reader) error {
	file, err := os.OpenFile(filepath.Join(string(w), dest), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

func (w directoryWriter) addLink(dest, target string) error {
	return os.Symlink(target, filepath.Join(string(w), dest))
}

// WriteTar makes an archive whose bytes depend only on the files.
func (b Bundle) WriteTar(name string) error {
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	archive := tarWriter{tar.NewWriter(file), map[string]bool{".": true}}
	return errors.Join(b.writeTo(archive), archive.Close(), file.Close())
}

type tarWriter struct {
	*tar.Writer
	hasDir map[string]bool
}

var fixedTime = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// addDir writes an entry for a directory and its parents, since some container tools do not create missing ones.
func (w tarWriter) addDir(dir string) error {
	if w.hasDir[dir] {
		return nil
	}
	w.hasDir[dir] = true
	if err := w.addDir(path.Dir(dir)); err != nil {
		return err
	}
	return w.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: dir + "/", Mode: 0o755, ModTime: fixedTime})
}

func (w tarWriter) addFile(dest string, mode fs.FileMode, size int64, content io.Reader) error {
	if err := w.WriteHeader(&tar.Header{Name: dest, Mode: int64(mode), Size: size, ModTime: fixedTime}); err != nil {
		return err
	}
	_, err := io.Copy(w, content)
	return err
}

func (w tarWriter) addLink(dest, target string) error {
	header := &tar.Header{Typeflag: tar.TypeSymlink, Name: dest, Linkname: target, Mode: 0o777, ModTime: fixedTime}
	return w.WriteHeader(header)
}
