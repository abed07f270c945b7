// Package cudacc is cudacc, which turns a request to compile or link into runs of nvcc, clang or a host compiler.
//
// Requests come in two ways. The rules of cuda:defs.bzl call a verb with typed arguments (package verbs). Our C++
// toolchain runs cudacc in place of gcc, and package adapter reads the request out of that command line.
// Under another name it starts GPU tests and debuggers (package launch).
package cudacc

import (
	"fmt"
	"os"
	"path"
	"path/filepath"

	"cuda_configure/go/internal/cudacc/adapter"
	"cuda_configure/go/internal/cudacc/verbs"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/tools/launch"
)

// Main runs one command line, and returns the exit status.
func Main(args []string) int {
	status, err := dispatch(args[0], args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "cudacc:", err)
		return 1
	}
	return status
}

func dispatch(program string, args []string) (int, error) {
	if len(args) == 2 && args[0] == argv.CudaccPrefix+"explain" {
		// The target of a missing component fails through this, so that it can still be analysed.
		fmt.Fprintln(os.Stderr, args[1])
		return 1, nil
	}
	adapterFile := path.Join(filepath.ToSlash(filepath.Dir(program)), config.AdapterFile)
	if config.Exists(adapterFile) {
		return adapter.Run(adapterFile, args)
	}
	launcher, err := launch.Find(program)
	switch {
	case err != nil:
		return 0, err
	case launcher == nil:
		return verbs.Run(args, os.Stdout)
	case len(launcher.Verb) == 0:
		return launcher.Run(args)
	}
	root, err := launcher.ExecutionRoot()
	if err == nil {
		err = os.Chdir(root)
	}
	if err != nil {
		return 0, err
	}
	return verbs.Run(append(launcher.Verb, args...), os.Stdout)
}
