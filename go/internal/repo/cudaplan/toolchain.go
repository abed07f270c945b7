package cudaplan

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"cuda_configure/go/internal/backend/cuda/configure"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/driver"
	"cuda_configure/go/internal/hostcc"
	"cuda_configure/go/internal/repo/starlark"
)

// OffMessage explains a CUDA build in a repository that was fetched without CUDA.
var OffMessage = diag.New(diag.CudaOff, "This is a CUDA build, but TF_NEED_CUDA is not 1, so no toolkit was looked for.").
	WithFix("Add this line to .bazelrc (and the same for each other config that builds CUDA):\n    build:cuda --repo_env=TF_NEED_CUDA=1").Error()

var deviceCompilers = []string{driver.Nvcc, driver.Clang}

// DriverDir is where, for one device compiler, cudacc and its configuration lie.
func DriverDir(deviceCompiler string) string { return "crosstool/" + deviceCompiler }

// cudaFeatures are the toolchain's features that users switch on, and the flags that cudacc gets for them.
var cudaFeatures = starlark.Dict{
	"cuda_device_debug": []string{"--device-debug"},
	"cuda_device_lto":   []string{"--dlink-time-opt"},
	"cuda_line_info":    []string{"--generate-line-info"},
}

func (p *planner) hostOf(deviceCompiler string) *hostcc.Compiler {
	if device := p.Compilers[deviceCompiler]; device != nil {
		return device.HostCompiler
	}
	return nil
}

// obstacle is why a build with one device compiler cannot work.
func (p *planner) obstacle(deviceCompiler string) string {
	switch problems := p.Blocking(deviceCompiler); {
	case p.off:
		return OffMessage
	case p.failure != "":
		return p.failure
	case len(problems) > 0:
		return problems.String()
	case p.hostOf(deviceCompiler) == nil:
		return diag.New(diag.CompilerNotFound, "This configuration was made from a tree that was only inspected, so it has no host compiler.").
			WithFix("Make it on the machine that builds, without --root.").Error()
	}
	return ""
}

func (p *planner) planDriver() {
	for _, name := range deviceCompilers {
		config := driver.Config{Device: name, Problem: p.obstacle(name)}
		if config.Problem == "" {
			config = DriverConfig(p.Configuration, name)
		}
		p.Files[DriverDir(name)+"/"+driver.ConfigFile] = DriverFile(config)
	}
	config := driver.Config{Device: driver.Nvcc, Problem: p.crossObstacle()}
	if config.Problem == "" {
		config = DriverConfig(p.Configuration, driver.Nvcc)
		config.Host, config.LibraryRoot = DriverHost(p.Cross.HostCompiler), crossRoot
	}
	p.Files[DriverDir(crossRoot)+"/"+driver.ConfigFile] = DriverFile(config)
}

// crossObstacle is why a build for Arm cannot work.
func (p *planner) crossObstacle() string {
	switch {
	case p.Cross == nil || p.hostOf(driver.Nvcc) == nil:
		return cmp.Or(p.obstacle(driver.Nvcc), "No toolchain for Arm is configured. Set CUDA_CROSS_TARGET.")
	case p.Cross.HostCompiler == nil || len(p.Cross.Diagnostics.Errors(driver.Nvcc)) > 0:
		return cmp.Or(p.Cross.Diagnostics.Errors(driver.Nvcc).String(), "There is no compiler for Arm.")
	}
	return ""
}

// DriverConfig tells cudacc about a device compiler that is usable.
func DriverConfig(c *configure.Configuration, deviceCompiler string) driver.Config {
	device := c.Compilers[deviceCompiler]
	return driver.Config{
		Device: deviceCompiler, Host: DriverHost(device.HostCompiler), ToolkitIdentity: c.ToolkitIdentity,
		Support: device.Support, Capabilities: device.Capabilities, Flags: device.Flags,
		NvccOptions: c.Nvcc.Options, AllowUnsupported: c.AllowUnsupported,
	}
}

// DriverFile returns the text of cudacc's configuration.
func DriverFile(config driver.Config) string {
	text, _ := json.MarshalIndent(config, "", "  ")
	return string(text) + "\n"
}

// DriverHost is what cudacc needs to know of a host compiler.
func DriverHost(c *hostcc.Compiler) driver.Host {
	h := driver.Host{Path: c.Executable, Kind: string(c.Kind), Version: c.Version, Identity: c.Identity}
	if strings.Contains(c.Triple, "linux") {
		// As Bazel's own toolchain does: a library that only registers kernels must stay linked.
		h.LinkFlags = []string{"-Wl,--no-as-needed"}
	}
	for _, tool := range []string{"as", "ld"} {
		if file := c.Tools[tool]; file != "" && !slices.Contains(h.ToolDirs, path.Dir(file)) {
			h.ToolDirs = append(h.ToolDirs, path.Dir(file))
		}
	}
	return h
}

// Toolchain describes one C++ toolchain to crosstool/config.bzl. The compiler may be nil if there is a problem.
func Toolchain(system host.OS, cpu string, c *hostcc.Compiler, features starlark.Dict, problem string) starlark.Dict {
	if problem != "" {
		return starlark.Dict{"problem": problem}
	}
	tools, env := starlark.Dict{}, starlark.Dict{}
	for name, file := range c.Tools {
		tools[name] = file
	}
	for name, value := range c.Env {
		env[name] = value
	}
	return starlark.Dict{
		"os": string(system), "cpu": cpu, "kind": string(c.Kind), "triple": c.Triple, "include_dirs": c.IncludeDirs, "tools": tools,
		"sysroot": c.Sysroot, "binutils_dir": c.BinutilsDir, "env": env, "features": features, "problem": "",
	}
}

func (p *planner) toolchains() string {
	all := starlark.Dict{}
	for _, name := range deviceCompilers {
		all[name] = Toolchain(p.OS, p.CPU, p.hostOf(name), cudaFeatures, p.obstacle(name))
	}
	var cross *hostcc.Compiler
	if p.Cross != nil {
		cross = p.Cross.HostCompiler
	}
	all[crossRoot] = Toolchain(host.Linux, "aarch64", cross, cudaFeatures, p.crossObstacle())
	return starlark.Value(all)
}

// Constraints returns the platform that a toolchain is for. One that only explains a failure is for any.
func Constraints(system host.OS, cpu string) []string {
	if cpu == "" {
		return nil
	}
	names := map[string]string{"darwin": "osx", "ppc64le": "ppc"}
	var constraints []string
	for _, constraint := range [][2]string{{"os", string(system)}, {"cpu", cpu}} {
		if name, differs := names[constraint[1]]; differs {
			constraint[1] = name
		}
		constraints = append(constraints, "@platforms//"+constraint[0]+":"+constraint[1])
	}
	return constraints
}
