package check

import (
	"cuda_configure/go/internal/backend/cuda/capability"
	"cuda_configure/go/internal/backend/cuda/fit"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/hostcc"
	"cuda_configure/go/internal/settings"
)

// DeviceClang is a clang, and how it has to be driven for this toolkit.
type DeviceClang struct {
	Compiler *hostcc.Compiler
	Support  capability.Support
	Flags    []string
}

// Clang chooses the clang that compiles device code.
func (k Checker) Clang() (DeviceClang, diag.List) {
	if k.Machine.OS == host.Windows {
		return DeviceClang{}, diag.List{diag.New(diag.ClangUnusable, "Device code is compiled only by nvcc on Windows.").WithFix("Build with --config=win-cuda.").Only(Clang)}
	}
	var chosen *hostcc.Compiler
	var problem *diag.Diagnostic
	if value := k.Settings.Get(settings.ClangCompiler); value.IsSet() {
		chosen, problem = k.named(value, "clang", Clang)
	} else {
		var unfit *hostcc.Compiler
		chosen, unfit, problem = k.firstFitting(k.Prober.Installed("clang", k.toolkitBin()), func(c *hostcc.Compiler) bool { return k.clangObjection(c) == "" })
		if chosen == nil {
			chosen = unfit
		}
		if problem == nil {
			problem = k.noneInstalled("clang", settings.ClangCompiler)
		}
		problem.Only(Clang)
	}
	if chosen == nil {
		return DeviceClang{}, diag.List{problem}
	}
	device := DeviceClang{Compiler: chosen}
	if objection := k.clangObjection(chosen); objection != "" {
		return device, diag.List{diag.New(diag.ClangUnusable, "%s, chosen by %s, cannot compile device code with CUDA %s: %s.", chosen.Title(), chosen.ChosenBy, k.Toolkit.Version, objection).
			WithFix("Build with nvcc (--config=cuda), or name a newer clang in %s.", settings.ClangCompiler.Name).Only(Clang)}
	}
	facts := k.describeClang(chosen)
	device.Support = facts.Support(k.ToolkitSupport())
	device.Flags = facts.Flags(k.Toolkit.Version)
	return device, nil
}

func (k Checker) describeClang(clang *hostcc.Compiler) fit.DeviceClang {
	facts := fit.DeviceClang{Version: clang.Version, NVPTX: k.Prober.NVPTX(clang.Path)}
	for _, dir := range clang.IncludeDirs {
		if text, ok := k.Machine.ReadText(k.Machine.OS.Join(dir, fit.WrapperHeader)); ok {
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
