package configure

import (
	"maps"
	"os"
	"slices"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/hostcc"
	"cuda_configure/go/internal/settings"
)

// GccAndClang returns the configured host compilers other than MSVC.
func (c *Configuration) GccAndClang() []*hostcc.Compiler {
	var found []*hostcc.Compiler
	for _, device := range c.Compilers {
		found = append(found, device.HostCompiler)
	}
	if c.Cross != nil {
		found = append(found, c.Cross.HostCompiler)
	}
	return slices.DeleteFunc(found, func(c *hostcc.Compiler) bool { return c == nil || c.Kind == compilers.KindMSVC })
}

// RefreshIdentities updates the identities of a saved configuration, whose tools may have changed since it was saved.
func (c *Configuration) RefreshIdentities(machine *host.Machine, s *settings.Settings) {
	c.ToolkitIdentity, c.ProgramsIdentity = c.Identity(machine)
	prober := hostcc.NewProber(machine, s)
	for _, saved := range c.GccAndClang() {
		// A compiler that does not run here may exist only on the remote workers, so it keeps its identity.
		if current, problem := prober.Probe(saved.Path, saved.ChosenBy); problem == nil {
			saved.Identity = current.Identity
		}
	}
}

// WithholdVariables prepares the configuration for a report or a saved file. A variable that a compiler needs may hold
// a licence key or a login, so its value is dropped, unless keepsPaths is set and it is a list of existing paths.
func (c *Configuration) WithholdVariables(keepsPaths bool) {
	for _, compiler := range c.GccAndClang() {
		compiler.Env = maps.Clone(compiler.Env)
		for name, value := range compiler.Env {
			if !keepsPaths || hostcc.MayBeSecret(value) {
				compiler.Env[name] = settings.Withheld
			}
		}
	}
}

// restoreVariables takes the values that a saved configuration withholds from the environment.
func (c *Configuration) restoreVariables() {
	for _, compiler := range c.GccAndClang() {
		for _, name := range slices.Sorted(maps.Keys(compiler.Env)) {
			if compiler.Env[name] != settings.Withheld {
				continue
			}
			if compiler.Env[name] = os.Getenv(name); compiler.Env[name] == "" {
				const format = "%s needs the variable %s, which is not set and not in the saved configuration."
				c.Diagnostics.Add(diag.New(diag.CompilerNeedsVariables, format, compiler.Title(), name).
					WithFix("Set it, or pass --repo_env=%s=VALUE.", name))
			}
		}
	}
}
