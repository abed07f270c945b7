// Package launch runs a test or program with its share of the GPUs, and optionally under a debugging tool. A launcher
// is a link to cudacc with a .launch.json file beside it, and cuda/private/rules/launcher.bzl creates both.
package launch

import (
	"os"
	"path/filepath"
	"strings"

	"cuda_configure/go/internal/driver/config"
)

// suffix is appended to a launcher's path to name its configuration file.
const suffix = ".launch.json"

// Launcher is the content of that file. Its paths are relative to the workspace's directory in the runfiles.
type Launcher struct {
	Workspace string `json:"workspace"`
	// Verb, if set, is a cudacc command line to run in the execution root.
	Verb []string `json:"verb"`
	// Program is the test's binary. If it is empty, the command line names the program, as it does under --run_under.
	Program   string `json:"program"`
	GPUs      int    `json:"gpus"`
	GPUMemory string `json:"gpu_memory"`
	Tool      Tool   `json:"tool"`

	path string
}

// Find returns the Launcher of a program, or nil if the program is not a launcher.
func Find(program string) (*Launcher, error) {
	if !config.Exists(program + suffix) {
		return nil, nil
	}
	launcher := &Launcher{path: program}
	return launcher, config.Read(program+suffix, launcher)
}

// runfile returns a runfile's path. A test starts in its runfiles, which include those of --run_under. Otherwise they
// are beside the launcher.
func (l *Launcher) runfile(name string) string {
	if config.Exists(name) {
		return "./" + name
	}
	return filepath.Join(l.path+".runfiles", l.Workspace, name)
}

// ExecutionRoot returns the execution root in which Bazel built the launcher.
func (l *Launcher) ExecutionRoot() (string, error) {
	file, err := filepath.Abs(l.path + suffix)
	if err == nil {
		file, err = filepath.EvalSymlinks(file)
	}
	const outputs = string(os.PathSeparator) + "bazel-out" + string(os.PathSeparator)
	return file[:max(strings.LastIndex(file, outputs), 0)], err
}
