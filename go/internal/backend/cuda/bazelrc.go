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
		// Such builds use no --config, and have their settings in attributes. Only variables need a line.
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

// variableFlags returns a --repo_env for each variable that is set. withDetected adds the detected values.
func (e *examination) variableFlags(withDetected bool) []string {
	var flags []string
	for _, variable := range settings.Variables {
		value := e.suggestedValue(variable)
		given := e.settings.Get(variable)
		fixesMissingToolkit := variable == settings.ToolkitPath && e.Toolkit == nil
		if value != "" && (withDetected || fixesMissingToolkit || given.IsVariable()) {
			flags = append(flags, bazelrc.RepoEnv(variable.Name, value))
		}
	}
	return flags
}

// suggestedValue returns the value that .bazelrc should give a setting, or "" if the setting needs no line.
func (e *examination) suggestedValue(variable *settings.Variable) string {
	switch variable {
	case settings.ToolkitPath:
		return e.suggestedToolkitPath()
	case settings.ComputeCapabilities:
		return strings.Join(e.suggestedCapabilities(), ",")
	case settings.NeedCuda, settings.CudaHome, settings.CudaPath, settings.CondaPrefix:
		return "" // --config=cuda sets TF_NEED_CUDA, and CUDA_TOOLKIT_PATH replaces the hints.
	}
	given := e.settings.Get(variable)
	mayBeTheMistake := e.Failed() && variable != settings.KeepCcToolchain
	if !given.IsVariable() || mayBeTheMistake {
		return ""
	}
	return given.Text
}

func (e *examination) suggestedToolkitPath() string {
	given := e.settings.Get(settings.ToolkitPath)
	switch {
	case e.request.SavedFile != "" || e.request.LockFile != "":
		return "" // A saved or pinned toolkit is not chosen by a path.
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

// suggestedCapabilities returns the user's capabilities if they work, and else those of this machine's GPUs.
func (e *examination) suggestedCapabilities() []string {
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
