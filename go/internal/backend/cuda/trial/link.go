package trial

import (
	"path/filepath"
	"slices"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/settings"
)

// link makes a program of the compiled kernel, with the flags that crosstool/unix_link.bzl gives to links.
func (t *trial) link() (string, error) {
	compiler := t.compiler()
	libraries := filepath.Join(t.dir, config.ToolkitDir, "cuda", "lib")
	args := []string{
		"trial.o", "-o", "trial",
		filepath.Join(libraries, t.Components[catalog.Runtime].Soname), "-Xlinker", "-rpath", "-Xlinker", libraries,
	}
	if compiler.Linker.Name != "" {
		args = append(args, "-fuse-ld="+compiler.Linker.Name)
	}
	if compiler.BinutilsDir != "" {
		args = append(args, "-B"+compiler.BinutilsDir)
	}
	if compiler.RuntimeDir != "" {
		args = append(args, "-Xlinker", "-rpath", "-Xlinker", compiler.RuntimeDir)
	}
	defaults, isSet := compiler.Options[settings.LinkLibs]
	if !isSet {
		defaults = []string{"-lstdc++", "-lm"}
	}
	args = slices.Concat(args, t.sysroot(), compiler.Options[settings.LinkOptions], defaults)
	return t.run(compiler.Executable, args...)
}

// start runs the program with an empty environment, as Bazel runs a test or a tool. The program needs no GPU.
func (t *trial) start() (string, error) {
	return t.machine.Run(host.Command{Program: filepath.Join(t.dir, "trial"), Dir: t.dir, ReplaceEnv: true})
}

func (t *trial) linkAndStart() *diag.Diagnostic {
	if output, err := t.link(); err != nil {
		const fix = "Install the linker and the C++ library that go with this compiler, or name another compiler."
		return t.failure("A small program does not link", output, err, fix)
	}
	if output, err := t.start(); err != nil {
		const fix = "Use a compiler, a sysroot and a toolkit whose libraries this system can load."
		return t.failure("A small program links but does not start", output, err, fix)
	}
	return nil
}
