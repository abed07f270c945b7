package check

import (
	"path"
	"slices"
	"strings"

	"cuda_configure/go/internal/backend/cuda/capability"
	"cuda_configure/go/internal/backend/cuda/gpu"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/settings"
)

// Surroundings checks the paths and variables around the toolkit.
func (k Checker) Surroundings() diag.List {
	var problems diag.List
	for _, dir := range k.Settings.Hint("LD_LIBRARY_PATH").Paths {
		if path.Base(dir) == "stubs" {
			problems.Add(diag.New(diag.StubOnLoaderPath, "LD_LIBRARY_PATH has %s, so programs may load the stub in place of the driver and see no GPU.", dir).
				WithFix("Remove that entry. Linking does not need it: depend on @local_config_cuda//cuda:cuda_driver."))
		}
	}
	if !k.Machine.Live() {
		return problems
	}
	if k.Machine.OS == host.Linux && strings.HasPrefix(k.Toolkit.Path, "/tmp/") {
		problems.Add(diag.New(diag.ToolkitInTmp, "The toolkit is in %s, and the sandbox of Bazel 7 and later hides /tmp.", k.Toolkit.Path).
			WithFix("Move it, or add to .bazelrc: build --sandbox_add_mount_pair=%s", k.Toolkit.Path))
	}
	problems.Add(k.Directory(settings.Sysroot), k.Directory(settings.BinutilsPath))
	return problems
}

// Directory checks that a setting, if it is set, names one.
func (k Checker) Directory(variable *settings.Variable) *diag.Diagnostic {
	if value := k.Settings.Get(variable); value.IsSet() && !k.Machine.IsDir(value.Paths[0]) {
		return diag.New(diag.PathNotFound, "%s names %s, which is not a directory.", value.Source, value.Paths[0]).WithFix("Correct %s, or unset it.", value.Source)
	}
	return nil
}

// oldestDriver is the first driver series that runs each major of CUDA.
var oldestDriver = map[int]int{8: 367, 9: 384, 10: 410, 11: 450, 12: 525, 13: 580}

// Machine checks that this machine's driver and GPUs can run what is built.
func Machine(machine gpu.Machine, cuda version.V, capabilities []capability.Capability) diag.List {
	var problems diag.List
	if driver := version.OrUnknown(machine.Driver); driver != nil && driver.Major() < oldestDriver[cuda.Major()] {
		problems.Add(diag.New(diag.DriverTooOld, "Driver %s cannot run programs built with CUDA %s, which needs %d or later.", machine.Driver, cuda, oldestDriver[cuda.Major()]).
			WithFix("Upgrade the driver, or build with an older toolkit."))
	}
	for _, device := range machine.GPUs {
		if len(capabilities) > 0 && !slices.ContainsFunc(capabilities, func(c capability.Capability) bool { return c.RunsOn(device.Arch) }) {
			problems.Add(diag.New(diag.GPUNotCovered, "%s (%s) cannot run code built for %s.", device.Name, device.Arch, strings.Join(capability.Names(capabilities), ",")).
				WithFix("Add %s to %s.", device.Arch, settings.ComputeCapabilities.Name))
		}
	}
	return problems
}
