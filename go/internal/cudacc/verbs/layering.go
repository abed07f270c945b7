package verbs

import (
	"fmt"
	"strings"

	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/request"
)

// layering does Bazel's layering_check. Bazel's own module maps cannot serve, since they refuse the toolkit's headers,
// which a CUDA source sees without a dependency.
type layering struct {
	// These list the headers of the target and of its direct dependencies. They are unset if the feature is off.
	ownList, directList string
}

// check adds clang's flags for the check to a request, and returns the file that they name, with its text.
func (l layering) check(r *request.Request, audit headerAudit, repository, scratch string) (map[string]string, error) {
	if l.ownList == "" {
		return nil, nil
	}
	source := audit.source
	var moduleMap strings.Builder
	isListed := map[string]bool{}
	for _, module := range []struct{ name, list string }{
		{source, l.ownList}, {"direct dependencies", l.directList}, {"indirect dependencies", audit.declaredList},
	} {
		headers, err := readLines(module.list)
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(&moduleMap, "module %q {\n", module.name)
		if module.list == l.ownList {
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
