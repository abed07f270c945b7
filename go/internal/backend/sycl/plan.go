package sycl

import (
	"maps"
	"path"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/dpcpp"
	"cuda_configure/go/internal/repo"
	"cuda_configure/go/internal/repo/cctoolchain"
	"cuda_configure/go/internal/repo/starlark"
)

var offMessage = diag.New(diag.SyclOff, "This is a SYCL build, but TF_NEED_SYCL is not 1, so no SYCL compiler was looked for.").
	WithFix("Add this line to .bazelrc:\n    build:sycl --repo_env=TF_NEED_SYCL=1").Error()

// Off plans the repository without SYCL.
func Off(system host.OS) *repo.Plan { return (&Configuration{}).plan(system, offMessage, false) }

// Plan plans the repository. After a failure it is as with SYCL off, but for the toolchain's message.
func (c *Configuration) Plan(h *host.Machine) *repo.Plan {
	if problems := c.Errors(); len(problems) > 0 {
		return (&Configuration{}).plan(h.OS, problems.String(), true)
	}
	problem := ""
	if c.HostCxx == nil {
		problem = "This configuration was made from a tree that was only inspected, so it has no host compiler."
	}
	p := c.plan(h.OS, problem, true)
	maps.Copy(p.Files, dpcpp.ProbeFiles())
	// Only SYCL's own entries: a conda prefix has everyone's.
	for _, name := range h.Find(c.IncludeDirs[0], []string{"sycl", "SYCL", "CL", "std", "ur_*", "syclcompat*"}, nil) {
		p.Links["sycl/include/"+name] = h.OS.Join(c.IncludeDirs[0], name)
	}
	p.Links["sycl/bin/"+path.Base(c.Compiler)], p.Links["sycl/lib/"+path.Base(c.Runtime)] = c.Compiler, c.Runtime
	return p
}

func (c *Configuration) plan(system host.OS, problem string, on bool) *repo.Plan {
	adapter := config.Adapter{DeviceCompiler: c.Kind, Problem: problem}
	toolchain := starlark.Dict{"problem": problem}
	var constraints, linkopts []string
	hostCxx, hostC := "", ""
	if problem == "" {
		adapter.HostCompiler = cctoolchain.ForDriver(c.HostCxx)
		adapter.Sycl = &config.Sycl{Identity: c.Identity + c.HostC.Identity, Compiler: c.Compiler, CCompiler: c.HostC.Executable, IncludeDir: c.IncludeDirs[0], Targets: c.Targets}
		combined := *c.HostCxx
		combined.IncludeDirs = slices.Concat(c.HostCxx.IncludeDirs, c.HostC.IncludeDirs, c.IncludeDirs, []string{c.Path + "/lib/clang"})
		toolchain = cctoolchain.Toolchain(system, host.CPU(), &combined, starlark.Dict{}, "")
		toolchain["sycl"] = true
		constraints, hostCxx, hostC = cctoolchain.Constraints(system, host.CPU()), c.HostCxx.Path, c.HostC.Path
		// An RPATH, unlike a RUNPATH, also serves the adapters and the OpenCL driver that the runtime opens.
		linkopts = []string{c.Runtime, "-Wl,--disable-new-dtags"}
		for _, dir := range c.LibraryDirs {
			linkopts = append(linkopts, "-Xlinker", "-rpath", "-Xlinker", dir)
		}
	}
	for i, flag := range linkopts { // Bazel expands $ in linkopts, and splits them as a shell would.
		linkopts[i] = "'" + strings.NewReplacer("$", "$$", "'", `'\''`).Replace(flag) + "'"
	}
	p := &repo.Plan{LinkedRoot: "sycl", Links: map[string]string{}, Aliases: map[string]string{}, Files: map[string]string{
		cctoolchain.AdapterFile(Scope): config.Encode(adapter),
		"sycl/LICENSE.text":            "The SYCL implementation is used where it is installed, under its own licence.\n",
	}}
	if c.Kind == "" {
		p.Files["sycl/include/sycl.hpp"], p.Files["sycl/lib/libComputeCpp.so"] = "", ""
	}
	p.Substitutions = map[string]string{
		"%{sycl_is_configured}":       starlark.Value(on),
		"%{sycl_build_is_configured}": starlark.Value(c.Kind != ""),
		"%{sycl_linkopts}":            starlark.Value(linkopts),
		"%{sycl_marker}":              dpcpp.Marker,
		"%{computecpp_toolkit_path}":  repo.Escape(c.Path),
		"%{host_cxx_compiler}":        repo.Escape(hostCxx),
		"%{host_c_compiler}":          repo.Escape(hostC),
		"%{toolchains}":               starlark.Value(starlark.Dict{Scope: toolchain}),
		"%{toolchain_constraints}":    starlark.Value(constraints),
		"%{cross_constraints}":        "[]",
		"%{exe}":                      system.Exe(""),
	}
	return p
}
