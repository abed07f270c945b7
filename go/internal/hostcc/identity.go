package hostcc

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/binfile"
	"cuda_configure/go/internal/cuda/compilers"
)

// identify returns a digest of a compiler, the programs that it runs and its binutils. It also watches those files.
func (p *Prober) identify(c *Compiler, info compilers.Info) string {
	programs := []string{c.Executable, c.Tools["ld"], c.Tools["as"], c.Tools["ar"], c.Linker.Path}
	for _, name := range info.Programs {
		programs = append(programs, p.programNamed(name))
	}
	for _, name := range []string{"cc1", "collect2"} { // gcc runs these for C and for links.
		programs = append(programs, p.host.Programs(name, info.ProgramDirs)...)
	}
	sum := sha256.New()
	fmt.Fprintln(sum, info.Identity)
	for _, program := range slices.DeleteFunc(programs, func(program string) bool { return program == "" }) {
		for _, file := range append(p.ownLibraries(program), program) {
			p.host.Fingerprint(sum, file)
		}
	}
	for _, header := range p.headersForCuda(info) {
		p.host.Fingerprint(sum, header)
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// headersForCuda returns clang's headers of device functions, which clang includes in every CUDA source.
func (p *Prober) headersForCuda(info compilers.Info) []string {
	var headers []string
	for _, dir := range info.IncludeDirs {
		if info.Kind != compilers.KindClang || !p.host.IsDir(path.Join(dir, "cuda_wrappers")) {
			continue
		}
		for _, name := range p.host.Find(dir, []string{"__clang_cuda_*", "cuda_wrappers"}, nil) {
			headers = append(headers, path.Join(dir, name))
		}
	}
	return headers
}

// programNamed finds a program by its path, or as a shell would. It returns "" if there is none.
func (p *Prober) programNamed(name string) string {
	if p.host.OS.IsAbs(name) && p.host.IsFile(name) {
		return name
	}
	found := p.host.Programs(name, p.SearchDirs())
	if name != "" && len(found) > 0 {
		return found[0]
	}
	return ""
}

// codeGenerators are the name prefixes of the shared libraries that hold most of the code of clang and binutils.
// The system's other libraries are left out, or no two machines would share a cache.
var codeGenerators = []string{"libLLVM", "libclang", "liblld", "libbfd", "libopcodes"}

func (p *Prober) ownLibraries(program string) []string {
	file, err := p.host.Open(program)
	if err != nil {
		return nil
	}
	defer file.Close()
	shared, _ := binfile.ReadELF(file) // A script has none.
	prefix := path.Dir(path.Dir(p.host.Resolve(program)))
	dirs := append([]string{prefix + "/lib64", prefix + "/lib"}, systemLibraryDirs()...)
	var libraries []string
	for _, needed := range shared.Needed {
		if slices.ContainsFunc(codeGenerators, func(start string) bool { return strings.HasPrefix(needed, start) }) {
			libraries = append(libraries, p.firstFile(needed, dirs))
		}
	}
	return slices.DeleteFunc(libraries, func(library string) bool { return library == "" })
}
