package cudaplan

// This file has cudacc's configuration files.

import (
	"cmp"
	"strings"

	"cuda_configure/go/internal/backend/cuda/configure"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/repo/cctoolchain"
)

// planDriver plans cudacc's configuration. It is split into files so that a change reruns only the actions it affects.
func (p *planner) planDriver() {
	if p.CPU != "" {
		goArch := strings.NewReplacer("x86_64", "amd64", "aarch64", "arm64").Replace(p.CPU)
		p.DriverPlatform = string(p.OS) + "_" + goArch
	}
	cctoolchain.PlanVariables(p.Plan, p.GccAndClang()...)
	ofMachine := []config.Compiler{}
	for _, name := range compilers.DeviceCompilers {
		adapter := config.Adapter{DeviceCompiler: name, Problem: p.buildProblem(name)}
		if adapter.Problem == "" {
			adapter.HostCompiler = cctoolchain.ForDriver(p.hostCompilerOf(name))
			ofMachine = append(ofMachine, adapter.HostCompiler)
		}
		p.Files[cctoolchain.AdapterFile(name)] = config.Encode(adapter)
	}
	p.Files[config.MachineFile] = config.Encode(ofMachine)
	cross := config.Adapter{DeviceCompiler: compilers.Nvcc, LibraryRoot: crossRoot, Problem: p.crossBuildProblem()}
	if cross.Problem == "" {
		cross.HostCompiler = cctoolchain.ForDriver(p.Cross.HostCompiler)
	}
	p.Files[cctoolchain.AdapterFile(crossRoot)] = config.Encode(cross)

	tools := &config.Toolchain{}
	if !p.hasNoToolkit() {
		tools = DeviceTools(p.Configuration)
	}
	p.Files[config.ToolkitFile] = config.Encode(tools.Toolkit)
	p.Files[config.KernelsFile] = config.Encode(tools.Kernels)
	p.Files[config.ClangFile] = config.Encode(tools.Clang)
}

// DeviceTools returns the part of cudacc's configuration that is the same under every C++ toolchain.
// The configuration must not have failed.
func DeviceTools(c *configure.Configuration) *config.Toolchain {
	nvcc, clang := c.Compilers[compilers.Nvcc], c.Compilers[compilers.Clang]
	tools := &config.Toolchain{
		Toolkit: config.Toolkit{
			ProgramsIdentity: cmp.Or(c.ProgramsIdentity, c.ToolkitIdentity),
			CPU:              c.CPU,
			HasCross:         c.Cross != nil,
			Support:          nvcc.Support,
			HostLimits:       c.HostLimits,
			AllowUnsupported: c.AllowUnsupported,
			NvccProblem:      nvccProblem(c),
		},
		Kernels: config.Kernels{
			Identity:     c.ToolkitIdentity,
			Capabilities: nvcc.Capabilities,
			ForClang:     clang.Capabilities,
			Request:      c.CapabilityRequest,
		},
		Clang: config.Clang{
			Named:   clang.Named,
			Support: clang.Support,
			Flags:   clang.Flags,
			Problem: c.Blocking(compilers.Clang).String(),
		},
	}
	if c.Nvcc != nil {
		tools.Toolkit.NvccOptions = c.Nvcc.Options
		tools.Toolkit.NvccSyntax = c.Nvcc.Syntax
	}
	if clang.HostCompiler != nil {
		tools.Clang.Compiler = cctoolchain.ForDriver(clang.HostCompiler)
	} else {
		tools.Clang.Problem = cmp.Or(tools.Clang.Problem, noCompilerInInspectedTree)
	}
	return tools
}

// nvccProblem says why nvcc cannot run. It ignores the machine's host compiler, which a kept C++ toolchain replaces.
func nvccProblem(c *configure.Configuration) string {
	if c.Nvcc != nil && c.Nvcc.Version != nil {
		return "" // nvcc ran and printed its version.
	}
	return c.Blocking(compilers.Nvcc).String()
}

// deviceRuntime lists the libraries whose device code nvcc always links. A program must link their host code too.
func (p *planner) deviceRuntime() []string {
	var labels []string
	for _, row := range catalog.Components {
		_, found := p.Components[row.Name]
		if found && row.LinkedByNvcc && row.Relocatable && p.OS == host.Linux {
			labels = append(labels, "//cuda:"+row.Name)
		}
	}
	return labels
}
