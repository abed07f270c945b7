package settings

import (
	"slices"

	"cuda_configure/go/internal/base/diag"
)

// ofOurToolchain are the settings that describe our C++ toolchain.
var ofOurToolchain = []*Variable{HostCompiler, BinutilsPath, Sysroot, NvccClang, CrossCompiler}

// ofVisualC also describe our C++ toolchain, but Bazel's own toolchain reads the same variables.
var ofVisualC = []*Variable{VisualC, VisualStudio, VisualCVersion, WindowsSDKVersion}

// ignoreOurToolchain drops the settings of our C++ toolchain, which does not exist when the user's is kept.
func (s *Settings) ignoreOurToolchain() diag.List {
	if s.Get(NvccClang).On {
		delete(s.values, CudaClang) // Together they ask for nvcc as the device compiler.
	}
	var warnings diag.List
	for _, variable := range slices.Concat(ofOurToolchain, ofVisualC) {
		value := s.Get(variable)
		asksForNothing := !value.IsSet() || variable.Kind == Switch && !value.On
		if asksForNothing || value.IsVariable() && slices.Contains(ofVisualC, variable) {
			continue
		}
		const format = "%s has no effect on your C++ toolchain, which %s keeps."
		warnings.Add(diag.New(diag.IgnoredSetting, format, value.Source, s.Get(KeepCcToolchain).Source).
			WithFix("Make that choice in the C++ toolchain itself."))
		if variable != CrossCompiler { // It also asks for the libraries for Arm.
			delete(s.values, variable)
		}
	}
	return warnings
}
