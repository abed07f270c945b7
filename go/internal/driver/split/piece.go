package split

import (
	"archive/tar"
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"slices"

	"cuda_configure/go/internal/driver/run"
)

// piece is a tar archive that one action writes for a later one. It holds only what the later action needs, so that the
// later action is rerun as seldom as possible.
type piece struct {
	Arch string `json:",omitempty"`
	// Whole asks the last action to compile the source whole.
	Whole bool `json:",omitempty"`
	// Failed names the step that failed for Arch, which the last action repeats. The piece has that step's inputs.
	Failed string `json:",omitempty"`
	// HasStub is set if the files include the stub that cicc writes for the host compiler.
	HasStub bool `json:",omitempty"`
	// Commands are still to be run, with Env.
	Commands []Command `json:",omitempty"`
	Env      []string  `json:",omitempty"`
	// Plan is in the first piece of nvcc's first action.
	Plan *Plan `json:",omitempty"`
	// Messages are shown by the last action, which drops the repeats.
	Messages []byte `json:",omitempty"`

	files map[string][]byte
}

// The values of piece.Failed.
const (
	failedCompile  = "compile"
	failedAssembly = "assembly"
)

// summaryName is the first file of a piece's archive, with the fields above as JSON.
const summaryName = "piece.json"

func (p piece) write(name string) error {
	summary, err := json.Marshal(p)
	if err != nil {
		return err
	}
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	archive := tar.NewWriter(file)
	add := func(name string, content []byte) error {
		if err := archive.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(content))}); err != nil {
			return err
		}
		_, err := archive.Write(content)
		return err
	}
	err = add(summaryName, summary)
	for _, name := range slices.Sorted(maps.Keys(p.files)) {
		err = errors.Join(err, add(name, p.files[name]))
	}
	return errors.Join(err, archive.Close(), file.Close())
}

func readPiece(name string) (piece, error) {
	p := piece{files: map[string][]byte{}}
	file, err := os.Open(name)
	if err != nil {
		return p, err
	}
	defer file.Close()
	archive := tar.NewReader(bufio.NewReader(file))
	header, err := archive.Next()
	for ; err == nil; header, err = archive.Next() {
		p.files[header.Name] = make([]byte, header.Size)
		if _, err = io.ReadFull(archive, p.files[header.Name]); err != nil {
			break
		}
	}
	if errors.Is(err, io.EOF) {
		err = json.Unmarshal(p.files[summaryName], &p)
	}
	if err != nil {
		return p, fmt.Errorf("%s is damaged; run `bazel clean`, and check your caches: %w", name, err)
	}
	delete(p.files, summaryName)
	return p, nil
}

func readPieces(names []string) (pieces []piece, err error) {
	pieces = make([]piece, len(names))
	for i, name := range names {
		if pieces[i], err = readPiece(name); err != nil {
			return nil, err
		}
	}
	return pieces, nil
}

// unpack writes each file to the path that placeOf gives it, unless that path is "".
func (p piece) unpack(placeOf func(name string) string) error {
	for name, content := range p.files {
		if place := placeOf(name); place != "" {
			if path.Ext(name) == ".c" {
				content = bytes.ReplaceAll(content, []byte(scratchToken+name), []byte(place))
			}
			if err := os.WriteFile(place, content, 0o666); err != nil {
				return err
			}
		}
	}
	return nil
}

// readOutputs returns some files of the scratch directory. The stub has its own path in line markers, which is replaced
// by a token here, and by its next path in unpack.
func (r *runner) readOutputs(accept func(name string) bool) (map[string][]byte, error) {
	files, err := run.ReadFiles(r.scratch, accept)
	for name, content := range files {
		if path.Ext(name) == ".c" {
			files[name] = bytes.ReplaceAll(content, []byte(r.scratch+"/"+name), []byte(scratchToken+name))
		}
	}
	return files, err
}

func isDependencyFile(name string) bool { return path.Ext(name) == ".d" }

// rewriteDependencyFiles replaces a directory in the dependency files among files. They name the headers that cudacc
// generates, and each action has those in its own scratch directory.
func rewriteDependencyFiles(files map[string][]byte, from, to string) {
	for name, content := range files {
		if isDependencyFile(name) {
			files[name] = bytes.ReplaceAll(content, []byte(from), []byte(to))
		}
	}
}

// writeAll writes the piece to several outputs.
func (p piece) writeAll(names ...string) (err error) {
	for _, name := range names {
		err = errors.Join(err, p.write(name))
	}
	return err
}
