// Package findconfig prints a configuration as TensorFlow's find_cuda_config.py does.
package findconfig

import (
	"maps"
	"path"
	"slices"
	"strings"

	"cuda_configure/go/internal/backend/cuda/configure"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/version"
)

// Libraries are the arguments that mean something. As in the script, others are ignored.
var Libraries = []string{"cuda", "cudnn", "nccl", "tensorrt"}

// FindConfig returns the sorted `key: value` lines for some of the Libraries, or why one is missing.
func FindConfig(c *configure.Configuration, libraries []string) (string, diag.List) {
	if c.Failed() {
		return "", c.Diagnostics.Errors("")
	}
	values := map[string]string{}
	var problems diag.List
	describe := func(name string, release func(version.V) version.V) bool {
		found := c.Components[name]
		if found != nil {
			values[name+"_include_dir"], values[name+"_library_dir"] = found.IncludeDir, path.Dir(found.Library)
			if release != nil {
				values[name+"_version"] = release(found.Version).String()
			}
		}
		return found != nil
	}
	threeParts := func(v version.V) version.V { return v.First(3) }
	for _, library := range libraries {
		switch library = strings.ToLower(library); library {
		case "cuda":
			describeToolkit(c, values)
			describe("cupti", nil)
			for _, name := range []string{"cublas", "cusolver", "curand", "cufft", "cusparse"} {
				describe(name, threeParts)
			}
		case "cudnn", "nccl":
			if !describe(library, func(v version.V) version.V { return v.First(1) }) {
				problems.Add(c.Diagnostics.Errors(library)...)
			}
		case "tensorrt":
			if !describe(library, threeParts) {
				problems.Add(c.Diagnostics.Errors(library)...)
			}
		}
	}
	var lines strings.Builder
	for _, key := range slices.Sorted(maps.Keys(values)) {
		lines.WriteString(key + ": " + values[key] + "\n")
	}
	return lines.String(), problems
}

func describeToolkit(c *configure.Configuration, values map[string]string) {
	runtime := c.Components["cudart"]
	values["cuda_version"], values["cuda_toolkit_path"] = c.Version.String(), c.Path
	values["cuda_include_dir"], values["cuda_library_dir"] = runtime.IncludeDir, path.Dir(runtime.Library)
	values["cuda_binary_dir"] = path.Dir(c.Nvcc.Path)
	for name, file := range c.Tools {
		if strings.HasPrefix(name, "nvvm/libdevice/") {
			values["nvvm_library_dir"] = path.Dir(file)
		}
	}
	if headers := c.Headers["nvml"]; len(headers) > 0 {
		values["nvml_header_dir"] = path.Dir(headers[0].Path)
	}
}
