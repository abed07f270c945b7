package cudaplan

import (
	"path"
	"slices"
	"strings"

	"cuda_configure/go/internal/backend/cuda/catalog"
	"cuda_configure/go/internal/backend/cuda/detect"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/driver/config"
)

const (
	// virtualRoot is the one classic tree. Every other spelling is an alias of it.
	virtualRoot = "cuda/cuda"
	// declaredRoot is its name below //cuda in the targets. That one name serves three include spellings.
	declaredRoot = "third_party/gpus/cuda"
	// crossRoot, below //cuda, has the lib directory of a cross build's target.
	crossRoot = config.CrossRoot
)

// contractTools are the files of bin that other repositories name by label.
var contractTools = []string{"bin2c", "fatbinary", "nvlink", "nvprune", "ptxas", "nvdisasm", "nvcc", "cuobjdump"}

// nvccProfile replaces the toolkit's own, whose paths are those of the layout it was installed in.
const nvccProfile = `TOP = $(_HERE_)/..
CICC_PATH = $(TOP)/nvvm/bin
NVVMIR_LIBRARY_DIR = $(TOP)/nvvm/libdevice
PATH += $(CICC_PATH):$(_HERE_):
`

// stringViewForClang comes before libcu++'s own header, which all of Thrust includes.
const stringViewForClang = `// This header marks deduction guides __host__, which clang 22 and later reject.
#include <cuda/std/detail/__config>
#pragma push_macro("_CCCL_HOST")
#undef _CCCL_HOST
#define _CCCL_HOST __host__ __device__
#include_next <cuda/std/string_view>
#pragma pop_macro("_CCCL_HOST")
`

// skipAliases stops `//...` from walking the toolkit once for each alias.
const skipAliases = "DONT_FOLLOW_SYMLINKS_WHEN_TRAVERSING_THIS_DIRECTORY_VIA_A_RECURSIVE_TARGET_PATTERN"

// put links a file into the repository. One that has no path is a placeholder.
func (p *planner) put(name, target string) {
	if target == "" {
		p.Files[name] = ""
	} else {
		p.Links[name] = target
	}
}

func (p *planner) planHeaders() {
	for _, row := range catalog.Components {
		for _, entry := range p.Headers[row.Name] {
			p.put(virtualRoot+"/include/"+entry.Name, entry.Path)
			for _, dir := range row.TensorFlow.HeaderDirs {
				p.put("cuda/"+dir+"/"+entry.Name, entry.Path)
			}
		}
	}
}

func (p *planner) planRoot() {
	p.planHeaders()
	p.planLibraries(p.Components, "cuda")
	if p.Cross != nil {
		p.planLibraries(p.Cross.Components, crossRoot)
		if p.holds("cuda/" + crossRoot) {
			p.Aliases[config.ToolkitDir+"/"+crossRoot] = "cuda/" + crossRoot
		}
	}
	p.planTools()
	p.Aliases["cuda/"+declaredRoot] = virtualRoot
	p.Aliases["cccl/"+declaredRoot] = virtualRoot
	p.Aliases["cuda/lib64"] = virtualRoot + "/lib"
	for _, dir := range []string{"bin", "include", "lib", "nvvm", "extras"} {
		if p.holds(virtualRoot + "/" + dir) {
			p.Aliases["cuda/"+dir] = virtualRoot + "/" + dir
			if !p.empty() && dir != "extras" {
				p.Aliases[config.ToolkitDir+"/cuda/"+dir] = virtualRoot + "/" + dir
			}
		}
	}
	if p.empty() {
		return
	}
	p.Aliases[config.ToolkitDir+"/"+declaredRoot] = config.ToolkitDir + "/cuda"
	// clang includes this header in every CUDA source, only to correct two of its declarations.
	p.Files[config.ToolkitDir+"/fallback/curand_mtgp32_kernel.h"] = "// Stands in for cuRAND's header where cuRAND is not installed.\n"
	cccl := p.Components[catalog.CCCL]
	if cccl != nil && cccl.Version.AtLeast(3, 1) {
		p.Files[config.ToolkitDir+"/for_clang/cuda/std/string_view"] = stringViewForClang
	}
	for _, dir := range []string{
		"cuda", "cuda/third_party/gpus", "cccl/third_party/gpus",
		config.ToolkitDir + "/cuda", config.ToolkitDir + "/third_party/gpus", virtualRoot + "/include",
	} {
		p.Files[dir+"/"+skipAliases] = ""
	}
}

// holds reports whether anything is planned at or below a path.
func (p *planner) holds(dir string) bool {
	for _, planned := range []map[string]string{p.Links, p.Files} {
		for name := range planned {
			if name == dir || strings.HasPrefix(name, dir+"/") {
				return true
			}
		}
	}
	return false
}

func (p *planner) planTools() {
	switch {
	case p.empty():
		for _, name := range p.toolFiles() {
			p.put(virtualRoot+"/"+name, "")
		}
	case p.Nvcc == nil:
	case p.OS == host.Windows:
		// Whole directories, which junctions can link without any special right.
		p.Links[virtualRoot+"/bin"] = p.OS.Parent(p.Nvcc.Path)
		if cicc := p.Tools["nvvm/bin/cicc.exe"]; cicc != "" {
			p.Links[virtualRoot+"/nvvm"] = p.OS.Join(cicc, "../..")
		}
	default:
		for name, target := range p.Tools {
			p.put(virtualRoot+"/"+name, target)
		}
		p.Files[virtualRoot+"/bin/nvcc.profile"] = nvccProfile
	}
}

func (p *planner) toolFiles() []string {
	names := []string{"bin/crt/link.stub"}
	for _, tool := range contractTools {
		names = append(names, "bin/"+p.OS.Exe(tool))
	}
	return names
}

// libraryName is the file that a row's library is linked as, in lib.
func (p *planner) libraryName(row *catalog.Component, found *detect.Component) string {
	switch {
	case row.Form == catalog.Static:
		return catalog.StaticName(p.OS, row.Stem(p.OS))
	case found == nil || found.Soname == "" || row.Form == catalog.Driver || p.OS == host.Windows:
		return catalog.SharedName(p.OS, row.Stem(p.OS), "")
	}
	return found.Soname
}

// runtimeFile is where, below //cuda, a library that programs load is.
func (p *planner) runtimeFile(row *catalog.Component, root, name string) string {
	if p.OS == host.Windows {
		return "cuda/dll/" + row.Name + "/" + name
	}
	return root + "/lib/" + name
}

// planLibraries fills the lib directory of a root, which is named from //cuda.
func (p *planner) planLibraries(components map[string]*detect.Component, root string) {
	lib := "cuda/" + root + "/lib/"
	if p.empty() {
		for _, row := range catalog.WithLibraryKey {
			p.put(lib+p.libraryName(row, nil), "")
		}
	}
	for name, found := range components {
		row := catalog.Named(name)
		if found.Library == "" {
			continue
		}
		p.put(lib+p.libraryName(row, found), found.Library)
		for _, archive := range found.Archives {
			p.put(lib+path.Base(archive), archive)
		}
		switch {
		case p.OS == host.Windows:
			if found.DLL != "" {
				p.put("cuda/"+path.Dir(p.runtimeFile(row, root, found.Soname)), p.OS.Parent(found.DLL))
			}
		case row.Form == catalog.Driver:
			p.put(lib+"stubs/"+found.Soname, found.Library)
		case row.Form != catalog.Static:
			for _, plugin := range slices.Concat(found.Plugins, found.Bundled) {
				p.put(lib+plugin.Name, plugin.Path)
			}
		}
	}
}
