package cudaplan

// This file has the tree of links through which Bazel and the compilers see the toolkit.

import (
	"fmt"
	"strings"

	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/driver/config"
)

const (
	// virtualRoot is a tree of links that has the layout of NVIDIA's installer: bin, include, lib and nvvm.
	// Every other path to the toolkit in the repository is an alias of it.
	virtualRoot = "cuda/cuda"
	// declaredRoot is the alias, within //cuda, by which targets list headers. Its suffixes give all three forms of
	// #include: <cuda.h>, "cuda/include/cuda.h" and "third_party/gpus/cuda/include/cuda.h".
	declaredRoot = "third_party/gpus/cuda"
	// crossRoot, below //cuda, has the lib directory of a cross build's target.
	crossRoot = config.CrossRoot
)

// stringViewForClang is a header that wraps libcu++'s string_view, which all of Thrust includes.
const stringViewForClang = `// This header marks deduction guides __host__, which clang 22 and later reject.
#include <cuda/std/detail/__config>
#pragma push_macro("_CCCL_HOST")
#undef _CCCL_HOST
#define _CCCL_HOST __host__ __device__
#include_next <cuda/std/string_view>
#pragma pop_macro("_CCCL_HOST")
`

// fallbackHeader replaces a header of a library that is not installed, which clang includes in every CUDA source.
const fallbackHeader = "// Stands in for %[1]s's header where %[1]s is not installed.\n"

// skipAliases is the name of a marker file that stops `//...` from walking the toolkit once for each alias.
const skipAliases = "DONT_FOLLOW_SYMLINKS_WHEN_TRAVERSING_THIS_DIRECTORY_VIA_A_RECURSIVE_TARGET_PATTERN"

// link plans a link to a file of the machine, or an empty placeholder file if there is no target.
func (p *planner) link(name, target string) {
	if target == "" {
		p.Files[name] = ""
	} else {
		p.Links[name] = target
	}
}

// planHeaders links each header into the virtual root, and into the directories where TensorFlow expects it.
func (p *planner) planHeaders() {
	for _, row := range catalog.Components {
		for _, entry := range p.Headers[row.Name] {
			p.link(virtualRoot+"/include/"+entry.Name, entry.Path)
			for _, dir := range row.TensorFlow.HeaderDirs {
				p.link("cuda/"+dir+"/"+entry.Name, entry.Path)
			}
		}
	}
}

// planRoot plans the virtual root and its aliases.
func (p *planner) planRoot() {
	p.planHeaders()
	p.planLibraries(p.Components, "cuda")
	p.planLinkerNames()
	if p.Cross != nil {
		p.planLibraries(p.Cross.Components, crossRoot)
	}
	p.planTools()
	p.Aliases["cuda/"+declaredRoot] = virtualRoot
	p.Aliases["cccl/"+declaredRoot] = virtualRoot
	p.Aliases["cuda/lib64"] = virtualRoot + "/lib"
	for _, dir := range []string{"bin", "include", "lib", "nvvm", "extras"} {
		p.aliasIfExists("cuda/"+dir, virtualRoot+"/"+dir)
	}
	if p.hasNoToolkit() {
		return
	}
	p.planCompilersView()
	for _, dir := range []string{
		"cuda", "cuda/third_party/gpus", "cccl/third_party/gpus",
		config.ToolkitDir + "/cuda", config.ToolkitDir + "/third_party/gpus", virtualRoot + "/include",
	} {
		p.Files[dir+"/"+skipAliases] = ""
	}
}

// planCompilersView plans the directory in which the compilers that cudacc runs see the toolkit.
func (p *planner) planCompilersView() {
	const view = config.ToolkitDir
	for _, dir := range []string{"bin", "include", "lib", "nvvm"} {
		p.aliasIfExists(view+"/cuda/"+dir, virtualRoot+"/"+dir)
	}
	p.aliasIfExists(view+"/cuda/bin", cudaccBin) // In place of the exported bin, except on Windows.
	p.aliasIfExists(view+"/"+crossRoot, "cuda/"+crossRoot)
	p.Aliases[view+"/"+declaredRoot] = view + "/cuda"
	for _, row := range catalog.Components {
		for _, header := range row.IncludedByClang {
			p.Files[view+"/fallback/"+header] = fmt.Sprintf(fallbackHeader, row.Title)
		}
	}
	cccl := p.Components[catalog.CCCL]
	if cccl != nil && cccl.Version.AtLeast(3, 1) {
		p.Files[view+"/for_clang/cuda/std/string_view"] = stringViewForClang
	}
}

// aliasIfExists makes an alias, unless the directory would not exist.
func (p *planner) aliasIfExists(name, dir string) {
	if p.plansFilesAt(dir) {
		p.Aliases[name] = dir
	}
}

// plansFilesAt reports whether anything is planned at or below a path.
func (p *planner) plansFilesAt(dir string) bool {
	for _, planned := range []map[string]string{p.Links, p.Files} {
		for name := range planned {
			if name == dir || strings.HasPrefix(name, dir+"/") {
				return true
			}
		}
	}
	return false
}
