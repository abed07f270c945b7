package check

import (
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/hostcc"
	"cuda_configure/go/internal/settings"
)

// visualC chooses the newest toolset that the toolkit accepts.
func (k Checker) visualC(accepted Limits) (*hostcc.Compiler, diag.List) {
	toolsets, problem := k.Prober.MSVCs()
	switch {
	case problem == nil:
	case problem.Name == diag.PathNotFound:
		return nil, diag.List{problem}
	case !k.Machine.IsThisMachine():
		return nil, nil // A tree under --root needs no compiler.
	default:
		return nil, diag.List{problem.OnlyFor(compilers.Nvcc)}
	}
	usual := toolsets[0]
	for _, c := range toolsets {
		if accepted.violatedBy(c) != "" {
			continue
		}
		if c == usual {
			return c, nil
		}
		return c, diag.List{k.replaced(accepted, usual, c)}
	}
	const fix = "Add an older MSVC toolset with Visual Studio's installer, or set %s=1 to try this one anyway."
	return usual, diag.List{k.rejected(accepted, usual).WithFix(fix, settings.AllowUnsupported.Name)}
}
