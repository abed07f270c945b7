package configure

import (
	"strings"

	"cuda_configure/go/internal/backend/cuda/check"
	"cuda_configure/go/internal/backend/cuda/detect"
	"cuda_configure/go/internal/backend/cuda/redist"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/hostcc"
	"cuda_configure/go/internal/settings"
)

// Cross holds the compiler and libraries of cross builds for Arm. The toolkit's programs and headers are shared.
type Cross struct {
	HostCompiler *hostcc.Compiler             `json:"host,omitempty"`
	Components   map[string]*detect.Component `json:"components"`
	// Diagnostics break only builds for Arm.
	Diagnostics diag.List `json:"diagnostics"`
}

// CrossPlatform returns the name in NVIDIA's manifests of the cross builds' target, or "" if none is configured.
func CrossPlatform(s *settings.Settings) (string, *diag.Diagnostic) {
	value := s.Get(settings.CrossTarget)
	switch strings.ToLower(value.Text) {
	case "":
		if s.Get(settings.CrossCompiler).IsSet() {
			return redist.SBSA, nil
		}
		return "", nil
	case "sbsa", "server", "aarch64", "arm64":
		return redist.SBSA, nil
	case "jetson", "tegra", "tegra-aarch64":
		return redist.Jetson, nil
	}
	return "", diag.New(diag.BadSetting, "%s is neither sbsa nor jetson.", value).
		WithFix("Write sbsa for Arm servers, or jetson.")
}

func (c *Configuration) configureCross(checker check.Checker, pinned *Pinned) {
	h, s := checker.Machine, checker.Settings
	platform, problem := CrossPlatform(s)
	c.Diagnostics.Add(problem)
	if platform == "" || c.CPU != "x86_64" {
		return
	}
	problem = checker.Directory(settings.CrossSysroot)
	if problem != nil {
		c.Diagnostics.Add(problem)
		return
	}
	finder := detect.NewFinder(h, s, targetOf(platform))
	components := finder.FindCrossLibraries(c.Toolkit, c.crossPrefixes(h, s, pinned))
	c.Cross = &Cross{Components: components, Diagnostics: finder.Problems}
	if h.IsThisMachine() {
		c.chooseCrossCompiler(checker.Prober, s.ForCross())
	}
}

// crossPrefixes returns where the libraries for Arm may be.
func (c *Configuration) crossPrefixes(h *host.Machine, s *settings.Settings, pinned *Pinned) []string {
	if pinned != nil {
		return h.Glob(pinned.CrossArchives, "*")
	}
	prefixes := append([]string{c.Path}, s.Get(settings.CrossPaths).Paths...)
	for _, sysroot := range s.Get(settings.CrossSysroot).Paths {
		prefixes = append(prefixes, h.OS.Join(sysroot, "usr/local/cuda"), h.OS.Join(sysroot, "usr"))
	}
	return prefixes
}

// chooseCrossCompiler probes the cross compiler and checks it against the toolkit's limits. No other compiler is tried
// in its place. The settings must come from ForCross.
func (c *Configuration) chooseCrossCompiler(prober *hostcc.Prober, s *settings.Settings) {
	named := s.Get(settings.HostCompiler)
	compiler, problem := prober.WithSettings(s).NamedOrDefault(named, "gcc")
	if problem == nil {
		problem = c.checkCrossCompiler(compiler, named)
	}
	c.Cross.HostCompiler = compiler
	if problem != nil {
		c.Cross.Diagnostics.Add(problem.OnlyFor(compilers.Nvcc))
	}
}

func (c *Configuration) checkCrossCompiler(compiler *hostcc.Compiler, named settings.Value) *diag.Diagnostic {
	if !strings.HasPrefix(compiler.Triple, "aarch64") {
		return diag.New(diag.HostCompilerRejected, "%s compiles for %s, not for aarch64.", named, compiler.Triple).
			WithFix("Name a cross compiler such as %s.", settings.DefaultCrossCompiler)
	}
	subject := "the compiler for Arm is " + compiler.Title()
	problem := c.HostLimits.Check(c.Version, compiler.Kind, compiler.Version, subject)
	if problem == nil || c.AllowUnsupported {
		return nil
	}
	return problem.WithFix("Install one that fits and name it in %s, or set %s=1 to try this one anyway.",
		settings.CrossCompiler.Name, settings.AllowUnsupported.Name)
}
