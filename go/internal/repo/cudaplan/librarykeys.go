package cudaplan

import (
	"fmt"
	"strings"

	"cuda_configure/go/internal/backend/cuda/catalog"
	"cuda_configure/go/internal/base/host"
)

// keyedLibraries have a %{name_lib} key.
var keyedLibraries = strings.Fields("cudart cudart_static cuda_driver cublas cublaslt cufft curand cusolver cusparse cudnn cupti nccl")

func libraryKeys() []Key {
	var keys []Key
	for _, name := range keyedLibraries {
		row := catalog.Named(name)
		doc := fmt.Sprintf("%s: its file in `lib`, unversioned if it was not found.", row.Title)
		keys = append(keys, Key{row.TargetName() + "_lib", doc, func(p *planner) string { return p.libraryName(row, p.Components[row.Name]) }})
	}
	for _, name := range strings.Fields("cudart cupti cublas cufft curand cusolver cusparse cudnn nccl tensorrt") {
		row := catalog.Named(name)
		doc := fmt.Sprintf("%s: the end of its soname, or of its DLL's name; empty if it was not found.", row.Title)
		keys = append(keys, Key{name + "_version", doc, func(p *planner) string { return p.suffix(row) }})
	}
	return keys
}

// suffix is what a program appends to a library's name in order to load it.
func (p *planner) suffix(row *catalog.Component) string {
	found := p.Components[row.Name]
	if found == nil {
		return ""
	}
	expected := row.Suffix(p.Version, found.Version)
	if p.OS != host.Windows {
		if actual := catalog.SuffixOf(found.Soname); actual != nil {
			return actual.String()
		}
		return expected.String()
	}
	// CUPTI's DLL is named by year, which no program asks for.
	if actual, ok := strings.CutPrefix(strings.ToLower(found.Soname), row.Library+"64_"); ok && row.Name != "cupti" {
		return "64_" + strings.TrimSuffix(actual, ".dll")
	}
	return p.decorate(expected)
}

// installedLibraries returns those libraries of //cuda:cuda that were found.
func (p *planner) installedLibraries() []string {
	return p.installed("cudart", "cublas", "cublaslt", "cudnn", "cufft", "curand")
}
