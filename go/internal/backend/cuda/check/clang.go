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

// DeviceClang is a clang, and how it has to be driven for this toolkit.
type DeviceClang struct {
	Compiler *hostcc.Compiler
	Support  capability.Support
	Flags    []string
	// LibraryProblem holds unless a build's flags choose another C++ library.
	LibraryProblem *diag.Diagnostic
}

// Clang chooses the clang that compiles device code.
func (k Checker) Clang() (DeviceClang, diag.List) {
	if k.Machine.OS == host.Windows {
		problem := diag.New(diag.ClangUnusable, "Device code is compiled only by nvcc on Windows.").
			WithFix("Build with --config=win-cuda.")
		return DeviceClang{}, diag.List{problem.OnlyFor(Clang)}
	}
	chosen, problem := k.findClang()
	if chosen == nil {
		return DeviceClang{}, diag.List{problem}
	}
	device := DeviceClang{Compiler: chosen}
	objection := k.clangObjection(chosen)
	if objection != "" {
		const format = "%s, chosen by %s, cannot compile device code with CUDA %s: %s."
		problem = diag.New(diag.ClangUnusable, format, chosen.Title(), chosen.ChosenBy, k.Toolkit.Version, objection).
			WithFix("Build with %s, or name a newer clang in %s.", bazelrc.WithNvcc, settings.ClangCompiler.Name)
		return device, diag.List{problem.OnlyFor(Clang)}
	}
	facts := k.describeClang(chosen)
	device.Support = facts.Support(k.ToolkitSupport())
	device.Flags = facts.Flags(k.Toolkit.Version)
	device.LibraryProblem = k.Prober.LibraryProblem(chosen)
	if device.LibraryProblem != nil {
		device.LibraryProblem.OnlyFor(Clang)
	}
	return device, nil
}

// findClang returns the named clang, else the first that fits, else the first that runs, else why there is none.
func (k Checker) findClang() (*hostcc.Compiler, *diag.Diagnostic) {
	value := k.Settings.Get(settings.ClangCompiler)
	if value.IsSet() {
		return k.probeNamed(value, "clang", Clang)
	}
	fits := func(c *hostcc.Compiler) bool { return k.clangObjection(c) == "" }
	fitsWholly := func(c *hostcc.Compiler) bool { return fits(c) && k.Prober.LibraryProblem(c) == nil }
	installed := k.Prober.Installed("clang", k.toolkitBin())
	found := k.search(installed, fitsWholly)
	if found.fitting == nil {
		found = k.search(installed, fits)
	}
	chosen := cmp.Or(found.fitting, found.unfit)
	if chosen != nil {
		return chosen, nil
	}
	return nil, cmp.Or(found.failure, k.noneInstalled("clang", settings.ClangCompiler)).OnlyFor(Clang)
}

func (k Checker) describeClang(clang *hostcc.Compiler) compilers.DeviceClang {
	facts := compilers.DeviceClang{Version: clang.Version, NVPTX: k.Prober.NVPTX(clang.Path)}
	for _, dir := range clang.IncludeDirs {
		if text, ok := k.Machine.ReadText(k.Machine.OS.Join(dir, compilers.WrapperHeader)); ok {
			facts.Wrapper = text
			break
		}
	}
	return facts
}

func (k Checker) clangObjection(clang *hostcc.Compiler) string {
	if clang.Kind != hostcc.Clang {
		return "it is not clang"
	}
	return k.describeClang(clang).Objection(k.Toolkit.Version)
}
