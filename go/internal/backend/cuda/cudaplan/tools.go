package cudaplan

// This file has the links to the toolkit's programs, and nvcc's profiles.

import (
	"strings"

	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/repo/starlark"
)

// cudaccBin has the same programs as the virtual root's bin, beside another nvcc.profile. nvcc reads the profile in
// the directory that it was started from, and finds the rest from that directory's parent.
const cudaccBin = virtualRoot + "/bin_for_cudacc"

// cudaccProfile replaces the toolkit's own, whose paths are those of the layout it was installed in. It names no
// headers and no libraries, because Bazel passes those.
const cudaccProfile = `TOP = $(_HERE_)/..
CICC_PATH = $(TOP)/nvvm/bin
NVVMIR_LIBRARY_DIR = $(TOP)/nvvm/libdevice
PATH += $(CICC_PATH):$(_HERE_):
`

// exportedProfile returns the nvcc.profile for genrules and other build systems, where nvcc must find headers itself.
func (p *planner) exportedProfile() string {
	includes := `"-I$(TOP)/include"`
	if len(p.Headers[catalog.CCCL]) > 0 {
		// In a sandbox, the CCCL headers of cuda-include exist only under the package //cccl.
		includes += ` "-I$(TOP)/../../cccl/` + declaredRoot + `/include"`
	}
	return cudaccProfile +
		"INCLUDES += " + includes + " $(_SPACE_)\n" +
		`LIBRARIES =+ $(_SPACE_) "-L$(TOP)/lib/stubs" "-L$(TOP)/lib"` + "\n"
}

// exportedTools are the files of bin that other repositories name by label.
var exportedTools = []string{"bin2c", "fatbinary", "nvlink", "nvprune", "ptxas", "nvdisasm", "nvcc", "cuobjdump"}

// toolFiles returns the files of the virtual root that have a label even with CUDA off.
func (p *planner) toolFiles() []string {
	names := []string{"bin/crt/link.stub"}
	for _, tool := range exportedTools {
		names = append(names, "bin/"+p.OS.Exe(tool))
	}
	return names
}

// planTools links the toolkit's programs and libdevice into the virtual root.
func (p *planner) planTools() {
	switch {
	case p.hasNoToolkit():
		for _, name := range p.toolFiles() {
			p.link(virtualRoot+"/"+name, "")
		}
	case p.Nvcc == nil:
	case p.OS == host.Windows:
		// Link whole directories, because a junction needs no special right. So nvcc reads the toolkit's own profile.
		p.Links[virtualRoot+"/bin"] = p.OS.Parent(p.Nvcc.Path)
		if cicc, ok := p.Tools["nvvm/bin/cicc.exe"]; ok {
			p.Links[virtualRoot+"/nvvm"] = p.OS.Join(cicc, "../..")
		}
	default:
		for name, target := range p.Tools {
			p.link(virtualRoot+"/"+name, target)
			if inBin, ok := strings.CutPrefix(name, "bin/"); ok {
				p.link(cudaccBin+"/"+inBin, target)
			}
		}
		p.Files[virtualRoot+"/bin/nvcc.profile"] = p.exportedProfile()
		p.Files[cudaccBin+"/nvcc.profile"] = cudaccProfile
	}
}

// nvccFiles returns the toolkit's programs, and the other files that nvcc reads by default, apart from headers.
func (p *planner) nvccFiles() starlark.Files {
	var files starlark.Files
	if p.Nvcc == nil {
		return files
	}
	for _, name := range sortedKeys(p.Tools) {
		if name == "nvvm/lib64" {
			files.Globs = append(files.Globs, "cuda/"+name+"/libnvvm.*")
		} else {
			files.Labels = append(files.Labels, "cuda/"+name)
		}
	}
	if p.OS == host.Windows {
		// What the linked directories hold is not known here.
		files.Globs = append(files.Globs, "cuda/bin/nvcc.profile", "cuda/nvvm/bin/*.dll")
	} else {
		files.Labels = append(files.Labels, "cuda/bin/nvcc.profile")
	}
	for _, row := range catalog.Components {
		if found, ok := p.Components[row.Name]; ok && row.LinkedByNvcc {
			files.Labels = append(files.Labels, "cuda/lib/"+p.libraryName(row, found))
		}
	}
	return files
}

// deviceLink names the device link among the steps. The other steps are named after their compilers.
const deviceLink = "link"

// readByStep holds what each step reads of the virtual root, apart from headers.
var readByStep = map[string]string{
	compilers.Nvcc: `bin/nvcc bin/nvcc.profile bin/cudafe++ bin/cudafe bin/ptxas bin/fatbinary
		nvvm/bin/cicc nvvm/libdevice/*`,
	compilers.Clang: "bin/ptxas bin/fatbinary nvvm/libdevice/*",
	deviceLink: `bin/nvcc bin/nvcc.profile bin/nvlink bin/fatbinary bin/crt/link.stub
		nvvm/lib64/libnvvm.so nvvm/libdevice/*`,
}

// declaredFiles returns the toolkit's files that a compiler, or the device link, reads.
// It returns none unless declare_toolkit is set.
func (p *planner) declaredFiles(step string) starlark.Files {
	if !p.DeclareToolkit || p.hasNoToolkit() {
		return starlark.Files{}
	}
	globs := []string{"cuda/include/**", "fallback/**", "for_clang/**"}
	files := strings.Fields(readByStep[step])
	if step == deviceLink {
		deviceRuntime := "lib/" + p.libraryName(catalog.Named(catalog.DeviceRuntime), nil)
		globs = []string{"cuda/include/*.h", "cuda/include/crt/**", crossRoot + "/" + deviceRuntime}
		files = append(files, deviceRuntime)
	}
	for _, file := range files {
		globs = append(globs, "cuda/"+file)
	}
	return starlark.Files{Globs: globs}
}
