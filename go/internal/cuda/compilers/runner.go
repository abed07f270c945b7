// Package compilers asks gcc and clang to describe themselves, and checks them against a toolkit's limits.
//
// cudaconf uses it for the machine's compilers while the repository is fetched, and cudacc for the compiler of the
// C++ toolchain during a build. Each supplies a Runner, so both ask the same questions and apply the same rules.
package compilers

import (
	"os"
	"slices"
	"strings"

	"cuda_configure/go/internal/cuda/capability"
)

// Runner runs one compiler, with any flags and variables that the caller always gives it.
type Runner struct {
	// Run returns standard output and standard error together.
	Run func(args ...string) (output string, err error)
	// Source is the file that Describe and IncludeDirs preprocess: the null device, or "-" for standard input.
	Source string
}

// Describe asks for the compiler's version, target, macros and search paths. It also returns the raw output.
func (r Runner) Describe(flags ...string) (info Info, output string, err error) {
	output, err = r.Run(append(flags, "-w", "-E", "-dM", "-v", "-x", "c++", r.Source)...)
	return ParseInfo(output), output, err
}

// IncludeDirs asks for the include search path of a language, "c" or "c++". It also returns the raw output.
func (r Runner) IncludeDirs(language string) (dirs []string, output string, err error) {
	output, err = r.Run("-w", "-E", "-v", "-x", language, r.Source)
	return ParseInfo(output).IncludeDirs, output, err
}

// listFeatures makes clang's back end list its processors and features.
var listFeatures = []string{"-Xclang", "-target-feature", "-Xclang", "+help", "-S", "-o", os.DevNull}

// DescribeHostAndGPU has clang's driver describe the host while its back end lists the GPU architectures. That saves
// one start of clang, the slowest step of configuring. The Info has no macros. ok is false if clang cannot do both.
func (r Runner) DescribeHostAndGPU() (info Info, gpuListing string, ok bool) {
	retarget := strings.Fields("-Xclang -triple -Xclang nvptx64-nvidia-cuda -Xclang -target-cpu -Xclang sm_75")
	output, err := r.Run(slices.Concat(retarget, listFeatures, []string{"-v", "-x", "c++", os.DevNull})...)
	hostPart, gpuListing, ok := strings.Cut(output, "Available CPUs")
	if info = ParseInfo(hostPart); !ok || err != nil || info.Version == nil {
		return Info{}, "", false
	}
	return info, gpuListing, true
}

// DescribeDeviceClang finds what a clang supports for device code. The listing is from DescribeHostAndGPU, or empty
// to ask for it. readText returns a file's content, and whether the file could be read.
func (r Runner) DescribeDeviceClang(info Info, gpuListing string, readText func(string) (string, bool)) DeviceClang {
	clang := DeviceClang{Kind: info.Kind, Version: info.Version}
	if info.Kind != KindClang {
		return clang
	}
	if gpuListing == "" {
		forGPU := []string{"--target=nvptx64-nvidia-cuda", "-x", "c", os.DevNull}
		gpuListing, _ = r.Run(slices.Concat(listFeatures, forGPU)...)
	}
	clang.ptxVersions = parsePTXVersions(gpuListing)
	clang.archs = capability.Mentioned(gpuListing)
	// The back end may know architectures that the driver rejects, as with the "f" ones of clang 21.
	const newestInEveryDriver = 90
	isNewer := func(arch capability.Arch) bool { return arch.Number > newestInEveryDriver }
	if i := slices.IndexFunc(clang.archs, isNewer); i >= 0 {
		clang.archs = slices.Concat(clang.archs[:i], r.acceptedArchs(clang.archs[i:]))
	}
	for _, dir := range info.IncludeDirs {
		if text, ok := readText(dir + "/" + wrapperHeader); ok {
			clang.wrapper = text
			break
		}
	}
	return clang
}

// acceptedArchs returns the architectures that clang's driver accepts. It tries all at once, and then each half.
func (r Runner) acceptedArchs(archs []capability.Arch) []capability.Arch {
	args := []string{"-###", "-c", "-x", "cuda", "-nocudainc", "-nocudalib", os.DevNull}
	for _, arch := range archs {
		args = append(args, "--cuda-gpu-arch="+arch.String())
	}
	if _, err := r.Run(args...); err == nil {
		return archs
	}
	half := len(archs) / 2
	if half == 0 {
		return nil
	}
	return slices.Concat(r.acceptedArchs(archs[:half]), r.acceptedArchs(archs[half:]))
}
