// Package configure finds the toolkit, chooses the compilers and checks them. It also saves and loads the result.
package configure

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"sync"

	"cuda_configure/go/internal/backend/cuda/check"
	"cuda_configure/go/internal/backend/cuda/detect"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/cuda/capability"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/hostcc"
	"cuda_configure/go/internal/settings"
)

// Configuration is all that planning needs. Its JSON is what `cudaconf detect` prints and `cudaconf save` stores.
type Configuration struct {
	// Toolkit is nil if none was found, and with CUDA off.
	*detect.Toolkit
	OS           host.OS                 `json:"os"`
	Capabilities []capability.Capability `json:"compute_capabilities"`
	// CapabilityRequest is the source of Capabilities. Under `all`, a kept C++ toolchain's clang may support fewer.
	CapabilityRequest capability.Request   `json:"capability_request,omitzero"`
	HostLimits        compilers.HostLimits `json:"host_limits,omitzero"`
	// DefaultCompiler compiles device code where no build flag picks one: "nvcc" or "clang".
	DefaultCompiler  string                           `json:"default_compiler"`
	Compilers        map[string]*check.DeviceCompiler `json:"compilers,omitempty"`
	AllowUnsupported bool                             `json:"allow_unsupported_compiler,omitempty"`
	// KeepCcToolchain is set if builds take their host compiler from the user's C++ toolchain. cudacc checks that
	// compiler at build time. This machine's compilers then serve only the doctor's trials and templates.
	KeepCcToolchain bool `json:"keep_cc_toolchain,omitempty"`
	// NameForUsers is the repository's name in messages. It depends on the workspace, so it is never saved.
	NameForUsers string `json:"-"`
	// IsAbsent is set if this machine has no toolkit and no setting asks for one, as on a CPU-only machine.
	IsAbsent bool `json:"-"`
	// IsPinned is set if the toolkit was downloaded.
	IsPinned bool `json:"pinned,omitempty"`
	// DeclareToolkit makes actions declare the toolkit's files, as remote execution needs.
	DeclareToolkit bool   `json:"declare_toolkit,omitempty"`
	Cross          *Cross `json:"cross,omitempty"`
	// ToolkitIdentity is a digest of the toolkit's files. It needs Options.WithIdentity, since every header is read.
	ToolkitIdentity string `json:"toolkit_identity,omitempty"`
	// ProgramsIdentity covers only the files that links depend on. A saved configuration may lack it.
	ProgramsIdentity string    `json:"programs_identity,omitempty"`
	Diagnostics      diag.List `json:"diagnostics"`
}

// Options are the optional inputs of Run. Pinned is nil for an installed toolkit.
type Options struct {
	Pinned       *Pinned
	WithIdentity bool
}

// Blocking returns the errors that stop a build with one device compiler and this machine's compilers.
func (c *Configuration) Blocking(deviceCompiler string) diag.List {
	problems := c.BlockingAnyToolchain(deviceCompiler)
	device := c.Compilers[deviceCompiler]
	if len(problems) > 0 || device == nil {
		return problems
	}
	return device.MachineProblems
}

// BlockingAnyToolchain is Blocking without the errors that a kept C++ toolchain may not have.
func (c *Configuration) BlockingAnyToolchain(deviceCompiler string) diag.List {
	if c.Failed() {
		return c.Diagnostics.Errors("")
	}
	return c.Diagnostics.Errors(deviceCompiler)
}

// Failed reports whether no CUDA build can work.
func (c *Configuration) Failed() bool { return len(c.Diagnostics.Errors("")) > 0 }

// AddToIdentities makes the toolkit's identities depend on a further file.
func (c *Configuration) AddToIdentities(file string) {
	content, err := os.ReadFile(file)
	if err != nil {
		c.Diagnostics.Add(diag.New(diag.PathNotFound, "Cannot read the templates: %v.", err))
	}
	for _, identity := range []*string{&c.ToolkitIdentity, &c.ProgramsIdentity} {
		*identity = fmt.Sprintf("%x", sha256.Sum256(append([]byte(*identity), content...)))
	}
}

// Failure returns the configuration of a run that could not start.
func Failure(machine *host.Machine, problem *diag.Diagnostic) *Configuration {
	return &Configuration{OS: machine.OS, DefaultCompiler: compilers.Nvcc, Diagnostics: diag.List{problem}}
}

// Run configures an installed or pinned toolkit, given the results of settings.Read. It always returns a
// configuration, whose diagnostics say what went wrong.
func Run(machine *host.Machine, s *settings.Settings, problems diag.List, options Options) *Configuration {
	c := &Configuration{OS: machine.OS, Diagnostics: problems}
	c.applySettings(s, options.Pinned != nil)
	prober := hostcc.NewProber(machine, s)
	var background sync.WaitGroup
	if machine.IsThisMachine() {
		inBackground(&background, prober.LikelyProbes()...)
	}
	finder := newFinder(machine, s, options.Pinned)
	c.Toolkit = finder.FindToolkit()
	if c.Toolkit != nil {
		finder.FindComponents(c.Toolkit)
	}
	c.Diagnostics.Add(finder.Problems...)
	if c.Toolkit != nil {
		if options.WithIdentity {
			inBackground(&background, func() { c.ToolkitIdentity, c.ProgramsIdentity = c.Identity(machine) })
		}
		checker := check.Checker{Machine: machine, Settings: s, Prober: prober, Toolkit: c.Toolkit}
		c.Diagnostics.Add(checker.Environment()...)
		c.chooseCompilers(checker)
		c.chooseCapabilities(checker)
		c.configureCross(checker, options.Pinned)
	}
	background.Wait()
	c.Diagnostics.Add(machine.SkippedFilesNote())
	c.IsAbsent = c.onlyLacksToolkit(s)
	return c
}

func (c *Configuration) onlyLacksToolkit(s *settings.Settings) bool {
	isSet := func(variable *settings.Variable) bool { return s.Get(variable).IsSet() }
	// CUDA_PATH is only a hint, but it is how rules_cuda's users name their toolkit.
	requiringToolkit := []*settings.Variable{
		settings.ToolkitPath, settings.CudaPaths, settings.CudaVersion, settings.CudaPath,
	}
	if c.IsPinned || slices.ContainsFunc(requiringToolkit, isSet) {
		return false
	}
	absences := []diag.Name{diag.ToolkitNotFound, diag.ToolkitIncomplete, diag.NvccNotFound, diag.UnsupportedSystem}
	isAbsence := func(problem *diag.Diagnostic) bool { return slices.Contains(absences, problem.Name) }
	return slices.ContainsFunc(c.Diagnostics.Errors(""), isAbsence)
}

// applySettings fills in what follows from the settings alone.
func (c *Configuration) applySettings(s *settings.Settings, isPinned bool) {
	c.AllowUnsupported = s.Get(settings.AllowUnsupported).On
	c.KeepCcToolchain = s.Get(settings.KeepCcToolchain).On
	declare := s.Get(settings.DeclareToolkit)
	c.DeclareToolkit = declare.On || isPinned && !declare.IsSet()
	c.DefaultCompiler = compilers.Nvcc
	if s.Get(settings.CudaClang).On && !s.Get(settings.NvccClang).On {
		c.DefaultCompiler = compilers.Clang
	}
	c.IsPinned = isPinned
	if !isPinned {
		c.Diagnostics.Add(unusedPins(s))
	}
}

func inBackground(group *sync.WaitGroup, tasks ...func()) {
	for _, task := range tasks {
		group.Add(1)
		go func() {
			defer group.Done()
			task()
		}()
	}
}
