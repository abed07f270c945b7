// Package probe runs the compiler of the C++ toolchain inside a build action, with that toolchain's flags.
// It applies the checks of package compilers, and answers the driver's questions about search paths.
package probe

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/run"
)

// Compiler is the compiler of a C++ toolchain, with the flags of a compile.
type Compiler struct {
	Path  string
	Flags []argv.Option
}

// runner gives the compiler some text as its standard input. A toolchain has too few flags to need a response file.
func (c Compiler) runner(input string) compilers.Runner {
	return compilers.Runner{Source: "-", Run: func(args ...string) (string, error) {
		command := &exec.Cmd{Path: c.Path, Args: slices.Concat([]string{c.Path}, argv.Flatten(c.Flags), args)}
		var stdout, stderr strings.Builder
		command.Stdin, command.Stdout, command.Stderr = strings.NewReader(input), &stdout, &stderr
		command.Env = append(os.Environ(), "LC_ALL=C")
		err := command.Run()
		return stderr.String() + "\n" + stdout.String(), err
	}}
}

// Describe asks a gcc or clang what it is. The source includes a C++ header, so the macros show the C++ library too.
func (c Compiler) Describe() (compilers.Info, error) {
	runner := c.runner("#include <cstddef>\n")
	info, _, err := runner.Describe()
	if err == nil && info.Version != nil {
		return info, nil
	}
	if err == nil {
		const format = "The C++ toolchain's compiler %s is neither gcc nor clang."
		return info, diag.New(diag.HostCompilerRejected, format, c.Path).
			WithFix("Build CUDA code with a C++ toolchain that has one of them.")
	}
	if problem := c.runner("").CheckCxxHeaders(c.Path, info); problem != nil {
		return info, problem
	}
	messages, _ := runner.Run("-w", "-E", "-x", "c++", "-", "-o", os.DevNull) // Without the noise of -v and -dM.
	return info, c.failure(err, messages)
}

func (c Compiler) failure(err error, messages string) error {
	if explanation := run.ExplainReadOnly(messages); explanation != nil {
		return fmt.Errorf("%s: %s\n%w", c.Path, strings.TrimSpace(messages), explanation)
	}
	lines := strings.FieldsFunc(messages, func(r rune) bool { return r == '\n' || r == '\r' })
	return diag.New(diag.ProgramFailed, "The C++ toolchain's compiler %s cannot compile C++: %v.", c.Path, err).
		Because(lines...).
		WithFix("Repair the toolchain, --copt or --cxxopt, so that a cc_library that includes <cstddef> builds.")
}

// DescribeCl asks cl.exe for its version. It overwrites the scratch file.
func (c Compiler) DescribeCl(scratchFile string) (compilers.Info, error) {
	if err := os.WriteFile(scratchFile, []byte("release _MSC_VER\n"), 0o666); err != nil {
		return compilers.Info{}, err
	}
	output, err := Compiler{Path: c.Path}.runner("").Run("/nologo", "/EP", "/Tp"+scratchFile)
	if err != nil {
		return compilers.Info{}, c.failure(err, output)
	}
	var number int
	_, answer, _ := strings.Cut(output, "\nrelease ")
	if _, err := fmt.Sscan(answer, &number); err != nil {
		return compilers.Info{}, c.failure(err, output)
	}
	return compilers.Info{Kind: compilers.KindMSVC, Version: version.V{number / 100, number % 100}}, nil
}

// FlagsToFollow returns the flags that give a separate clang this compiler's target and C++ library.
func (c Compiler) FlagsToFollow(triple string) ([]string, error) {
	ofTarget := Compiler{Path: c.Path}
	for _, option := range c.Flags {
		if option.DescribesTarget() {
			ofTarget.Flags = append(ofTarget.Flags, option)
		}
	}
	dirs, err := ofTarget.CxxLibraryDirs()
	flags := []string{"--target=" + triple}
	for _, dir := range dirs {
		flags = append(flags, "-stdlib++-isystem", dir)
	}
	return flags, err
}

// ResourceDir returns the directory of a clang's own headers and libraries.
func (c Compiler) ResourceDir() (string, error) {
	output, err := c.runner("").Run("-w", "-print-resource-dir")
	if err != nil {
		return "", c.failure(err, output)
	}
	return strings.TrimSpace(output), nil
}

// CxxLibraryDirs returns the include directories that only C++ has.
func (c Compiler) CxxLibraryDirs() ([]string, error) {
	dirsOf := map[string][]string{}
	for _, language := range []string{"c", "c++"} {
		dirs, output, err := c.runner("").IncludeDirs(language)
		if err != nil {
			return nil, c.failure(err, output)
		}
		dirsOf[language] = dirs
	}
	return slices.DeleteFunc(dirsOf["c++"], func(dir string) bool { return slices.Contains(dirsOf["c"], dir) }), nil
}

// IncludeDirs returns the directories of the compiler's include search path, or none if the compiler fails.
func (c Compiler) IncludeDirs() []string {
	dirs, _, _ := c.runner("").IncludeDirs("c++")
	return dirs
}
