package compilers

import (
	"fmt"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/capability"
)

// WrapperHeader is the header through which clang includes the toolkit's.
const WrapperHeader = "__clang_cuda_runtime_wrapper.h"

// DeviceClang is what decides whether and how a clang compiles device code.
type DeviceClang struct {
	Version version.V
	// Wrapper is the text of its WrapperHeader, or empty.
	Wrapper string
	NVPTX   NVPTX
}

// Objection says why it cannot compile device code with a release of CUDA, or is empty.
func (c DeviceClang) Objection(cuda version.V) string {
	alwaysIncludesTextures := strings.Contains(c.Wrapper, "texture_fetch_functions.h") &&
		!strings.Contains(c.Wrapper, "CUDA_VERSION < 13000")
	switch {
	case c.Wrapper == "":
		return "it was installed without its CUDA headers"
	case cuda.AtLeast(13) && alwaysIncludesTextures:
		return "it includes texture_fetch_functions.h, which CUDA 13 removed; clang 22 and later do not"
	case cuda.AtLeast(12) && !c.Version.AtLeast(16):
		return "it needs the texture template, which CUDA 12 removed; clang 16 and later do not"
	case len(c.NVPTX.Archs) == 0:
		return "it was built without the NVPTX back end"
	}
	return ""
}

// Flags returns what it needs for a release of CUDA.
func (c DeviceClang) Flags(cuda version.V) []string {
	var flags []string
	level := commonPTX(c.NVPTX.PTX, cuda)
	if level != 0 && c.Version.AtLeast(15) {
		flags = append(flags, fmt.Sprintf("--cuda-feature=+ptx%d", level))
	}
	// From 13.2 the toolkit's math header expects its includer to define this.
	if cuda.AtLeast(13, 2) && !strings.Contains(c.Wrapper, "_NV_RSQRT_SPECIFIER") {
		flags = append(flags, "-D_NV_RSQRT_SPECIFIER=noexcept(true)")
	}
	return flags
}

// Support returns the architectures that both it and the toolkit have.
func (c DeviceClang) Support(toolkit capability.Support) capability.Support {
	lacks := func(arch capability.Arch) bool { return !slices.Contains(c.NVPTX.Archs, arch) }
	shared := slices.DeleteFunc(slices.Clone(toolkit.Known()), lacks)
	return capability.Support{CUDA: toolkit.CUDA, Clang: c.Version.First(1), Archs: shared}
}

// NeedsTrialCompile reports whether a pair is newer than the rules above, so that only compiling can tell.
func NeedsTrialCompile(clang, cuda version.V) bool {
	return clang.Major() > 23 || version.Compare(cuda, version.V{13, 2}) > 0
}

// commonPTX returns the highest PTX level that clang can emit and the toolkit's ptxas can read.
func commonPTX(clangLevels []int, cuda version.V) int {
	// A toolkit's level is its release less four majors, but for these.
	exceptions := map[string]int{
		"8.0": 50, "9.0": 60, "9.1": 61, "9.2": 62, "10.0": 63, "10.1": 64, "10.2": 65,
		"12.6": 85, "12.8": 87, "12.9": 88,
	}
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
