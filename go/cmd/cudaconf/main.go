// Command cudaconf detects a CUDA toolkit, for the cuda_configure repository rule and for people.
package main

import (
	"os"
	"path/filepath"
	"runtime/debug"

	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/cudaconf"
)

// release is set by tools/release.
var release = "(built from source)"

func main() {
	// A run is short, so collect garbage only near the memory limit.
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(20 << 20)
	stdout, err := os.Stdout.Stat()
	colour := err == nil && stdout.Mode()&os.ModeCharDevice != 0 && os.Getenv("NO_COLOR") == ""
	// Bazel runs the doctor through a link, and cudacc is beside the real file.
	self, _ := os.Executable()
	self, _ = filepath.EvalSymlinks(self)
	program := cudaconf.Program{
		Release: release, Environ: os.Environ(), Stdout: os.Stdout, Stderr: os.Stderr, Terminal: colour,
		CudaccPath: filepath.Join(filepath.Dir(self), host.CurrentOS().Exe("cudacc")),
	}
	os.Exit(program.Run(os.Args[1:]))
}
