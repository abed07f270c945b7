package headers

import (
	"fmt"
	"strings"

	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/request"
)

// AddLayeringFlags applies Bazel's layering_check, if that feature is on. It adds clang's flags to the request, and
// returns the module map that they name, as text by path. Bazel's own module maps do not work here: they refuse the
// toolkit's headers, which a CUDA source may include without a dependency.
func (c Check) AddLayeringFlags(r *request.Request, repository, scratch string) (map[string]string, error) {
	if c.OwnList == "" {
		return nil, nil
	}
	source := c.Source
	var moduleMap strings.Builder
	isListed := map[string]bool{}
	for _, module := range []struct{ name, list string }{
		{source, c.OwnList}, {"direct dependencies", c.DirectList}, {"indirect dependencies", c.DeclaredList},
	} {
		headers, err := config.ReadLines(module.list)
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(&moduleMap, "module %q {\n", module.name)
		if module.list == c.OwnList {
			moduleMap.WriteString("  use \"direct dependencies\"\n")
			headers = append(headers, source)
		}
		for _, header := range headers {
			if !isListed[header] && !strings.HasPrefix(header, repository+"/") {
				isListed[header] = true
				fmt.Fprintf(&moduleMap, "  textual header %q\n", header)
			}
		}
		moduleMap.WriteString("}\n")
	}
	file := scratch + "/layers.modulemap"
	for _, flag := range []string{
		"-fmodule-name=" + source, "-fmodule-map-file=" + file, "-fmodule-map-file-home-is-cwd", "-fmodules-decluse",
		"-fno-cxx-modules",
	} {
		r.HostFlags = append(r.HostFlags, argv.SplitGcc("-Xclang", flag)...)
	}
	return map[string]string{file: moduleMap.String()}, nil
}
