// Package cudacc is the program that compiles and links CUDA inside Bazel's actions. The files beside the program
// decide its role:
//   - With a cudacc.json it is the compiler of a C++ toolchain, in place of gcc (package adapter).
//   - With a NAME.launch.json it starts a GPU test or a debugger (package launch).
//   - Otherwise its first argument is a verb, as the CUDA rules pass it (package verbs).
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
		// The target of a missing CUDA library runs this, so that it fails when it is built and not when it is
		// analysed.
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
