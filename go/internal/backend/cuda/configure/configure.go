// Package configure runs the stages in order: settings, detection, checks.
package configure

import (
	"sync"

	"cuda_configure/go/internal/backend/cuda/capability"
	"cuda_configure/go/internal/backend/cuda/check"
	"cuda_configure/go/internal/backend/cuda/detect"
	"cuda_configure/go/internal/backend/cuda/fit"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/hostcc"
	"cuda_configure/go/internal/settings"
)

// Configuration is all that planning needs. Its JSON is what `cudaconf detect` prints and `cudaconf save` stores.
type Configuration struct {
	// Toolkit is nil if none was found, and with CUDA off.
	*detect.Toolkit
	OS           host.OS                 `json:"os"`
	Capabilities []capability.Capability `json:"compute_capabilities"`
	// CapabilityRequest is what they came from. Under `all`, the clang of a kept C++ toolchain may have fewer.
	CapabilityRequest capability.Request `json:"capability_request,omitzero"`
	HostLimits        fit.Limits         `json:"host_limits,omitzero"`
	// DefaultCompiler compiles device code where no build flag picks one: "nvcc" or "clang".
	DefaultCompiler  string                     `json:"default_compiler"`
	Compilers        map[string]*DeviceCompiler `json:"compilers,omitempty"`
	AllowUnsupported bool                       `json:"allow_unsupported_compiler,omitempty"`
	// DeclareToolkit makes actions declare the toolkit's files, as remote execution needs.
	DeclareToolkit bool   `json:"declare_toolkit,omitempty"`
	Cross          *Cross `json:"cross,omitempty"`
	// ToolkitIdentity is filled only for those who ask: it takes reading every header.
	ToolkitIdentity string `json:"toolkit_identity,omitempty"`
	// ProgramsIdentity is the part of it that links depend on. A saved configuration may lack it.
	ProgramsIdentity string    `json:"programs_identity,omitempty"`
	Diagnostics      diag.List `json:"diagnostics"`
}

// DeviceCompiler is one way to compile kernels.
type DeviceCompiler struct {
	// HostCompiler compiles host code and links. It is nil if none is usable, and in a tree that is only inspected.
	HostCompiler *hostcc.Compiler        `json:"host,omitempty"`
	Support      capability.Support      `json:"support"`
	Capabilities []capability.Capability `json:"compute_capabilities"`
	Flags        []string                `json:"flags,omitempty"`
	// Named is set for a clang that the user chose, which then beats the clang of a kept C++ toolchain.
	Named bool `json:"named,omitempty"`
}

// Options vary a run.
type Options struct {
	Pinned       *Pinned
	WithIdentity bool
}

// Blocking returns the errors that stop a build with one device compiler.
func (c *Configuration) Blocking(deviceCompiler string) diag.List {
	if fatal := c.Diagnostics.Errors(""); len(fatal) > 0 {
		return fatal
	}
	return c.Diagnostics.Errors(deviceCompiler)
}

// Failed reports whether no CUDA build can work.
func (c *Configuration) Failed() bool { return len(c.Diagnostics.Errors("")) > 0 }

// Failure returns the configuration of a run that could not start.
func Failure(h *host.Machine, problem *diag.Diagnostic) *Configuration {
	return &Configuration{OS: h.OS, DefaultCompiler: check.Nvcc, Diagnostics: diag.List{problem}}
}

// Run configures. It always returns a result; what went wrong is in its diagnostics.
func Run(h *host.Machine, input settings.Input, options Options) *Configuration {
	s, problems := settings.Read(h, input)
	c := &Configuration{OS: h.OS, DefaultCompiler: check.Nvcc, AllowUnsupported: s.Get(settings.AllowUnsupported).On, Diagnostics: problems}
	declare := s.Get(settings.DeclareToolkit)
	c.DeclareToolkit = declare.On || options.Pinned != nil && !declare.IsSet()
	if pin := s.Get(settings.PinnedCuda); pin.IsSet() && options.Pinned == nil {
		c.Diagnostics.Add(diag.New(diag.IgnoredSetting, "%s is served by Bazel, which downloads the toolkit; this is about an installed one.", pin).
			WithFix("To see the pinned one: bazel run --config=cuda @local_config_cuda//:doctor"))
	}
	if s.Get(settings.CudaClang).On && !s.Get(settings.NvccClang).On {
		c.DefaultCompiler = check.Clang
	}
	prober := hostcc.NewProber(h, s)
	var background sync.WaitGroup
	if h.Live() {
		inBackground(&background, prober.WarmUp()...)
	}
	finder := newFinder(h, s, options.Pinned)
	if c.Toolkit = finder.Toolkit(); c.Toolkit != nil {
		finder.Components(c.Toolkit)
	}
	c.Diagnostics.Add(finder.Problems...)
	if c.Toolkit != nil {
		if options.WithIdentity {
			inBackground(&background, func() { c.ToolkitIdentity, c.ProgramsIdentity = c.Identity(h) })
		}
		checker := check.Checker{Machine: h, Settings: s, Prober: prober, Toolkit: c.Toolkit}
		c.chooseCompilers(checker)
		c.configureCross(checker, options.Pinned)
	}
	background.Wait()
	c.Diagnostics.Add(h.Note())
	return c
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

func (c *Configuration) chooseCompilers(checker check.Checker) {
	c.Diagnostics.Add(checker.Surroundings()...)
	nvcc, clang := &DeviceCompiler{Support: checker.ToolkitSupport()}, &DeviceCompiler{Support: checker.ToolkitSupport()}
	c.Compilers = map[string]*DeviceCompiler{check.Nvcc: nvcc, check.Clang: clang}
	c.HostLimits = checker.HostLimits()
	clang.Named = checker.Settings.Get(settings.ClangCompiler).IsSet()
	hostCompiler := ""
	var problems diag.List
	if nvcc.HostCompiler, problems = checker.HostCompiler(); nvcc.HostCompiler != nil {
		hostCompiler = nvcc.HostCompiler.Executable
	}
	c.Diagnostics.Add(problems...)
	if checker.Machine.Live() {
		found, problems := checker.Clang()
		c.Diagnostics.Add(problems...)
		if clang.HostCompiler, clang.Flags = found.Compiler, found.Flags; len(problems) == 0 {
			clang.Support = found.Support
		}
	}
	if len(c.Blocking(check.Nvcc)) > 0 || len(c.Blocking(check.Clang)) > 0 {
		checker.Machine.List("/usr/bin") // Watched, so that installing a compiler is noticed.
	}
	request, source, problem := checker.Request(hostCompiler)
	c.Diagnostics.Add(problem)
	c.CapabilityRequest = request
	for _, device := range c.Compilers {
		device.Capabilities = request.Expand(device.Support.Known(), nil)
	}
	c.Capabilities = c.Compilers[c.DefaultCompiler].Capabilities
	// clang hands its PTX to the toolkit's ptxas, so that the toolkit's limits bind both compilers.
	unsupported := nvcc.Support.Check(nvcc.Capabilities, source)
	c.Diagnostics.Add(unsupported...)
	if len(unsupported) == 0 {
		for _, problem := range clang.Support.Check(clang.Capabilities, source) {
			c.Diagnostics.Add(problem.Only(check.Clang))
		}
	}
}
