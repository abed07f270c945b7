package check

import (
	"fmt"
	"slices"
	"strings"

	"cuda_configure/go/internal/backend/cuda/capability"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/hostcc"
	"cuda_configure/go/internal/settings"
)

// DeviceClang is a clang, and how it has to be driven for this toolkit.
type DeviceClang struct {
	Compiler *hostcc.Compiler
	Archs    []capability.Arch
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
	nvptx := k.Prober.NVPTX(chosen.Path)
	device.Archs = nvptx.Archs
	if level := commonPTX(nvptx.PTX, k.Toolkit.Version); level != 0 && chosen.Version.AtLeast(15) {
		device.Flags = append(device.Flags, fmt.Sprintf("--cuda-feature=+ptx%d", level))
	}
	// From 13.2 the toolkit's math header expects its includer to define this.
	if k.Toolkit.Version.AtLeast(13, 2) && !strings.Contains(k.clangWrapper(chosen), "_NV_RSQRT_SPECIFIER") {
		device.Flags = append(device.Flags, "-D_NV_RSQRT_SPECIFIER=noexcept(true)")
	}
	return device, nil
}

// clangWrapper returns the header through which clang includes the toolkit's.
func (k Checker) clangWrapper(clang *hostcc.Compiler) string {
	for _, dir := range clang.IncludeDirs {
		if text, ok := k.Machine.ReadText(k.Machine.OS.Join(dir, "__clang_cuda_runtime_wrapper.h")); ok {
			return text
		}
	}
	return ""
}

func (k Checker) clangObjection(clang *hostcc.Compiler) string {
	cuda := k.Toolkit.Version
	if clang.Kind != hostcc.Clang {
		return "it is not clang"
	}
	switch wrapper := k.clangWrapper(clang); {
	case wrapper == "":
		return "it was installed without its CUDA headers"
	case cuda.AtLeast(13) && strings.Contains(wrapper, "texture_fetch_functions.h") && !strings.Contains(wrapper, "CUDA_VERSION < 13000"):
		return "it includes texture_fetch_functions.h, which CUDA 13 removed; clang 22 and later do not"
	case cuda.AtLeast(12) && !clang.Version.AtLeast(16):
		return "it needs the texture template, which CUDA 12 removed; clang 16 and later do not"
	case len(k.Prober.NVPTX(clang.Path).Archs) == 0:
		return "it was built without the NVPTX back end"
	}
	return ""
}

// Untried reports whether a pair is newer than the rules above, so that only compiling can tell.
func Untried(clang, cuda version.V) bool {
	return clang.Major() > 23 || version.Compare(cuda, version.V{13, 2}) > 0
}

// commonPTX returns the highest PTX level that clang can emit and the toolkit's ptxas can read.
func commonPTX(clangLevels []int, cuda version.V) int {
	// A toolkit's level is its release less four majors, but for these.
	exceptions := map[string]int{"8.0": 50, "9.0": 60, "9.1": 61, "9.2": 62, "10.0": 63, "10.1": 64, "10.2": 65, "12.6": 85, "12.8": 87, "12.9": 88}
	toolkit, ok := exceptions[cuda.String()]
	if !ok {
		toolkit = (cuda.Major()-4)*10 + cuda.Part(1)
	}
	for _, level := range slices.Backward(clangLevels) {
		if level <= toolkit {
			return level
		}
	}
	return 0
}
