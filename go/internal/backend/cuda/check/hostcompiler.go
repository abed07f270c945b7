package check

import (
	"iter"
	"strings"

	"cuda_configure/go/internal/backend/cuda/detect"
	"cuda_configure/go/internal/backend/cuda/fit"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/hostcc"
	"cuda_configure/go/internal/settings"
)

// The scopes of errors that break one device compiler only.
const (
	Nvcc  = fit.Nvcc
	Clang = fit.Clang
)

// Checker holds what every check needs.
type Checker struct {
	Machine  *host.Machine
	Settings *settings.Settings
	Prober   *hostcc.Prober
	Toolkit  *detect.Toolkit
}

func (k Checker) toolkitBin() string { return k.Machine.OS.Join(k.Toolkit.Path, "bin") }

// HostCompiler chooses nvcc's host compiler. It may return one together with an error:
// a compiler that nvcc rejects still compiles plain C++.
func (k Checker) HostCompiler() (*hostcc.Compiler, diag.List) {
	variable, usualName, candidates := settings.HostCompiler, "gcc", k.Prober.Defaults(k.toolkitBin())
	if k.Settings.Get(settings.NvccClang).On {
		variable, usualName, candidates = settings.ClangCompiler, "clang", k.Prober.Installed("clang", k.toolkitBin())
	}
	accepted := k.readLimits()
	if k.Settings.Get(settings.AllowUnsupported).On {
		accepted = limits{}
	}
	switch {
	case k.Machine.OS == host.Windows:
		return k.visualC(accepted)
	case k.Machine.OS == host.Darwin && !k.Machine.Live():
		return k.Prober.AppleClang(), nil
	case !k.Machine.Live():
		return nil, nil
	case k.Machine.OS == host.Darwin:
		accepted = limits{} // Apple numbers its clang in its own way, and nvcc checks that itself.
	}
	fits := func(c *hostcc.Compiler) bool { return accepted.objection(c) == "" }
	reject := func(c *hostcc.Compiler) *diag.Diagnostic {
		return k.rejected(accepted, c).WithFix("Install one that fits and name it in %s, or set %s=1 to try this one anyway.", variable.Name, settings.AllowUnsupported.Name)
	}

	if value := k.Settings.Get(variable); value.IsSet() {
		chosen, problem := k.named(value, usualName, Nvcc)
		if problem != nil {
			return nil, diag.List{problem}
		}
		if fits(chosen) {
			return chosen, nil
		}
		problem = reject(chosen)
		if other, _, _ := k.firstFitting(candidates, fits); other != nil {
			problem.Because(other.Title()+" is installed and fits.").
				WithFix("Set %s=%s, or %s=1 to try this one anyway.", variable.Name, other.Path, settings.AllowUnsupported.Name)
		}
		return chosen, diag.List{problem}
	}

	chosen, usual, failure := k.firstFitting(candidates, fits)
	switch {
	case chosen != nil && usual != nil:
		return chosen, diag.List{k.replaced(accepted, usual, chosen)}
	case chosen != nil && failure != nil:
		return chosen, diag.List{diag.New(diag.HostCompilerReplaced, "%s %s is the host compiler in its place.", failure.Message, chosen.Title())}
	case chosen != nil:
		return chosen, nil
	case usual != nil:
		return usual, diag.List{reject(usual)}
	case failure != nil:
		return nil, diag.List{failure.Only(Nvcc)}
	}
	return nil, diag.List{k.noneInstalled(usualName, variable).Only(Nvcc)}
}

func (k Checker) rejected(accepted limits, c *hostcc.Compiler) *diag.Diagnostic {
	return diag.New(diag.HostCompilerRejected, "CUDA %s %s, but the host compiler is %s, chosen by %s.", k.Toolkit.Version, accepted.objection(c), c.Title(), c.ChosenBy).
		Because("The limit is in " + accepted.header + ".").Only(Nvcc)
}

func (k Checker) replaced(accepted limits, usual, chosen *hostcc.Compiler) *diag.Diagnostic {
	return diag.New(diag.HostCompilerReplaced, "CUDA %s %s, so %s is the host compiler in place of %s.", k.Toolkit.Version, accepted.objection(usual), chosen.Title(), usual.Title())
}

// named probes the compiler that a setting names. A path that does not exist stops every build.
func (k Checker) named(value settings.Value, usualName, scope string) (*hostcc.Compiler, *diag.Diagnostic) {
	chosen, problem := k.Prober.NamedOrDefault(value, usualName)
	if problem != nil && problem.Name != diag.PathNotFound {
		problem.Only(scope)
	}
	return chosen, problem
}

// firstFitting also returns the first candidate that ran and did not fit, and the first that did not run.
func (k Checker) firstFitting(candidates iter.Seq[hostcc.Candidate], fits func(*hostcc.Compiler) bool) (fitting, unfit *hostcc.Compiler, failure *diag.Diagnostic) {
	for candidate := range candidates {
		switch c, problem := k.Prober.Probe(candidate.Path, candidate.Source); {
		case problem != nil && failure == nil:
			failure = problem
		case problem != nil:
		case fits(c):
			return c, unfit, failure
		case unfit == nil:
			unfit = c
		}
	}
	return nil, unfit, failure
}

func (k Checker) noneInstalled(name string, variable *settings.Variable) *diag.Diagnostic {
	return diag.New(diag.CompilerNotFound, "No %s is installed, and %s is not set.", name, variable.Name).
		Looked(name+" and "+name+"-N", k.Prober.SearchDirs()).
		WithFix("Install %s, or name it in %s.", strings.Replace(name, "gcc", "g++", 1), variable.Name)
}
