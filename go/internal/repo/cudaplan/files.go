package cudaplan

import (
	"path"
	"slices"
	"strings"

	"github.com/bazelbuild/buildtools/build"

	"cuda_configure/go/internal/backend/cuda/catalog"
	"cuda_configure/go/internal/repo/starlark"
)

// exportedFiles are the files that other repositories may name by label.
func (p *planner) exportedFiles() []string {
	var files []string
	for _, tool := range p.toolFiles() {
		files = append(files, "cuda/"+tool)
	}
	for _, name := range append(sortedKeys(p.Links), sortedKeys(p.Files)...) {
		inPackage := strings.TrimPrefix(name, "cuda/")
		if hasAnyPrefix(inPackage, "cuda/lib/", "cuda/include/", "cuda/nvvm/libdevice/") && path.Ext(name) != "" {
			files = append(files, inPackage)
		}
	}
	return files
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// fileGroups stand for the genrules with which TensorFlow copies the toolkit. For a user's template
// cuda-include has every header; ours takes CCCL from its own package.
func (p *planner) fileGroups(forUsers bool) string {
	var all starlark.Files
	for _, component := range sortedKeys(p.Headers) {
		if files := p.headerFiles(component, "cuda/include"); forUsers || component != "cccl" {
			all.Add(files)
		}
	}
	if !forUsers {
		all.Labels = append(all.Labels, "//cccl:files")
	}
	var libraries, tools, libdevice []string
	for _, name := range keyedLibraries {
		if row := catalog.Named(name); !p.missing(row) && !p.deferred(row) {
			libraries = append(libraries, "cuda/lib/"+p.libraryName(row, p.Components[name]))
		}
	}
	for _, name := range sortedKeys(p.Tools) {
		if strings.HasPrefix(name, "nvvm/libdevice/") {
			libdevice = append(libdevice, "cuda/"+name)
		} else if slices.Contains(p.toolFiles()[:5], name) {
			tools = append(tools, "cuda/"+name)
		}
	}
	group := func(name string, files any) build.Expr {
		return starlark.Rule("filegroup", name, attribute("srcs", files))
	}
	rules := []build.Expr{
		group("cuda-include", all), group("cuda-lib", libraries), group("cuda-bin", tools), group("cuda-nvvm", libdevice),
		group("cuda-extras", p.headerFiles("cupti", otherHeaderDirs["cupti"][0])),
	}
	for _, component := range []string{"cublas", "cudnn", "cufft", "curand", "cusolver", "cusparse"} {
		rules = append(rules, group(component+"-include", p.headerFiles(component, otherHeaderDirs[component][0])))
	}
	if forUsers {
		// In our own template this name is the library's.
		rules = append(rules, group("nvml", p.headerFiles("nvml", otherHeaderDirs["nvml"][0])))
	}
	return starlark.Rules(rules)
}
