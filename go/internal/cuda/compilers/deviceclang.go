package compilers

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/capability"
)

// wrapperHeader is the header through which clang includes the toolkit's.
const wrapperHeader = "__clang_cuda_runtime_wrapper.h"

// DeviceClang holds what decides whether, and with which flags, a clang can compile device code.
type DeviceClang struct {
	Kind    Kind
	Version version.V
	// wrapper is the text of the wrapperHeader, or empty if clang lacks that header.
	wrapper string
	// archs and ptxVersions are empty without the NVPTX back end. The versions ascend, and 85 is PTX 8.5.
	archs       []capability.Arch
	ptxVersions []int
}

// Check returns why the clang cannot compile device code with a release of CUDA, or nil. The subject names the clang
// and says where it came from. The caller adds the fix.
func (c DeviceClang) Check(cuda version.V, subject string) *diag.Diagnostic {
	reason := c.whyUnusable(cuda)
	if reason == "" {
		return nil
	}
	return diag.New(diag.ClangUnusable, "%s, cannot compile device code with CUDA %s: %s.", subject, cuda, reason)
}

func (c DeviceClang) whyUnusable(cuda version.V) string {
	alwaysIncludesTextures := strings.Contains(c.wrapper, "texture_fetch_functions.h") &&
		!strings.Contains(c.wrapper, "CUDA_VERSION < 13000")
	switch {
	case c.Kind != KindClang:
		return "it is not clang"
	case c.wrapper == "":
		return "it was installed without its CUDA headers"
	case cuda.AtLeast(13) && alwaysIncludesTextures:
		return "it includes texture_fetch_functions.h, which CUDA 13 removed; clang 22 and later do not"
	case cuda.AtLeast(12) && !c.Version.AtLeast(16):
		return "it needs the texture template, which CUDA 12 removed; clang 16 and later do not"
	case len(c.archs) == 0:
		return "it was built without the NVPTX back end"
	}
	return ""
}

// Flags returns the flags that the clang needs for a release of CUDA.
func (c DeviceClang) Flags(cuda version.V) []string {
	var flags []string
	ptx := commonPTX(c.ptxVersions, cuda)
	if ptx != 0 && c.Version.AtLeast(15) {
		flags = append(flags, fmt.Sprintf("--cuda-feature=+ptx%d", ptx))
	}
	// From 13.2 the toolkit's math header expects its includer to define this.
	if cuda.AtLeast(13, 2) && !strings.Contains(c.wrapper, "_NV_RSQRT_SPECIFIER") {
		flags = append(flags, "-D_NV_RSQRT_SPECIFIER=noexcept(true)")
	}
	return flags
}

// Support returns the architectures that both the clang and the toolkit support.
func (c DeviceClang) Support(toolkit capability.Support) capability.Support {
	lacks := func(arch capability.Arch) bool { return !slices.Contains(c.archs, arch) }
	shared := slices.DeleteFunc(slices.Clone(toolkit.Known()), lacks)
	return capability.Support{CUDA: toolkit.CUDA, Clang: c.Version.First(1), Archs: shared}
}

// NeedsTrialCompile reports whether clang or CUDA is newer than the releases that Check knows.
func NeedsTrialCompile(clang, cuda version.V) bool {
	return clang.Major() > 23 || version.Compare(cuda, version.V{13, 2}) > 0
}

func parsePTXVersions(gpuListing string) []int {
	var versions []int
	// Compiled here, so that plain C++ actions do not pay for it when cudacc starts.
	for _, match := range regexp.MustCompile(`\bptx([0-9]{2,3})\b`).FindAllStringSubmatch(gpuListing, -1) {
		ptx, _ := strconv.Atoi(match[1])
		versions = append(versions, ptx)
	}
	slices.Sort(versions)
	return versions
}

// commonPTX returns the highest PTX version that clang can emit and the toolkit's ptxas can read.
func commonPTX(ofClang []int, cuda version.V) int {
	// CUDA X.Y has PTX .Y, with these exceptions.
	exceptions := map[string]int{
		"8.0": 50, "9.0": 60, "9.1": 61, "9.2": 62, "10.0": 63, "10.1": 64, "10.2": 65,
		"12.6": 85, "12.8": 87, "12.9": 88,
	}
	toolkit, ok := exceptions[cuda.String()]
	if !ok {
		toolkit = (cuda.Major()-4)*10 + cuda.Part(1)
	}
	for _, ptx := range slices.Backward(ofClang) {
		if ptx <= toolkit {
			return ptx
		}
	}
	return 0
}
