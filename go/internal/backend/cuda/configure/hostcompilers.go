package configure

import (
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/hostcc"
	"cuda_configure/go/internal/settings"
)

// gccAndClang returns the configured host compilers other than MSVC.
func (c *Configuration) gccAndClang() []*hostcc.Compiler {
	var found []*hostcc.Compiler
	add := func(compiler *hostcc.Compiler) {
		if compiler != nil && compiler.Kind != hostcc.MSVC {
			found = append(found, compiler)
		}
	}
	for _, device := range c.Compilers {
		add(device.HostCompiler)
	}
	if c.Cross != nil {
		add(c.Cross.HostCompiler)
	}
	return found
}

// IdentifyAgain updates the identities of a saved configuration, whose tools may have changed since it was saved.
func (c *Configuration) IdentifyAgain(machine *host.Machine, s *settings.Settings) {
	c.ToolkitIdentity, c.ProgramsIdentity = c.Identity(machine)
	prober := hostcc.NewProber(machine, s)
	for _, saved := range c.gccAndClang() {
		// One that does not run here is on the remote workers.
		if current, problem := prober.Probe(saved.Path, saved.ChosenBy); problem == nil {
			saved.Identity = current.Identity
		}
	}
}

// WithholdVariables prepares the configuration for a report. The variables that a compiler needs may be a licence key
// or a login, so only their names stay, and the configuration no longer serves a build.
func (c *Configuration) WithholdVariables() {
	for _, compiler := range c.gccAndClang() {
		names := map[string]string{}
		for name := range compiler.Env {
			names[name] = settings.Withheld
		}
		compiler.Env = names
	}
}
