package check

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"cuda_configure/go/internal/backend/cuda/detect"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/hostcc"
	"cuda_configure/go/internal/settings"
)

// Checker holds the inputs of all checks.
type Checker struct {
	Machine  *host.Machine
	Settings *settings.Settings
	Prober   *hostcc.Prober
	Toolkit  *detect.Toolkit
}

func (k Checker) toolkitBin() string { return k.Machine.OS.Join(k.Toolkit.Path, "bin") }

// HostCompiler chooses nvcc's host compiler. It may return a compiler together with an error:
// a compiler that nvcc rejects still compiles plain C++.
func (k Checker) HostCompiler(accepted Limits) (*hostcc.Compiler, diag.List) {
	if k.Settings.Get(settings.AllowUnsupported).On {
		accepted = Limits{}
	}
	switch {
	case k.Machine.OS == host.Windows:
		return k.visualC(accepted)
	case k.Machine.OS == host.Darwin && !k.Machine.IsThisMachine():
		return k.Prober.AppleClang(), nil
	case !k.Machine.IsThisMachine():
		return nil, nil
	case k.Machine.OS == host.Darwin:
		accepted = Limits{} // Apple numbers its clang in its own way, and nvcc checks that itself.
	}
	choice := hostChoice{k, accepted, settings.HostCompiler, "gcc", k.Prober.Defaults(k.toolkitBin())}
	if k.Settings.Get(settings.NvccClang).On {
		choice = hostChoice{k, accepted, settings.ClangCompiler, "clang", k.Prober.Installed("clang", k.toolkitBin())}
	}
	if k.Settings.Get(choice.variable).IsSet() {
		return choice.named()
	}
	return choice.installed()
}

// hostChoice is the choice of a gcc or clang as nvcc's host compiler.
type hostChoice struct {
	Checker
	accepted Limits
	// variable is the setting that names the compiler. If it is unset, the first candidate that fits is chosen.
	variable   *settings.Variable
	usualName  string
	candidates iter.Seq[hostcc.Candidate]
}

func (h hostChoice) fits(c *hostcc.Compiler) bool { return h.accepted.violatedBy(c) == "" }

func (h hostChoice) reject(c *hostcc.Compiler) *diag.Diagnostic {
	const fix = "Install one that fits and name it in %s, or set %s=1 to try this one anyway."
	return h.rejected(h.accepted, c).WithFix(fix, h.variable.Name, settings.AllowUnsupported.Name)
}

// named checks the compiler that the user named. If that one does not fit, another is only suggested.
func (h hostChoice) named() (*hostcc.Compiler, diag.List) {
	chosen, problem := h.probeNamed(h.Settings.Get(h.variable), h.usualName, compilers.Nvcc)
	if problem != nil {
		return nil, diag.List{problem}
	}
	if h.fits(chosen) {
		return chosen, nil
	}
	problem = h.reject(chosen)
	other := h.search(h.candidates, h.fits).fitting
	if other != nil {
		const fix = "Set %s=%s, or %s=1 to try this one anyway."
		problem.Because(other.Title()+" is installed and fits.").
			WithFix(fix, h.variable.Name, other.Path, settings.AllowUnsupported.Name)
	}
	return chosen, diag.List{problem}
}

func (h hostChoice) installed() (*hostcc.Compiler, diag.List) {
	found := h.search(h.candidates, h.fits)
	chosen := found.fitting
	switch {
	case chosen != nil && found.unfit != nil:
		return chosen, diag.List{h.replaced(h.accepted, found.unfit, chosen)}
	case chosen != nil && found.failure != nil:
		const format = "%s %s is the host compiler in its place."
		return chosen, diag.List{diag.New(diag.HostCompilerReplaced, format, found.failure.Message, chosen.Title())}
	case chosen != nil:
		return chosen, nil
	case found.unfit != nil:
		return found.unfit, diag.List{h.reject(found.unfit)}
	case found.failure != nil:
		return nil, diag.List{found.failure.OnlyFor(compilers.Nvcc)}
	}
	return nil, diag.List{h.noneInstalled(h.usualName, h.variable).OnlyFor(compilers.Nvcc)}
}

func (k Checker) rejected(accepted Limits, c *hostcc.Compiler) *diag.Diagnostic {
	subject := "the host compiler is " + c.Title() + ", chosen by " + c.ChosenBy
	return accepted.Check(k.Toolkit.Version, c.Kind, c.Version, subject).
		Because("The limit is in " + accepted.header + ".").
		OnlyFor(compilers.Nvcc)
}

func (k Checker) replaced(accepted Limits, usual, chosen *hostcc.Compiler) *diag.Diagnostic {
	return diag.New(diag.HostCompilerReplaced, "CUDA %s %s, so %s is the host compiler in place of %s.",
		k.Toolkit.Version, accepted.violatedBy(usual), chosen.Title(), usual.Title())
}

// NeededVariables reports the environment variables without which a gcc or clang fails. The compiler may be nil.
func (k Checker) NeededVariables(c *hostcc.Compiler) diag.List {
	if c == nil || c.Kind == compilers.KindMSVC || len(c.Env) == 0 {
		return nil
	}
	names := strings.Join(slices.Sorted(maps.Keys(c.Env)), ", ")
	const format = "%s does not run without %s, so builds give it the present value."
	return diag.List{diag.New(diag.CompilerNeedsVariables, format, c.Title(), names).
		WithFix("Nothing, for local builds. Before Bazel 7.1, run `bazel sync --configure` after changing it.")}
}

// probeNamed probes the compiler that a setting names. A path that does not exist stops every build.
func (k Checker) probeNamed(value settings.Value, usualName, scope string) (*hostcc.Compiler, *diag.Diagnostic) {
	chosen, problem := k.Prober.NamedOrDefault(value, usualName)
	if problem != nil && problem.Name != diag.PathNotFound {
		problem.OnlyFor(scope)
	}
	return chosen, problem
}

// searchResult holds the first candidate that fits. From the candidates before that one, it also holds the first that
// does not fit and the first failure to run. Each field may be nil.
type searchResult struct {
	fitting, unfit *hostcc.Compiler
	failure        *diag.Diagnostic
}

func (k Checker) search(candidates iter.Seq[hostcc.Candidate], fits func(*hostcc.Compiler) bool) searchResult {
	var found searchResult
	for candidate := range candidates {
		compiler, problem := k.Prober.Probe(candidate.Path, candidate.Source)
		switch {
		case problem != nil:
			found.failure = cmp.Or(found.failure, problem)
		case fits(compiler):
			found.fitting = compiler
			return found
		default:
			found.unfit = cmp.Or(found.unfit, compiler)
		}
	}
	return found
}

func (k Checker) noneInstalled(name string, variable *settings.Variable) *diag.Diagnostic {
	packageName := strings.Replace(name, "gcc", "g++", 1)
	problem := diag.New(diag.CompilerNotFound, "No %s is installed, and %s is not set.", name, variable.Name).
		WithFix("Install %s, or name it in %s.", packageName, variable.Name)
	if variable == settings.HostCompiler && k.Settings.Get(settings.KeepCcToolchain).On {
		// Setting it would have no effect.
		problem = diag.New(diag.CompilerNotFound, "No %s is installed.", name).WithFix("Install %s.", packageName)
	}
	return problem.Looked(name+" and "+name+"-N", k.Prober.SearchDirs())
}
