// Package probe asks the compiler of a C++ toolchain about itself, with that toolchain's flags and inside an action,
// and says whether it suits the toolkit.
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

// ask returns both streams. Flags come from a toolchain, so there are too few to need a response file.
func (c Compiler) ask(input string, args ...string) (string, error) {
	command := &exec.Cmd{Path: c.Path, Args: append(append([]string{c.Path}, argv.Flatten(c.Flags)...), args...)}
	var stdout, stderr strings.Builder
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(input), &stdout, &stderr
	command.Env = append(os.Environ(), "LC_ALL=C")
	err := command.Run()
	return stderr.String() + "\n" + stdout.String(), err
}

// Describe returns what a gcc or clang says when it preprocesses a header of the C++ library.
func (c Compiler) Describe() (compilers.Info, error) {
	const source = "#include <cstddef>\n"
	output, err := c.ask(source, "-w", "-E", "-dM", "-v", "-x", "c++", "-")
	said := compilers.ParseInfo(output)
	if err == nil && said.Version != nil {
		return said, nil
	}
	if err == nil {
		return said, diag.New(diag.HostCompilerRejected, "The C++ toolchain's compiler %s is neither gcc nor clang.",
			c.Path).
			WithFix("Build CUDA code with a C++ toolchain that has one of them.")
	}
	problem := c.asClang(c.Path, said.Version).CheckHeaders(said)
	if problem != nil {
		return said, problem
	}
	messages, _ := c.ask(source, "-w", "-E", "-x", "c++", "-", "-o", os.DevNull)
	return said, c.failure(err, messages)
}

func (c Compiler) asClang(title string, release version.V) compilers.LibraryClang {
	ask := func(args ...string) (string, error) { return c.ask("", args...) }
	return compilers.LibraryClang{Title: title, Version: release, Run: ask}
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

// DescribeCl does the same for cl.exe.
func (c Compiler) DescribeCl(scratchFile string) (compilers.Info, error) {
	if err := os.WriteFile(scratchFile, []byte("release _MSC_VER\n"), 0o666); err != nil {
		return compilers.Info{}, err
	}
	output, err := Compiler{Path: c.Path}.ask("", "/nologo", "/EP", "/Tp"+scratchFile)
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

// FlagsToFollow give another clang this compiler's target and C++ library.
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
	output, err := c.ask("", "-w", "-print-resource-dir")
	if err != nil {
		return "", c.failure(err, output)
	}
	return strings.TrimSpace(output), nil
}

// CxxLibraryDirs returns the include directories that only C++ has.
func (c Compiler) CxxLibraryDirs() ([]string, error) {
	dirsOf := map[string][]string{}
	for _, language := range []string{"c", "c++"} {
		output, err := c.ask("", "-w", "-E", "-v", "-x", language, "-")
		if err != nil {
			return nil, c.failure(err, output)
		}
		dirsOf[language] = compilers.ParseInfo(output).IncludeDirs
	}
	return slices.DeleteFunc(dirsOf["c++"], func(dir string) bool { return slices.Contains(dirsOf["c"], dir) }), nil
}

// IncludeDirs returns the directories that the compiler searches by itself, or none if it does not say.
func (c Compiler) IncludeDirs() []string {
	output, _ := c.ask("", "-w", "-E", "-v", "-x", "c++", "-")
	return compilers.ParseInfo(output).IncludeDirs
}
