package configure

import (
	"cuda_configure/go/internal/backend/cuda/check"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/cuda/compilers"
)

// chooseCompilers finds nvcc's host compiler and a clang on this machine.
func (c *Configuration) chooseCompilers(checker check.Checker) {
	limits := checker.ReadLimits()
	c.HostLimits = limits.HostLimits
	hostCompiler, nvccProblems := checker.HostCompiler(limits)
	nvcc := &check.DeviceCompiler{HostCompiler: hostCompiler, Support: checker.ToolkitSupport()}
	clang, clangProblems := checker.Clang()
	c.Compilers = map[string]*check.DeviceCompiler{compilers.Nvcc: nvcc, compilers.Clang: clang}
	c.reportCompiler(compilers.Nvcc, nvccProblems)
	c.reportCompiler(compilers.Clang, clangProblems)
	c.reportCompiler(compilers.Nvcc, checker.NeededVariables(nvcc.HostCompiler))
	c.reportCompiler(compilers.Clang, checker.NeededVariables(clang.HostCompiler))
	if len(c.Blocking(compilers.Nvcc)) > 0 || len(c.Blocking(compilers.Clang)) > 0 {
		checker.Machine.List("/usr/bin") // Watched, so that installing a compiler is noticed.
	}
}

// toolchainMayReplace reports whether builds may use another compiler than the one that was found on this machine.
func (c *Configuration) toolchainMayReplace(deviceCompiler string) bool {
	if deviceCompiler == compilers.Clang {
		// A named clang beats the toolchain's, and Windows supports no clang.
		return c.KeepCcToolchain && !c.Compilers[compilers.Clang].Named && c.OS != host.Windows
	}
	return c.KeepCcToolchain
}

// reportCompiler records the problems of this machine's compiler, as MachineProblems if the toolchain may replace it.
func (c *Configuration) reportCompiler(deviceCompiler string, problems diag.List) {
	if !c.toolchainMayReplace(deviceCompiler) {
		c.Diagnostics.Add(problems...)
		return
	}
	for _, problem := range problems {
		if problem.Severity != diag.Error {
			continue
		}
		if deviceCompiler == compilers.Clang {
			// A build shows this problem only if the toolchain's compiler is not clang.
			problem.Because("This machine's clang is needed because the compiler of the C++ toolchain is not clang.")
		}
		c.Compilers[deviceCompiler].MachineProblems.Add(problem)
	}
}

// chooseCapabilities resolves the request for each device compiler.
func (c *Configuration) chooseCapabilities(checker check.Checker) {
	nvcc := c.Compilers[compilers.Nvcc]
	clang := c.Compilers[compilers.Clang]
	request, source, problem := checker.RequestedCapabilities(nvcc.HostCompiler)
	c.Diagnostics.Add(problem)
	c.CapabilityRequest = request
	for _, device := range c.Compilers {
		device.Capabilities = request.Expand(device.Support.Known(), nil)
	}
	c.Capabilities = c.Compilers[c.DefaultCompiler].Capabilities
	if c.toolchainMayReplace(c.DefaultCompiler) {
		c.Capabilities = nvcc.Capabilities // Only the toolkit's limits are known yet.
	}

	// clang hands its PTX to the toolkit's ptxas, so the toolkit's limits apply to both compilers.
	beyondToolkit := nvcc.Support.Check(nvcc.Capabilities, source)
	if len(beyondToolkit) > 0 {
		c.Diagnostics.Add(beyondToolkit...)
		return
	}
	beyondClang := clang.Support.Check(clang.Capabilities, source)
	for _, problem := range beyondClang {
		problem.OnlyFor(compilers.Clang)
	}
	c.reportCompiler(compilers.Clang, beyondClang)
}
