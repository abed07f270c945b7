// Package cctoolchain describes the C++ toolchains that back ends offer, whose compiler and linker is cudacc.
package cctoolchain

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"cuda_configure/go/internal/base/digest"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/hostcc"
	"cuda_configure/go/internal/repo"
	"cuda_configure/go/internal/repo/starlark"
)

// AdapterFile returns the path of the configuration that lies beside one toolchain's cudacc.
func AdapterFile(toolchain string) string { return "crosstool/" + toolchain + "/" + config.AdapterFile }

// ForDriver returns the facts about a compiler that cudacc needs.
func ForDriver(c *hostcc.Compiler) config.Compiler {
	known := config.Compiler{Path: c.Executable, Kind: c.Kind, Version: c.Version, Identity: c.Identity}
	for _, file := range []string{c.Tools["as"], c.Tools["ld"], c.Linker.Path} {
		if file != "" && !slices.Contains(known.ToolDirs, path.Dir(file)) {
			known.ToolDirs = append(known.ToolDirs, path.Dir(file))
		}
	}
	if c.Kind == compilers.KindMSVC {
		return known // Bazel's C++ toolchain sets MSVC's variables itself.
	}
	known.Secrets = map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(c.Env)) {
		if hostcc.MayBeSecret(c.Env[name]) {
			known.Secrets[name] = digest.Short(c.Env[name])
		} else {
			known.Variables = append(known.Variables, name+"="+c.Env[name])
		}
	}
	return known
}

// PlanVariables has the repository rule watch the variables that some compilers need, and stores the secret values.
func PlanVariables(p *repo.Plan, needing ...*hostcc.Compiler) {
	secrets := map[string]string{}
	for _, c := range needing {
		p.WatchedVariables = append(p.WatchedVariables, slices.Sorted(maps.Keys(c.Env))...)
		for name, key := range ForDriver(c).Secrets {
			secrets[key] = c.Env[name]
		}
	}
	if len(secrets) > 0 {
		p.Files[config.SecretsFile] = config.Encode(secrets)
	}
}

// Toolchain describes one C++ toolchain to cuda/private/crosstool/config.bzl.
// The compiler may be nil if there is a problem.
func Toolchain(system host.OS, cpu string, c *hostcc.Compiler, features starlark.Dict, problem string) starlark.Dict {
	if problem != "" {
		return starlark.Dict{"problem": problem}
	}
	tools, env := starlark.Dict{}, starlark.Dict{}
	for name, file := range c.Tools {
		tools[name] = file
	}
	for name, value := range c.Env {
		if c.Kind == compilers.KindMSVC {
			env[name] = value
		}
	}
	options := starlark.Dict{}
	for variable, flags := range c.Options {
		options[variable] = flags
	}
	return starlark.Dict{
		"problem":       "",
		"os":            string(system),
		"cpu":           cpu,
		"kind":          string(c.Kind),
		"major":         c.Version.Major(),
		"triple":        c.Triple,
		"include_dirs":  c.IncludeDirs,
		"module_dirs":   c.ModuleDirs,
		"tools":         tools,
		"linker":        c.Linker.Name,
		"sysroot":       c.Sysroot,
		"binutils_dir":  c.BinutilsDir,
		"runtime_dir":   c.RuntimeDir,
		"env":           env,
		"options":       options,
		"llvm_coverage": c.LLVMCoverage,
		"features":      features,
	}
}

// Constraints returns the labels of a platform. With no cpu it returns none, so that a toolchain which only reports
// a failure matches every platform.
func Constraints(system host.OS, cpu string) []string {
	if cpu == "" {
		return nil
	}
	names := map[string]string{"darwin": "osx", "ppc64le": "ppc"}
	return []string{
		"@platforms//os:" + cmp.Or(names[string(system)], string(system)),
		"@platforms//cpu:" + cmp.Or(names[cpu], cpu),
	}
}
