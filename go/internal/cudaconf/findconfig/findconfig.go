// Package findconfig prints a configuration as TensorFlow's find_cuda_config.py does.
package findconfig

import (
	"maps"
	"path"
	"slices"
	"strings"

	"cuda_configure/go/internal/backend/cuda/configure"
	"cuda_configure/go/internal/backend/cuda/detect"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/cuda/catalog"
)

// toolkitArgument asks for the toolkit and its own libraries, of which any may be missing.
const toolkitArgument = "cuda"

// FindConfig returns the sorted `key: value` lines for the script's arguments, or why an add-on is missing.
// As in the script, an unknown argument is ignored.
func FindConfig(c *configure.Configuration, arguments []string) (string, diag.List) {
	if c.Failed() {
		return "", c.Diagnostics.Errors("")
	}
	values := map[string]string{}
	var problems diag.List
	for _, argument := range arguments {
		argument = strings.ToLower(argument)
		if argument == toolkitArgument {
			describeToolkit(c, values)
		}
		for _, row := range catalog.Components {
			found := c.Components[row.Name]
			switch {
			case argument == "" || argument != row.TensorFlow.ScriptArgument:
			case found != nil:
				describeLibrary(row, found, values)
			case argument != toolkitArgument:
				problems.Add(c.Diagnostics.Errors(row.Name)...)
			}
		}
	}
	var lines strings.Builder
	for _, key := range slices.Sorted(maps.Keys(values)) {
		lines.WriteString(key + ": " + values[key] + "\n")
	}
	return lines.String(), problems
}

func describeLibrary(row *catalog.Component, found *detect.Component, values map[string]string) {
	values[row.Name+"_include_dir"] = found.IncludeDir
	values[row.Name+"_library_dir"] = path.Dir(found.Library)
	if row.TensorFlow.ScriptParts > 0 {
		values[row.Name+"_version"] = found.Version.First(row.TensorFlow.ScriptParts).String()
	}
}

func describeToolkit(c *configure.Configuration, values map[string]string) {
	runtime := c.Components[catalog.Runtime]
	values["cuda_version"] = c.Version.String()
	values["cuda_toolkit_path"] = c.Path
	values["cuda_include_dir"] = runtime.IncludeDir
	values["cuda_library_dir"] = path.Dir(runtime.Library)
	values["cuda_binary_dir"] = path.Dir(c.Nvcc.Path)
	for name, file := range c.Tools {
		if strings.HasPrefix(name, "nvvm/libdevice/") {
			values["nvvm_library_dir"] = path.Dir(file)
		}
	}
	for _, row := range catalog.Components {
		headers := c.Headers[row.Name]
		if row.TensorFlow.ScriptHeaderDir && len(headers) > 0 {
			values[row.Name+"_header_dir"] = path.Dir(headers[0].Path)
		}
	}
}
