package check

import (
	"regexp"
	"slices"
	"strconv"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/capability"
	"cuda_configure/go/internal/hostcc"
	"cuda_configure/go/internal/settings"
)

// ToolkitSupport returns the architectures of the toolkit.
func (k Checker) ToolkitSupport() capability.Support {
	support := capability.Support{CUDA: k.Toolkit.Version}
	if k.Toolkit.Nvcc != nil {
		support.Archs = k.Toolkit.Nvcc.Archs
	}
	if len(support.Archs) == 0 && !k.newerThanTables() {
		support.Archs = capability.InRelease(k.Toolkit.Version)
	}
	return support
}

func (k Checker) newerThanTables() bool {
	return version.Compare(k.Toolkit.Version, capability.NewestKnownCUDA) > 0
}

// RequestedCapabilities returns the user's capabilities with `native` resolved, or else nvcc's default.
// The source names the setting for messages. The host compiler may be nil.
func (k Checker) RequestedCapabilities(
	hostCompiler *hostcc.Compiler,
) (request capability.Request, source string, problem *diag.Diagnostic) {
	value := k.Settings.Get(settings.ComputeCapabilities)
	request = value.Request
	if request.Empty() {
		usual := capability.Capability{Arch: k.defaultArch(hostCompiler), PTX: true}
		return capability.Request{Listed: []capability.Capability{usual}}, "nvcc's default", nil
	}
	if request.Native {
		hardware := QueryGPUs(k.Machine, k.Settings, k.Toolkit)
		if len(hardware.GPUs) == 0 {
			const format = "%s asks for native, but no GPU is visible: %s."
			return request, value.Source, diag.New(diag.NoGPU, format, value.Source, hardware.Why).
				WithFix("Name the architecture of the GPU that will run the program, such as sm_90, or use all-major.")
		}
		request.Listed = capability.Request{Listed: request.Listed, Native: true}.Expand(nil, hardware.Archs())
		request.Native = false
	}
	return request, value.Source, nil
}

var dryRunArch = regexp.MustCompile(`__CUDA_ARCH__=([0-9]{2,3})0`)

func (k Checker) defaultArch(hostCompiler *hostcc.Compiler) capability.Arch {
	arch := capability.ReleaseDefault(k.Toolkit.Version)
	if k.newerThanTables() && k.Toolkit.Nvcc != nil && hostCompiler != nil {
		nvcc := k.Toolkit.Nvcc.Path
		output, _ := k.Machine.Output(nvcc, "--dryrun", "-ccbin", hostCompiler.Executable, "-c", "probe.cu")
		match := dryRunArch.FindStringSubmatch(output)
		if match != nil {
			arch.Number, _ = strconv.Atoi(match[1])
		}
	}
	supported := k.ToolkitSupport().Known()
	if !slices.Contains(supported, arch) && len(supported) > 0 {
		return supported[0]
	}
	return arch
}
