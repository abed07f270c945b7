// Package editor writes compile_commands.json. Its commands use clang's flags, so that clangd accepts them even when
// nvcc builds.
package editor

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/jsonfile"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/clang"
	"cuda_configure/go/internal/driver/compile"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/probe"
	"cuda_configure/go/internal/driver/request"
)

type entry struct {
	Directory string   `json:"directory"`
	File      string   `json:"file"`
	Arguments []string `json:"arguments"`
}

// Database collects one compile command for each file.
type Database struct {
	paths   *pathMapper
	entries map[string]entry
	// libraryFlags caches, by host compiler and target, the flags that give clangd that compiler's C++ library.
	libraryFlags map[string][]string
	// macroFlags caches the results of nvccMacros, by the flags that affect them.
	macroFlags map[string][]string
}

// NewDatabase must be called in the execution root. repository is the CUDA repository's path from there, and name keeps
// this database's files apart from those of other databases.
func NewDatabase(workspace, repository, name string) (*Database, error) {
	paths, err := newPathMapper(workspace, repository, name)
	return &Database{
		paths: paths, entries: map[string]entry{},
		libraryFlags: map[string][]string{}, macroFlags: map[string][]string{},
	}, err
}

// AddPlain adds a C or C++ source, and headers that clangd should parse with the same flags.
func (d *Database) AddPlain(compiler string, flags []argv.Option, headers []string) error {
	r := &request.Request{HostFlags: flags}
	source, isCompile := r.Source()
	if !isCompile || slices.ContainsFunc(flags, argv.Option.ChecksHeader) {
		return nil
	}
	r.Take(func(option argv.Option) bool { return option.IsInput() || option.Is("-x") })
	command := append([]string{d.paths.program(compiler)}, d.hostFlags(r)...)
	if argv.IsCOrAssembly(source) {
		d.add(source, command)
		return nil
	}
	d.add(source, slices.Concat(command, []string{"-xc++"}))
	for _, header := range headers {
		d.add(header, slices.Concat(command, []string{"-xc++-header"}))
	}
	return nil
}

// AddKernels adds a CUDA source, and headers that clangd should parse with the same flags. clangd sees the host side.
func (d *Database) AddKernels(tools *config.Toolchain, c *request.Compile, headers []string) error {
	if tools.IsMSVC() {
		return diag.New(diag.UnsupportedSystem, "cuda_compile_commands cannot translate the flags of MSVC.").
			WithFix("Write the commands on Linux.")
	}
	compile.DropDefaultStandard(c.Request)
	compile.UseWholeToolkit(tools, c)
	library, err := d.cxxLibraryFlags(tools, c)
	if err != nil {
		return err
	}
	c.Take(argv.Option.SelectsHeaders)
	command := []string{
		"clang++", "-xcuda", "--cuda-host-only", "--cuda-path=" + d.paths.stable(tools.InToolkit("")),
		"-nocudalib", "--no-cuda-version-check", "-Wno-unknown-cuda-version", "-D" + compilers.AllowLibcxx,
	}
	command = append(command, d.nvccMacros(tools, c)...)
	if c.Relocatable {
		command = append(command, "-fgpu-rdc")
	}
	c.HostFlags = slices.Concat(
		argv.SplitGcc("-isystem", tools.ToolkitDir()+"/for_clang"),
		argv.SplitGcc(library...),
		c.HostFlags,
		argv.SplitGcc(tools.IncludeFlags()...),
	)
	command = slices.Concat(command, d.hostFlags(c.Request), clang.TranslateLeniently(c.DeviceFlags))
	if !tools.UsesClang() {
		command = append(command, "-Wno-unknown-pragmas", "-Wno-cuda-compat") // Pragmas that are written for nvcc.
	}
	d.add(c.Source, command)
	for _, header := range headers {
		d.add(header, slices.Concat(command, []string{"-Wno-pragma-once-outside-header"}))
	}
	return nil
}

func (d *Database) cxxLibraryFlags(tools *config.Toolchain, c *request.Compile) ([]string, error) {
	key := tools.HostCompiler.Path
	for _, option := range c.HostFlags {
		if option.DescribesTarget() {
			key += " " + option.String()
		}
	}
	var err error
	if d.libraryFlags[key] == nil {
		host := probe.Compiler{Path: tools.HostCompiler.Path, Flags: c.HostFlags}
		d.libraryFlags[key], err = host.FlagsToFollow(tools.HostCompiler.Triple)
	}
	return d.libraryFlags[key], err
}

// hostFlags returns a request's host flags, without those that concern outputs or that clang lacks.
func (d *Database) hostFlags(r *request.Request) []string {
	flags := []string{"-Wno-unknown-warning-option"}
	for _, option := range r.HostFlags {
		isAboutOutput := option.Is("-c", "-o") || option.AsksForDependencies() || option.Begins("-frandom-seed")
		switch {
		case isAboutOutput || option.IsGccOnly() || option.ChecksLayering() || option.IsCoverage():
		case option.NamesPathToRead():
			flags = append(flags, option.Name, d.paths.stable(option.Value))
		default:
			flags = append(flags, option.Words...)
		}
	}
	return flags
}

// add keeps only a file's first command, which comes from the target nearest to those that the user listed.
func (d *Database) add(file string, command []string) {
	file = d.paths.absolute(file)
	if _, isKnown := d.entries[file]; !isKnown {
		d.entries[file] = entry{d.paths.workspace, file, slices.Concat(command, []string{"-c", file})}
	}
}

// Write writes compile_commands.json into the workspace, and returns its path and the number of commands.
func (d *Database) Write() (file string, count int, err error) {
	if err := d.paths.writeMirror(); err != nil {
		return "", 0, err
	}
	byFile := func(a, b entry) int { return strings.Compare(a.File, b.File) }
	entries := append([]entry{}, slices.SortedFunc(maps.Values(d.entries), byFile)...)
	file = filepath.Join(d.paths.workspace, "compile_commands.json")
	return file, len(entries), jsonfile.Write(file, entries)
}
