package configure

import (
	"slices"

	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/hostcc"
	"cuda_configure/go/internal/settings"
)

// gccAndClang returns the configured host compilers other than MSVC.
func (c *Configuration) gccAndClang() []*hostcc.Compiler {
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
	for _, saved := range c.gccAndClang() {
		// A compiler that does not run here may exist only on the remote workers, so it keeps its identity.
		if current, problem := prober.Probe(saved.Path, saved.ChosenBy); problem == nil {
			saved.Identity = current.Identity
		}
	}
}

// WithholdVariables prepares the configuration for a report. A variable that a compiler needs may hold a licence key
// or a login, so only the names are kept. The configuration cannot be used for a build afterwards.
func (c *Configuration) WithholdVariables() {
	for _, compiler := range c.gccAndClang() {
		names := map[string]string{}
		for name := range compiler.Env {
			names[name] = settings.Withheld
		}
		compiler.Env = names
	}
}
