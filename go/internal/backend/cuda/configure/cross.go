package configure

import (
	"strings"

	"cuda_configure/go/internal/backend/cuda/check"
	"cuda_configure/go/internal/backend/cuda/detect"
	"cuda_configure/go/internal/backend/cuda/redist"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/hostcc"
	"cuda_configure/go/internal/settings"
)

// Cross is what builds for Arm have of their own. They share the toolkit's programs and headers.
type Cross struct {
	HostCompiler *hostcc.Compiler             `json:"host,omitempty"`
	Components   map[string]*detect.Component `json:"components"`
	// Diagnostics break only builds for Arm.
	Diagnostics diag.List `json:"diagnostics"`
}

// CrossPlatform names the target of cross builds as the manifests do. It is empty if there is none.
func CrossPlatform(s *settings.Settings) (string, *diag.Diagnostic) {
	value := s.Get(settings.CrossTarget)
	switch strings.ToLower(value.Text) {
	case "":
		if s.Get(settings.CrossCompiler).IsSet() {
			return redist.Server, nil
		}
		return "", nil
	case "sbsa", "server", "aarch64", "arm64":
		return redist.Server, nil
	case "jetson", "tegra", "tegra-aarch64":
		return redist.Jetson, nil
	}
	return "", diag.New(diag.BadSetting, "%s is neither sbsa nor jetson.", value).WithFix("Write sbsa for Arm servers, or jetson.")
}

func (c *Configuration) configureCross(checker check.Checker, pinned *Pinned) {
	h, s := checker.Machine, checker.Settings
	platform, problem := CrossPlatform(s)
	if c.Diagnostics.Add(problem); platform == "" || c.CPU != "x86_64" {
		return
	}
	if problem := checker.Directory(settings.CrossSysroot); problem != nil {
		c.Diagnostics.Add(problem)
		return
	}
	sysroot := s.Get(settings.CrossSysroot)
	prefixes := append([]string{c.Path}, s.Get(settings.CrossPaths).Paths...)
	if pinned != nil {
		prefixes = h.Glob(pinned.CrossArchives, "*")
	} else if sysroot.IsSet() {
		prefixes = append(prefixes, h.OS.Join(sysroot.Paths[0], "usr/local/cuda"), h.OS.Join(sysroot.Paths[0], "usr"))
	}
	finder := detect.NewFinder(h, s, targetOf(platform))
	c.Cross = &Cross{Components: finder.LibrariesFor(c.Toolkit, prefixes), Diagnostics: finder.Problems}
	if !h.Live() {
		return
	}
	named := s.Get(settings.CrossCompiler)
	if !named.IsSet() {
		named = settings.Value{Source: settings.CrossCompiler.Name, Text: "aarch64-linux-gnu-gcc"}
	}
	checker.Settings = s.With(settings.HostCompiler, named).With(settings.Sysroot, sysroot).With(settings.BinutilsPath, settings.Value{}).With(settings.NvccClang, settings.Value{})
	checker.Prober = hostcc.NewProber(h, checker.Settings)
	var problems diag.List
	if c.Cross.HostCompiler, problems = checker.HostCompiler(); c.Cross.HostCompiler != nil && !strings.HasPrefix(c.Cross.HostCompiler.Triple, "aarch64") {
		problems.Add(diag.New(diag.HostCompilerRejected, "%s compiles for %s, not for aarch64.", named, c.Cross.HostCompiler.Triple).WithFix("Name a cross compiler such as aarch64-linux-gnu-gcc."))
	}
	for _, problem := range problems {
		c.Cross.Diagnostics.Add(problem.Only(check.Nvcc))
	}
}
