// Package cuda is the CUDA back end. It joins the packages below it: configure finds and checks the toolkit, and
// cudaplan turns the result into a repository.
package cuda

import (
	"cmp"

	"cuda_configure/go/internal/backend"
	"cuda_configure/go/internal/backend/cuda/configure"
	"cuda_configure/go/internal/backend/cuda/cudaplan"
	"cuda_configure/go/internal/backend/cuda/trial"
	"cuda_configure/go/internal/base/bazelrc"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/repo"
	"cuda_configure/go/internal/settings"
)

// Backend implements backend.Backend.
type Backend struct{}

// Describe implements backend.Backend.
func (Backend) Describe() backend.Description {
	return backend.Description{
		Name:        "cuda",
		Title:       "CUDA",
		OffPlanFile: "cuda/private/repo/off.json",
		Settings:    settings.Variables,
		Switch:      settings.NeedCuda,
		Hints:       settings.ToolkitHints,
		Declared:    settings.Declared(),
	}
}

// Off implements backend.Backend.
func (Backend) Off(system host.OS) *repo.Plan { return cudaplan.Off(system) }

// Bazelrc implements backend.Backend.
func (Backend) Bazelrc() []string {
	example := func(variable *settings.Variable, value string) string {
		return "# " + bazelrc.Line(bazelrc.Cuda, bazelrc.RepoEnv(variable.Name, value))
	}
	return []string{
		bazelrc.Section("CUDA with nvcc. Bazel 6 and earlier go by --crosstool_top, later ones by the toolchains.",
			bazelrc.CudaConfig(settings.CudaRepository)...),
		bazelrc.Section("Name the toolkit if it is not found, and the GPUs that will run your code:",
			example(settings.ToolkitPath, "/usr/local/cuda"),
			example(settings.ComputeCapabilities, "sm_80,compute_90")),
		bazelrc.Section("CUDA with clang. The same fetch serves both.", bazelrc.UseClang),
		bazelrc.Section("CUDA with nvcc and MSVC.", bazelrc.Line("win-cuda", "--config=cuda")),
		bazelrc.Section("Tests under compute-sanitizer, and `bazel run` under cuda-gdb or ncu.",
			bazelrc.DebuggingConfigs(settings.CudaRepository)...),
		bazelrc.Section("With --output_groups=ptx, cubin, sass, resources or intermediates.", bazelrc.Inspect),
	}
}

// Configure implements backend.Backend.
func (Backend) Configure(request backend.Request) backend.Configuration { return Configure(request) }

// Configuration implements backend.Configuration.
type Configuration struct {
	*configure.Configuration
	request  backend.Request
	settings *settings.Settings
}

// Configure is Backend.Configure for the commands that only CUDA has.
func Configure(request backend.Request) *Configuration {
	s, problems := settings.Read(request.Machine, request.Input)
	c := configureToolkit(request, s, problems)
	if request.Templates != "" && c.Toolkit != nil {
		c.AddToIdentities(request.Templates)
	}
	// These come from this workspace, even if the configuration was saved in another.
	c.KeepCcToolchain = s.Get(settings.KeepCcToolchain).On
	c.NameForUsers = s.Repository()
	return &Configuration{c, request, s}
}

// configureToolkit configures a saved, a pinned or an installed toolkit. A saved one ignores the settings' problems.
func configureToolkit(request backend.Request, s *settings.Settings, problems diag.List) *configure.Configuration {
	machine := request.Machine
	if request.SavedFile != "" {
		c := configure.Load(machine, request.SavedFile)
		if request.ForBuilding && c.Toolkit != nil && machine.IsThisMachine() {
			c.RefreshIdentities(machine, s)
		}
		return c
	}
	pinned, problem := configure.ReadPinned(request.LockFile, request.Archives, request.CrossArchives)
	if problem != nil {
		return configure.Failure(machine, problem)
	}
	c := configure.Run(machine, s, problems, configure.Options{Pinned: pinned, WithIdentity: request.ForBuilding})
	if request.ForBuilding {
		c.Diagnostics.Add(trial.CheckNewClang(machine, c, request.Cudacc))
	}
	return c
}

// Advice implements backend.Configuration.
func (c *Configuration) Advice() diag.List { return c.Diagnostics.NonErrors() }

// Errors implements backend.Configuration.
func (c *Configuration) Errors() diag.List {
	if c.KeepCcToolchain {
		return c.BlockingAnyToolchain(c.usedCompiler())
	}
	return c.Blocking(c.usedCompiler())
}

// Summary implements backend.Configuration. It leaves out the headers, of which there are thousands.
func (c *Configuration) Summary() any {
	c.WithholdVariables(false)
	summary := *c.Configuration
	if c.Toolkit != nil {
		toolkit := *c.Toolkit
		toolkit.Headers = nil
		summary.Toolkit = &toolkit
	}
	return &summary
}

// Plan implements backend.Configuration.
func (c *Configuration) Plan() *repo.Plan {
	return cudaplan.New(c.Configuration, c.request.DeclaredName, c.request.Directory)
}

func (c *Configuration) usedCompiler() string {
	return cmp.Or(c.request.DeviceCompiler, c.DefaultCompiler)
}
