package sycl

import (
	"maps"
	"path"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/bazelrc"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/repo"
	"cuda_configure/go/internal/repo/cctoolchain"
	"cuda_configure/go/internal/repo/starlark"
)

var offMessage = diag.New(diag.SyclOff,
	"This is a SYCL build, but TF_NEED_SYCL is not 1, so no SYCL compiler was looked for.").
	WithFix("Add this line to .bazelrc:\n%s", bazelrc.Indent(bazelrc.FetchSycl)).Error()

// ownHeaders matches SYCL's entries of an include directory, which in a conda prefix has other packages' too.
var ownHeaders = []string{"sycl", "SYCL", "CL", "std", "ur_*", "syclcompat*"}

// Plan implements backend.Configuration.
func (c *Configuration) Plan() *repo.Plan {
	system := c.machine.OS
	if c.Failed() {
		return placeholderPlan(system, c.Errors().String(), true)
	}
	problem := ""
	if c.HostCxx == nil {
		problem = "This configuration was made from a tree that was only inspected, so it has no host compiler."
	}
	p := c.plan(system, problem, true)
	maps.Copy(p.Files, config.SyclStubHeaders())
	for _, name := range c.machine.Find(c.IncludeDirs[0], ownHeaders, nil) {
		p.Links["sycl/include/"+name] = system.Join(c.IncludeDirs[0], name)
	}
	p.Links["sycl/bin/"+path.Base(c.Compiler)] = c.Compiler
	p.Links["sycl/lib/"+path.Base(c.Runtime)] = c.Runtime
	return p
}

// placeholderPlan returns a repository with empty targets, and a toolchain that reports the problem.
func placeholderPlan(system host.OS, problem string, switchedOn bool) *repo.Plan {
	p := (&Configuration{}).plan(system, problem, switchedOn)
	p.Files["sycl/include/sycl.hpp"] = ""
	p.Files["sycl/lib/libComputeCpp.so"] = ""
	return p
}

func (c *Configuration) plan(system host.OS, problem string, switchedOn bool) *repo.Plan {
	adapter := config.Adapter{DeviceCompiler: c.Kind, Problem: problem}
	toolchain := starlark.Dict{"problem": problem}
	var constraints, linkopts []string
	var hostCxx, hostC string
	if problem == "" {
		adapter.HostCompiler = cctoolchain.ForDriver(c.HostCxx)
		adapter.Sycl = c.forDriver()
		toolchain = c.toolchain(system)
		constraints = cctoolchain.Constraints(system, host.CPU())
		linkopts = c.linkopts()
		hostCxx = c.HostCxx.Path
		hostC = c.HostC.Path
	}
	p := repo.NewPlan("sycl")
	if problem == "" {
		cctoolchain.PlanVariables(p, c.HostCxx)
	}
	p.Files[cctoolchain.AdapterFile(Scope)] = config.Encode(adapter)
	p.Files["sycl/LICENSE.text"] = "The SYCL implementation is used where it is installed, under its own licence.\n"
	p.Substitutions = map[string]string{
		"%{sycl_is_configured}":       starlark.Value(switchedOn),
		"%{sycl_build_is_configured}": starlark.Value(c.found()),
		"%{computecpp_toolkit_path}":  repo.Escape(c.Path),
		"%{host_cxx_compiler}":        repo.Escape(hostCxx),
		"%{host_c_compiler}":          repo.Escape(hostC),
		"%{exe}":                      system.Exe(""),
	}
	p.SetFacts(starlark.Struct{
		"constraints":       constraints,
		"cross_constraints": []string{},
		"linkopts":          linkopts,
		"marker_define":     config.SyclMacro,
		"toolchain":         toolchain,
	})
	return p
}

func (c *Configuration) forDriver() *config.Sycl {
	return &config.Sycl{
		Identity:   c.Identity + c.HostC.Identity,
		Compiler:   c.Compiler,
		CCompiler:  c.HostC.Executable,
		IncludeDir: c.IncludeDirs[0],
		Targets:    c.Targets,
	}
}

// toolchain describes the host compiler, with the built-in include directories of all three compilers.
func (c *Configuration) toolchain(system host.OS) starlark.Dict {
	combined := *c.HostCxx
	combined.IncludeDirs = slices.Concat(
		c.HostCxx.IncludeDirs, c.HostC.IncludeDirs, c.IncludeDirs, []string{c.Path + "/lib/clang"})
	toolchain := cctoolchain.Toolchain(system, host.CPU(), &combined, starlark.Dict{}, "")
	toolchain["sycl"] = true
	return toolchain
}

func (c *Configuration) linkopts() []string {
	// An RPATH, unlike a RUNPATH, also serves the adapters and the OpenCL driver that the runtime opens.
	flags := []string{c.Runtime, "-Wl,--disable-new-dtags"}
	for _, dir := range c.LibraryDirs {
		flags = append(flags, "-Xlinker", "-rpath", "-Xlinker", dir)
	}
	// Bazel expands $ in linkopts, and splits them as a shell would.
	escaper := strings.NewReplacer("$", "$$", "'", `'\''`)
	for i, flag := range flags {
		flags[i] = "'" + escaper.Replace(flag) + "'"
	}
	return flags
}
