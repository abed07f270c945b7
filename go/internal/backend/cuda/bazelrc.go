package cuda

import (
	"slices"
	"strings"

	"cuda_configure/go/internal/base/bazelrc"
	"cuda_configure/go/internal/cuda/capability"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/settings"
)

// bazelrc returns the lines that make builds find what the doctor found, whatever shell they start from.
func (e *examination) bazelrc() []string {
	if e.KeepCcToolchain && e.settings.AttributeIsOn(settings.NeedCuda) {
		// Such builds use no config, and their user writes settings as attributes. Only what is not one needs a line.
		return linesOf("", e.variableFlags(false))
	}
	config := bazelrc.CudaConfig(e.NameForUsers)
	if e.KeepCcToolchain {
		config = bazelrc.CudaConfigWithKeptToolchain()
	}
	return slices.Concat(config, linesOf(bazelrc.Cuda, e.variableFlags(true)), []string{bazelrc.UseClang})
}

func linesOf(config string, flags []string) []string {
	var lines []string
	for _, flag := range flags {
		line := bazelrc.Line(config, flag)
		if strings.Contains(flag, settings.Withheld) {
			line = "# Fill in the value, which may hold a login: " + line
		}
		lines = append(lines, line)
	}
	return lines
}

// variableFlags returns a --repo_env for each variable that matters, and on request for what was only detected.
func (e *examination) variableFlags(withDetected bool) []string {
	var flags []string
	for _, variable := range settings.Variables {
		value := e.valueToPin(variable)
		given := e.settings.Get(variable)
		isRemedy := variable == settings.ToolkitPath && e.Toolkit == nil
		if value != "" && (withDetected || isRemedy || given.IsVariable()) {
			flags = append(flags, bazelrc.RepoEnv(variable.Name, value))
		}
	}
	return flags
}

// valueToPin is empty for a setting that needs no line.
func (e *examination) valueToPin(variable *settings.Variable) string {
	switch variable {
	case settings.ToolkitPath:
		return e.toolkitToPin()
	case settings.ComputeCapabilities:
		return strings.Join(e.capabilitiesToPin(), ",")
	case settings.NeedCuda, settings.CudaHome, settings.CudaPath, settings.CondaPrefix:
		return "" // The config has the first, and the toolkit's path replaces the hints.
	}
	given := e.settings.Get(variable)
	mayBeTheMistake := e.Failed() && variable != settings.KeepCcToolchain
	if !given.IsVariable() || mayBeTheMistake {
		return ""
	}
	return given.Text
}

func (e *examination) toolkitToPin() string {
	given := e.settings.Get(settings.ToolkitPath)
	switch {
	case e.request.SavedFile != "" || e.request.LockFile != "":
		return "" // No path chose it.
	case e.Toolkit == nil && len(e.otherInstalls) > 0:
		return e.otherInstalls[0].Path
	case e.Toolkit == nil:
		return ""
	case given.IsSet():
		return strings.Join(given.Paths, ",")
	case e.settings.Get(settings.CudaPaths).IsSet():
		return ""
	}
	return e.Path
}

// capabilitiesToPin returns those that the user asked for if they work, and else those of this machine's GPUs.
func (e *examination) capabilitiesToPin() []string {
	if e.Toolkit == nil {
		return nil
	}
	if e.settings.Get(settings.ComputeCapabilities).IsSet() && !e.Failed() {
		return capability.Names(e.Capabilities)
	}
	supported := e.Compilers[compilers.Nvcc].Support.Known()
	unsupported := func(arch capability.Arch) bool { return !slices.Contains(supported, arch) }
	return capability.Names(slices.DeleteFunc(e.hardware.Archs(), unsupported))
}
