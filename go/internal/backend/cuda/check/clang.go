package check

import (
	"cmp"

	"cuda_configure/go/internal/base/bazelrc"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/cuda/capability"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/hostcc"
	"cuda_configure/go/internal/settings"
)

// DeviceCompiler is the configuration of nvcc, or of clang.
type DeviceCompiler struct {
	// HostCompiler compiles host code and links. It is nil if none is usable, and under --root.
	HostCompiler *hostcc.Compiler        `json:"host,omitempty"`
	Support      capability.Support      `json:"support"`
	Capabilities []capability.Capability `json:"compute_capabilities"`
	Flags        []string                `json:"flags,omitempty"`
	// LibraryProblem is why clang cannot compile CUDA, unless a build's flags choose another C++ library.
	LibraryProblem *diag.Diagnostic `json:"library_problem,omitempty"`
	// Named is set for a clang that the user chose, which then beats the clang of a kept C++ toolchain.
	Named bool `json:"named,omitempty"`
	// MachineProblems are the errors of this machine's compiler when the C++ toolchain is kept. They are not among
	// the diagnostics, because that toolchain may have a compiler that works.
	MachineProblems diag.List `json:"machine_problems,omitempty"`
}

// Clang chooses the clang that compiles device code. If no clang is usable, the result has the toolkit's Support.
func (k Checker) Clang() (*DeviceCompiler, diag.List) {
	device := &DeviceCompiler{Support: k.ToolkitSupport(), Named: k.Settings.Get(settings.ClangCompiler).IsSet()}
	if !k.Machine.IsThisMachine() {
		return device, nil
	}
	if k.Machine.OS == host.Windows {
		problem := diag.New(diag.ClangUnusable, "Device code is compiled only by nvcc on Windows.").
			WithFix("Build with --config=win-cuda.")
		return device, diag.List{problem.OnlyFor(compilers.Clang)}
	}
	chosen, problem := k.findClang()
	if chosen == nil {
		return device, diag.List{problem}
	}
	device.HostCompiler = chosen
	clang := k.Prober.DescribeDeviceClang(chosen)
	if problem := clang.Check(k.Toolkit.Version, chosen.Title()+", chosen by "+chosen.ChosenBy); problem != nil {
		problem.WithFix("Build with %s, or name a newer clang in %s.", bazelrc.WithNvcc, settings.ClangCompiler.Name)
		return device, diag.List{problem.OnlyFor(compilers.Clang)}
	}
	device.Support, device.Flags = clang.Support(device.Support), clang.Flags(k.Toolkit.Version)
	if problem := k.Prober.LibraryProblem(chosen); problem != nil {
		device.LibraryProblem = problem.OnlyFor(compilers.Clang)
	}
	return device, nil
}

// findClang returns the named clang, else the first that fits, else the first that runs, else why there is none.
func (k Checker) findClang() (*hostcc.Compiler, *diag.Diagnostic) {
	value := k.Settings.Get(settings.ClangCompiler)
	if value.IsSet() {
		return k.probeNamed(value, "clang", compilers.Clang)
	}
	fits := func(c *hostcc.Compiler) bool {
		return k.Prober.DescribeDeviceClang(c).Check(k.Toolkit.Version, "") == nil
	}
	fitsWithLibrary := func(c *hostcc.Compiler) bool { return fits(c) && k.Prober.LibraryProblem(c) == nil }
	installed := k.Prober.Installed("clang", k.toolkitBin())
	found := k.search(installed, fitsWithLibrary)
	if found.fitting == nil {
		found = k.search(installed, fits)
	}
	chosen := cmp.Or(found.fitting, found.unfit)
	if chosen != nil {
		return chosen, nil
	}
	return nil, cmp.Or(found.failure, k.noneInstalled("clang", settings.ClangCompiler)).OnlyFor(compilers.Clang)
}
