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

// DeviceClang is a clang, with the architectures and flags for compiling device code with this toolkit.
type DeviceClang struct {
	Compiler *hostcc.Compiler
	Support  capability.Support
	Flags    []string
	// LibraryProblem concerns clang's default C++ library. A build's flags may choose another library.
	LibraryProblem *diag.Diagnostic
}

// Clang chooses the clang that compiles device code.
func (k Checker) Clang() (DeviceClang, diag.List) {
	if k.Machine.OS == host.Windows {
		problem := diag.New(diag.ClangUnusable, "Device code is compiled only by nvcc on Windows.").
			WithFix("Build with --config=win-cuda.")
		return DeviceClang{}, diag.List{problem.OnlyFor(compilers.Clang)}
	}
	chosen, problem := k.findClang()
	if chosen == nil {
		return DeviceClang{}, diag.List{problem}
	}
	device := DeviceClang{Compiler: chosen}
	facts := k.Prober.DescribeDeviceClang(chosen)
	if problem := facts.Check(k.Toolkit.Version, chosen.Title()+", chosen by "+chosen.ChosenBy); problem != nil {
		problem.WithFix("Build with %s, or name a newer clang in %s.", bazelrc.WithNvcc, settings.ClangCompiler.Name)
		return device, diag.List{problem.OnlyFor(compilers.Clang)}
	}
	device.Support = facts.Support(k.ToolkitSupport())
	device.Flags = facts.Flags(k.Toolkit.Version)
	device.LibraryProblem = k.Prober.LibraryProblem(chosen)
	if device.LibraryProblem != nil {
		device.LibraryProblem.OnlyFor(compilers.Clang)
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
