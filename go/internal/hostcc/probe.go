package hostcc

import (
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/settings"
)

// Prober finds and describes compilers. It runs each command at most once, and is safe for concurrent use.
type Prober struct {
	host     *host.Machine
	settings *settings.Settings
	// These cache the results of runWith, programs and Probe.
	outputs          *sync.Map
	searches, probes sync.Map
	// variables holds the result of neededVariables for each compiler that failed without any.
	variables sync.Map
}

// NewProber returns a prober for a machine.
func NewProber(h *host.Machine, s *settings.Settings) *Prober {
	return &Prober{host: h, settings: s, outputs: &sync.Map{}}
}

// WithSettings returns a prober for other settings that repeats none of this prober's commands.
func (p *Prober) WithSettings(s *settings.Settings) *Prober {
	return &Prober{host: p.host, settings: s, outputs: p.outputs}
}

// Probe describes the gcc or clang at a path. The source names the setting or the search that chose the compiler.
func (p *Prober) Probe(found, source string) (*Compiler, *diag.Diagnostic) {
	probe := func() (*Compiler, *diag.Diagnostic) { return p.probe(found, source) }
	c, problem := once(&p.probes, Candidate{found, source}, probe)
	// Callers modify the result, so each gets a copy.
	if problem != nil {
		copied := *problem
		return nil, &copied
	}
	copied := *c
	return &copied, nil
}

func (p *Prober) probe(found, source string) (*Compiler, *diag.Diagnostic) {
	c := &Compiler{Path: found, Executable: p.executable(found), ChosenBy: source}
	sysroot := p.settings.Get(settings.Sysroot)
	if sysroot.IsSet() {
		c.Sysroot = sysroot.Paths[0]
	}
	info, output, err := p.describe(c.Executable)
	if err != nil && !errors.Is(err, host.ErrTimeout) {
		p.variables.Store(c.Executable, p.neededVariables(c.Executable))
		info, output, err = p.describe(c.Executable)
	}
	c.Env = byName(p.variablesOf(c.Executable))
	if err == nil && info.Version == nil {
		err = errors.New("it is neither gcc nor clang")
	}
	if err != nil {
		fix := "Repair it, or name another compiler."
		if strings.Contains(output, "cc1plus") && strings.Contains(output, "exec") {
			fix = "Install the g++ that goes with it, or name another compiler."
		}
		const format = "The compiler %s (from %s) cannot compile C++: %v."
		return nil, diag.New(diag.ProgramFailed, format, found, source, err).
			Because(host.Excerpt(output)...).WithFix("%s", fix)
	}
	c.Kind, c.Version, c.Triple = info.Kind, info.Version, info.Triple
	p.findTools(c, info.ProgramDirs)
	if !isCross(c) {
		p.readBazelVariables(c)
		c.Linker = p.preferredLinker(c, info.ProgramDirs)
		c.RuntimeDir = p.privateRuntimeDir(c, info.IncludeDirs)
	}
	p.setIncludeDirs(c, info.IncludeDirs)
	c.Identity = p.identify(c, info)
	p.host.Watch(found)
	return c, nil
}

// AppleClang describes the system's clang in a macOS tree under --root, where nothing can run, or returns nil.
func (p *Prober) AppleClang() *Compiler {
	const clang = "/usr/bin/clang"
	if !p.host.IsFile(clang) {
		return nil
	}
	c := &Compiler{
		Path: clang, Executable: clang, ChosenBy: "the standard places", Kind: compilers.KindClang,
		Triple:      "x86_64-apple-darwin",
		IncludeDirs: []string{"/usr/include", "/Applications/Xcode.app", "/Library/Developer"},
	}
	p.findTools(c, nil)
	return c
}

var compilerCaches = []string{"ccache", "sccache", "distcc", "icecc", "buildcache"}

// executable returns the path by which to run a compiler. A link to ccache or a similar tool is bypassed, because a
// sandbox cannot write its cache. A link to the compiler itself is followed. Any other link is kept, because a wrapper
// may depend on the name by which it is run.
func (p *Prober) executable(found string) string {
	for _, candidate := range append([]string{found}, p.host.Programs(path.Base(found), p.SearchDirs())...) {
		resolved := p.host.Resolve(candidate)
		switch {
		case slices.Contains(compilerCaches, path.Base(resolved)):
		case resolved == candidate || p.isCompilerItself(resolved) && !namesTarget(candidate):
			return resolved
		default:
			return candidate
		}
	}
	return found
}

func (p *Prober) isCompilerItself(program string) bool {
	info, _, _ := p.describe(program)
	return slices.Contains(info.Programs, program)
}

// namesTarget reports whether clang takes a target from its name, as from aarch64-linux-gnu-clang.
func namesTarget(program string) bool { return strings.Contains(path.Base(program), "-clang") }

// SearchDirs returns where compilers are looked for.
func (p *Prober) SearchDirs() []string {
	dirs := p.settings.SearchPath()
	if !slices.Contains(dirs, "/usr/bin") {
		dirs = append(dirs, "/usr/bin")
	}
	return dirs
}

// Binutils are the programs that a C++ toolchain needs besides the compiler.
var Binutils = []string{
	"ar", "as", "dwp", "gcov", "ld", "llvm-cov", "llvm-profdata", "nm", "objcopy", "objdump", "strip",
}

func (p *Prober) findTools(c *Compiler, programDirs []string) {
	prefix := p.settings.Get(settings.BinutilsPath)
	if prefix.IsSet() {
		c.BinutilsDir = prefix.Paths[0]
	}
	c.Tools = map[string]string{}
	for _, tool := range Binutils {
		found := p.findTool(c, tool, programDirs)
		if found != "" {
			c.Tools[tool] = found
		}
	}
}

// findTool looks in the user's binutils directory, then in the compiler's program directories, beside it, and on PATH.
func (p *Prober) findTool(c *Compiler, tool string, programDirs []string) string {
	beside := []string{path.Dir(p.host.Resolve(c.Executable)), path.Dir(c.Path)}
	named := p.settings.Get(settings.BinutilsPath).Paths
	prefixed := c.Triple + "-" + tool
	versioned := tool + "-" + strconv.Itoa(c.Version.Major())
	for _, search := range []struct {
		name string
		dirs []string
	}{
		{tool, named}, {prefixed, named}, {tool, programDirs},
		{versioned, beside}, {prefixed, beside}, {tool, beside}, {tool, p.SearchDirs()},
	} {
		found := p.host.Programs(search.name, search.dirs)
		if len(found) > 0 {
			return found[0]
		}
	}
	return ""
}
