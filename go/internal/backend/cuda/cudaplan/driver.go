package cudaplan

import (
	"cmp"

	"cuda_configure/go/internal/backend/cuda/configure"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/repo/cctoolchain"
)

// planDriver writes cudacc's configuration, in a file for each set of actions that depends on it.
func (p *planner) planDriver() {
	ofMachine := []config.Compiler{}
	for _, name := range compilers.DeviceCompilers {
		adapter := config.Adapter{DeviceCompiler: name, Problem: p.obstacle(name)}
		if adapter.Problem == "" {
			adapter.HostCompiler = cctoolchain.ForDriver(p.hostOf(name))
			ofMachine = append(ofMachine, adapter.HostCompiler)
		}
		p.Files[cctoolchain.AdapterFile(name)] = config.Encode(adapter)
	}
	p.Files[config.MachineFile] = config.Encode(ofMachine)
	cross := config.Adapter{DeviceCompiler: compilers.Nvcc, LibraryRoot: crossRoot, Problem: p.crossObstacle()}
	if cross.Problem == "" {
		cross.HostCompiler = cctoolchain.ForDriver(p.Cross.HostCompiler)
	}
	p.Files[cctoolchain.AdapterFile(crossRoot)] = config.Encode(cross)

	tools := &config.Toolchain{}
	if !p.empty() {
		tools = DeviceTools(p.Configuration)
	}
	p.Files[config.ToolkitFile] = config.Encode(tools.Toolkit)
	p.Files[config.KernelsFile] = config.Encode(tools.Kernels)
	p.Files[config.ClangFile] = config.Encode(tools.Clang)
}

// DeviceTools returns what cudacc knows of a configuration that has not failed, whatever the C++ toolchain.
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
		tools.Clang.Problem = cmp.Or(tools.Clang.Problem, onlyInspected)
	}
	return tools
}

// nvccProblem leaves out the problems of the machine's host compiler, which a kept C++ toolchain replaces.
func nvccProblem(c *configure.Configuration) string {
	if c.Nvcc != nil && c.Nvcc.Version != nil {
		return "" // It ran.
	}
	return c.Blocking(compilers.Nvcc).String()
}

// deviceRuntime lists the libraries that nvcc's device link takes code from, whose host parts a program then needs.
func (p *planner) deviceRuntime() string {
	var labels []string
	for _, row := range catalog.Components {
		_, found := p.Components[row.Name]
		if found && row.LinkedByNvcc && row.Relocatable && p.OS == host.Linux {
			labels = append(labels, "//cuda:"+row.Name)
		}
	}
	return inline(labels)
}
