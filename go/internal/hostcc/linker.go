package hostcc

import "os"

// Linker is a linker that supports --start-lib and --end-lib, which save Bazel from making archives.
type Linker struct {
	// Name is the value of -fuse-ld.
	Name string `json:"name"`
	Path string `json:"path"`
}

// preferredLinker chooses as Bazel does: lld, or else gold, if the compiler can link with it.
func (p *Prober) preferredLinker(c *Compiler, programDirs []string) Linker {
	for _, name := range []string{"lld", "gold"} {
		found := p.findTool(c, "ld."+name, programDirs)
		if found == "" || c.isFromNamedBinutils(c.Tools["ld"]) && !c.isFromNamedBinutils(found) {
			continue
		}
		args := []string{"-fuse-ld=" + name, "-shared", "-Wl,--start-lib", "-Wl,--end-lib", "-lm", "-o", os.DevNull}
		if c.BinutilsDir != "" {
			args = append(args, "-B"+c.BinutilsDir)
		}
		if _, err := p.runner(c.Executable).Run(args...); err == nil {
			return Linker{Name: name, Path: found}
		}
	}
	return Linker{}
}
