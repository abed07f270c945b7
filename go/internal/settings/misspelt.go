package settings

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
)

// otherToolsVariables are spelt much like settings, but belong to other tools or to NVIDIA's images.
// DefineForLibrary adds NAME_VERSION for each add-on.
var otherToolsVariables = []string{
	"CUDA_VERSION", "NV_CUDNN_VERSION", "NV_CUDA_VERSION", "NV_NCCL_VERSION",
	"TF_NEED_ROCM", "TF_NEED_CLANG", "TF_ROCM_CLANG", "TF_NEED_TENSORRT", "TF_NEED_NCCL",
	"TF_ROCM_VERSION", "CUDA_PATHS",
}

// misspeltNames warns of variables that were probably meant to be settings.
func misspeltNames(system host.OS, names []string) diag.List {
	known := slices.Concat(Declared(), SyclDeclared(), otherToolsVariables)
	var warnings diag.List
	for _, name := range names {
		if slices.ContainsFunc(known, func(k string) bool { return system.FoldCase(k) == system.FoldCase(name) }) {
			continue
		}
		meant := closest(strings.ToUpper(name))
		if meant != "" {
			warnings.Add(diag.New(diag.MisspeltSetting, "%s is set, but nothing reads it.", name).
				WithFix("Did you mean %s?", meant))
		}
	}
	return warnings
}

func closest(name string) string {
	const shortestCompared = 12 // A shorter name is within a few edits of too many unrelated variables.
	best, bestDistance := "", 4
	for _, variable := range Variables {
		if len(variable.Name) < shortestCompared || variable == CondaPrefix {
			continue
		}
		if "TF_"+name == variable.Name || name == "TF_"+variable.Name {
			return variable.Name
		}
		allowed := min(3, len(variable.Name)/7)
		if max(len(name), len(variable.Name))-min(len(name), len(variable.Name)) > allowed {
			continue
		}
		distance := levenshtein.ComputeDistance(name, variable.Name)
		if distance <= max(2, allowed) && distance < bestDistance {
			best, bestDistance = variable.Name, distance
		}
	}
	return best
}
