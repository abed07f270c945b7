package check

import (
	"regexp"
	"slices"
	"strconv"

	"cuda_configure/go/internal/backend/cuda/capability"
	"cuda_configure/go/internal/backend/cuda/gpu"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/version"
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

// Request returns the capabilities asked for, with `native` resolved, or else nvcc's default.
func (k Checker) Request(hostCompiler string) (capability.Request, string, *diag.Diagnostic) {
	value := k.Settings.Get(settings.ComputeCapabilities)
	request := value.Request
	if request.Empty() {
		return capability.Request{Listed: []capability.Capability{{Arch: k.defaultArch(hostCompiler), PTX: true}}}, "nvcc's default", nil
	}
	if request.Native {
		machine := gpu.Query(k.Machine, k.Settings.SearchPath(), k.Toolkit.Tools["bin/"+k.Machine.OS.Exe("__nvcc_device_query")])
		if len(machine.GPUs) == 0 {
			return request, value.Source, diag.New(diag.NoGPU, "%s asks for native, but no GPU is visible: %s.", value.Source, machine.Why).
				WithFix("Name the architecture of the GPU that will run the program, such as sm_90, or use all-major.")
		}
		request.Listed = capability.Request{Listed: request.Listed, Native: true}.Expand(nil, machine.Archs())
		request.Native = false
	}
	return request, value.Source, nil
}

var dryRunArch = regexp.MustCompile(`__CUDA_ARCH__=([0-9]{2,3})0`)

func (k Checker) defaultArch(hostCompiler string) capability.Arch {
	arch := capability.ReleaseDefault(k.Toolkit.Version)
	if k.newerThanTables() && k.Toolkit.Nvcc != nil && hostCompiler != "" {
		output, _ := k.Machine.Ask(k.Toolkit.Nvcc.Path, "--dryrun", "-ccbin", hostCompiler, "-c", "probe.cu")
		if match := dryRunArch.FindStringSubmatch(output); match != nil {
			arch.Number, _ = strconv.Atoi(match[1])
		}
	}
	if supported := k.ToolkitSupport().Known(); !slices.Contains(supported, arch) && len(supported) > 0 {
		return supported[0]
	}
	return arch
}
