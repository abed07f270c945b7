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

// Prober runs each compiler once, however often and from however many goroutines it is asked.
type Prober struct {
	host     *host.Machine
	settings *settings.Settings
	answers  sync.Map
	searches sync.Map
	probes   sync.Map
	// variables holds, for each compiler that needs some, those of the user's variables.
	variables sync.Map
}

// NewProber returns a prober for the running system.
func NewProber(h *host.Machine, s *settings.Settings) *Prober { return &Prober{host: h, settings: s} }

type answer struct {
	output string
	err    error
}

func (p *Prober) ask(program string, args ...string) (string, error) {
	variables := p.variablesOf(program)
	question := strings.Join(slices.Concat(variables, []string{program}, args), "\x00")
	once, _ := p.answers.LoadOrStore(question, sync.OnceValue(func() answer {
		output, err := p.runAsAnAction(program, variables, args...)
		return answer{output, err}
	}))
	got := once.(func() answer)()
	return got.output, got.err
}

// Probe describes the gcc or clang at a path. The source says what chose it.
func (p *Prober) Probe(found, source string) (*Compiler, *diag.Diagnostic) {
	probe := sync.OnceValues(func() (*Compiler, *diag.Diagnostic) { return p.probe(found, source) })
	once, _ := p.probes.LoadOrStore(Candidate{found, source}, probe)
	c, problem := once.(func() (*Compiler, *diag.Diagnostic))()
	// Callers add to what they get.
	if problem != nil {
		own := *problem
		return nil, &own
	}
	own := *c
	return &own, nil
}

func (p *Prober) probe(found, source string) (*Compiler, *diag.Diagnostic) {
	c := &Compiler{Path: found, Executable: p.executable(found), ChosenBy: source}
	sysroot := p.settings.Get(settings.Sysroot)
	if sysroot.IsSet() {
		c.Sysroot = sysroot.Paths[0]
	}
	output, err := p.describe(c.Executable)
	if err != nil && !errors.Is(err, host.ErrTimeout) {
		p.variables.Store(c.Executable, p.neededVariables(c.Executable))
		output, err = p.describe(c.Executable)
	}
	c.Env = byName(p.variablesOf(c.Executable))
	said := compilers.ParseInfo(output)
	if err == nil && said.Version == nil {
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
	c.Kind, c.Version, c.Triple = said.Kind, said.Version, said.Triple
	p.findTools(c, said.ProgramDirs)
	if !isCross(c) {
		p.readBazelVariables(c)
		c.Linker = p.preferredLinker(c, said.ProgramDirs)
		c.RuntimeDir = p.privateRuntimeDir(c, said.IncludeDirs)
	}
	p.setIncludeDirs(c, said.IncludeDirs)
	c.Identity = p.identify(c, said)
	p.host.Watch(found)
	return c, nil
}

// AppleClang describes the system's clang in a macOS tree that is only inspected, or returns nil.
func (p *Prober) AppleClang() *Compiler {
	const clang = "/usr/bin/clang"
	if !p.host.IsFile(clang) {
		return nil
	}
	c := &Compiler{
		Path: clang, Executable: clang, ChosenBy: "the standard places", Kind: Clang, Triple: "x86_64-apple-darwin",
		IncludeDirs: []string{"/usr/include", "/Applications/Xcode.app", "/Library/Developer"},
	}
	p.findTools(c, nil)
	return c
}

var launchers = []string{"ccache", "sccache", "distcc", "icecc", "buildcache"}

// executable returns the name to run a compiler by. It sees through a link to ccache, whose cache a sandbox cannot
// write to, and follows one to a compiler. A link to anything else stays, since a wrapper may go by its name.
func (p *Prober) executable(found string) string {
	for _, candidate := range append([]string{found}, p.host.Programs(path.Base(found), p.SearchDirs())...) {
		resolved := p.host.Resolve(candidate)
		switch {
		case slices.Contains(launchers, path.Base(resolved)):
		case resolved == candidate || p.isCompilerItself(resolved) && !namesTarget(candidate):
			return resolved
		default:
			return candidate
		}
	}
	return found
}

func (p *Prober) isCompilerItself(program string) bool {
	output, _ := p.describe(program)
	return slices.Contains(compilers.ParseInfo(output).Programs, program)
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

// findTool looks where the compiler itself would: its own program directories, beside it, then PATH.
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
