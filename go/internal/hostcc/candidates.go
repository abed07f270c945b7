package hostcc

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/settings"
)

// Candidate is a compiler that has not been run yet.
type Candidate struct{ Path, Source string }

// Named returns the compiler that a setting names, by path or as a name on PATH.
func (p *Prober) Named(value settings.Value, usualName string) (Candidate, *diag.Diagnostic) {
	name, dirs := value.Text, p.SearchDirs()
	if len(value.Paths) > 0 {
		given := value.Paths[0]
		if p.host.IsFile(given) {
			return Candidate{given, value.Source}, nil
		}
		name, dirs = usualName, []string{given, p.host.OS.Join(given, "bin")}
		if !p.host.IsDir(given) {
			p.host.Watch(given)
			return Candidate{}, diag.New(diag.PathNotFound, "%s names %s, which does not exist.", value.Source, given).
				WithFix("Correct %s, or unset it to let an installed %s be chosen.", value.Source, usualName)
		}
	}
	found := p.host.Programs(name, dirs)
	if len(found) > 0 {
		return Candidate{found[0], value.Source}, nil
	}
	return Candidate{}, diag.New(diag.PathNotFound, "%s names a compiler that was not found.", value).
		Looked(name, dirs).
		WithFix("Set %s to one program's full path, without arguments, or unset it.", value.Source)
}

const newestVersionedName = 30

// Installed yields the installed compilers of one name, such as gcc, then gcc-30 down to gcc-4.
// PATH is searched first, then the given directories and the directories of distributions' toolsets.
func (p *Prober) Installed(name string, alsoIn ...string) iter.Seq[Candidate] {
	names := []string{name, host.CPU() + "-conda-linux-gnu-" + name}
	var packaged []string
	for major := newestVersionedName; major >= 4; major-- {
		n := strconv.Itoa(major)
		names = append(names, name+"-"+n)
		packaged = append(packaged, "/opt/rh/gcc-toolset-"+n+"/root/usr/bin", "/opt/rh/devtoolset-"+n+"/root/usr/bin",
			"/usr/lib/llvm-"+n+"/bin")
	}
	return func(yield func(Candidate) bool) {
		seen := map[string]bool{}
		for _, search := range []struct {
			source      string
			names, dirs []string
		}{
			{"PATH", names, p.settings.SearchPath()},
			{"the standard places", names, slices.Concat(alsoIn, []string{"/usr/bin"})},
			{"the standard places", names[:1], packaged},
		} {
			for _, name := range search.names {
				for _, found := range p.programs(name, search.dirs) {
					executable := p.executable(found)
					if !seen[executable] && !yield(Candidate{found, search.source}) {
						return
					}
					seen[executable] = true
				}
			}
		}
	}
}

// programs caches its result, because a search for all of a compiler's names takes a thousand system calls.
func (p *Prober) programs(name string, dirs []string) []string {
	key := strings.Join(append([]string{name}, dirs...), "\x00")
	found, _ := once(&p.searches, key, func() ([]string, error) { return p.host.Programs(name, dirs), nil })
	return found
}

// Defaults yields the candidates for nvcc's host compiler when the user names none: CC, each gcc, then each clang.
func (p *Prober) Defaults(alsoIn ...string) iter.Seq[Candidate] {
	return func(yield func(Candidate) bool) {
		text := p.settings.Raw("CC")
		if text != "" {
			value := settings.Value{Source: "CC", Text: text}
			if p.host.OS.IsAbs(text) {
				value.Paths = []string{text}
			}
			candidate, problem := p.Named(value, "gcc")
			if problem == nil && !yield(candidate) {
				return
			}
		}
		for _, name := range []string{"gcc", "clang"} {
			for candidate := range p.Installed(name, alsoIn...) {
				if !yield(candidate) {
					return
				}
			}
		}
	}
}

// LikelyProbes returns functions that probe the likely gcc and clang. They run while the toolkit is searched for.
func (p *Prober) LikelyProbes() []func() {
	if p.host.OS == host.Windows {
		return nil
	}
	probeGcc := func() { _, _ = p.NamedOrDefault(p.settings.Get(settings.HostCompiler), "gcc") }
	namedClang := p.settings.Get(settings.ClangCompiler)
	probeClang := func() { _, _ = p.namedOrFirst(namedClang, "clang", p.Installed("clang")) }
	return []func(){probeClang, probeGcc}
}

// NamedOrDefault probes the compiler that a setting names, or else the first default.
func (p *Prober) NamedOrDefault(value settings.Value, usualName string) (*Compiler, *diag.Diagnostic) {
	return p.namedOrFirst(value, usualName, p.Defaults())
}

func (p *Prober) namedOrFirst(
	value settings.Value, usualName string, candidates iter.Seq[Candidate],
) (*Compiler, *diag.Diagnostic) {
	if value.IsSet() {
		candidate, problem := p.Named(value, usualName)
		if problem != nil {
			return nil, problem
		}
		return p.Probe(candidate.Path, candidate.Source)
	}
	for candidate := range candidates {
		return p.Probe(candidate.Path, candidate.Source)
	}
	return nil, diag.New(diag.CompilerNotFound, "No host compiler is installed.").Looked(usualName,
		p.SearchDirs()).WithFix("Install %s.", usualName)
}
