package check

import (
	"path"
	"slices"
	"strings"

	"cuda_configure/go/internal/backend/cuda/detect"
	"cuda_configure/go/internal/base/bazelrc"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/capability"
	"cuda_configure/go/internal/cuda/gpu"
	"cuda_configure/go/internal/settings"
)

// Environment checks LD_LIBRARY_PATH, that the sandbox can see the toolkit, and the directories that settings name.
func (k Checker) Environment() diag.List {
	var problems diag.List
	for _, dir := range k.Settings.Hint("LD_LIBRARY_PATH").Paths {
		if path.Base(dir) == "stubs" {
			const format = "LD_LIBRARY_PATH has %s, so programs may load the stub in place of the driver " +
				"and see no GPU."
			const fix = "Remove that entry. Linking does not need it: depend on @%s//cuda:cuda_driver."
			problems.Add(diag.New(diag.StubOnLoaderPath, format, dir).WithFix(fix, k.Settings.Repository()))
		}
	}
	if !k.Machine.IsThisMachine() {
		return problems
	}
	if k.Machine.OS == host.Linux && strings.HasPrefix(k.Toolkit.Path, "/tmp/") {
		const format = "The toolkit is in %s, and the sandbox of Bazel 7 and later hides /tmp."
		problems.Add(diag.New(diag.ToolkitInTmp, format, k.Toolkit.Path).
			WithFix("Move it, or add to .bazelrc: %s", bazelrc.Line("", "--sandbox_add_mount_pair="+k.Toolkit.Path)))
	}
	problems.Add(k.Directory(settings.Sysroot), k.Directory(settings.BinutilsPath))
	return problems
}

// Directory checks that a setting, if it is set, names a directory.
func (k Checker) Directory(variable *settings.Variable) *diag.Diagnostic {
	value := k.Settings.Get(variable)
	if value.IsSet() && !k.Machine.IsDir(value.Paths[0]) {
		return diag.New(diag.PathNotFound, "%s names %s, which is not a directory.", value.Source, value.Paths[0]).
			WithFix("Correct %s, or unset it.", value.Source)
	}
	return nil
}

// oldestDriver is the first driver series that runs each major of CUDA.
var oldestDriver = map[int]int{8: 367, 9: 384, 10: 410, 11: 450, 12: 525, 13: 580}

// QueryGPUs asks for this machine's driver and GPUs. The toolkit, which supplies __nvcc_device_query, may be nil.
func QueryGPUs(machine *host.Machine, s *settings.Settings, toolkit *detect.Toolkit) gpu.Machine {
	deviceQuery := ""
	if toolkit != nil {
		deviceQuery = toolkit.Tools["bin/"+machine.OS.Exe("__nvcc_device_query")]
	}
	return gpu.Query(machine, s.SearchPath(), deviceQuery)
}

// DriverAndGPUs checks that this machine can run what is built.
func DriverAndGPUs(hardware gpu.Machine, cuda version.V, capabilities []capability.Capability) diag.List {
	var problems diag.List
	driver := version.OrUnknown(hardware.Driver)
	needed := oldestDriver[cuda.Major()]
	if driver != nil && driver.Major() < needed {
		const format = "Driver %s cannot run programs built with CUDA %s, which needs %d or later."
		problems.Add(diag.New(diag.DriverTooOld, format, hardware.Driver, cuda, needed).
			WithFix("Upgrade the driver, or build with an older toolkit."))
	}
	builtFor := strings.Join(capability.Names(capabilities), ",")
	for _, device := range hardware.GPUs {
		canRun := func(c capability.Capability) bool { return c.RunsOn(device.Arch) }
		hasMachineCode := func(c capability.Capability) bool { return canRun(capability.Capability{Arch: c.Arch}) }
		isDriverOlder := hardware.NewestCuda != nil && slices.Compare(hardware.NewestCuda, cuda.First(2)) < 0
		switch {
		case len(capabilities) == 0 || slices.ContainsFunc(capabilities, hasMachineCode):
		case slices.ContainsFunc(capabilities, canRun) && isDriverOlder:
			const format = "%s (%s) can run only the PTX of %s, and driver %s compiles PTX up to CUDA %s, not %s."
			problems.Add(diag.New(diag.PTXTooNew, format,
				device.Name, device.Arch, builtFor, hardware.Driver, hardware.NewestCuda, cuda.First(2)).
				WithFix("Add %s to %s, or upgrade the driver.", device.Arch, settings.ComputeCapabilities.Name))
		case !slices.ContainsFunc(capabilities, canRun):
			const format = "%s (%s) cannot run code built for %s."
			problems.Add(diag.New(diag.GPUNotCovered, format, device.Name, device.Arch, builtFor).
				WithFix("Add %s to %s.", device.Arch, settings.ComputeCapabilities.Name))
		}
	}
	return problems
}
