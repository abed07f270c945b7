// Package launch is cudacc as a program that Bazel runs or tests: it gives another program its share of the GPUs, and
// puts it under a debugging tool. cuda/private/rules/launcher.bzl has the other side.
package launch

import (
	"os"
	"path/filepath"
	"strings"

	"cuda_configure/go/internal/driver/config"
)

// suffix names the file that lies beside a link to cudacc, and makes that link a launcher.
const suffix = ".launch.json"

// Launcher is that file. Its paths are those of runfiles, from the workspace's.
type Launcher struct {
	Workspace string `json:"workspace"`
	// Verb, if set, is a command line of cudacc, to be run in the execution root.
	Verb []string `json:"verb"`
	// Program is a test's. Without it, the arguments name one, as they do under --run_under.
	Program   string `json:"program"`
	GPUs      int    `json:"gpus"`
	GPUMemory string `json:"gpu_memory"`
	Tool      Tool   `json:"tool"`

	path string
}

// Find returns the launcher that a program is, or nil.
func Find(program string) (*Launcher, error) {
	if !config.Exists(program + suffix) {
		return nil, nil
	}
	launcher := &Launcher{path: program}
	return launcher, config.Read(program+suffix, launcher)
}

// runfile looks beside the launcher. A test's runfiles, which have those of --run_under too, are the current directory.
func (l *Launcher) runfile(name string) string {
	if config.Exists(name) {
		return "./" + name
	}
	return filepath.Join(l.path+".runfiles", l.Workspace, name)
}

// ExecutionRoot returns the directory in which Bazel built it.
func (l *Launcher) ExecutionRoot() (string, error) {
	file, err := filepath.Abs(l.path + suffix)
	if err == nil {
		file, err = filepath.EvalSymlinks(file)
	}
	const outputs = string(os.PathSeparator) + "bazel-out" + string(os.PathSeparator)
	return file[:max(strings.LastIndex(file, outputs), 0)], err
}
