// Package sycl configures @local_config_sycl, through the same stages as CUDA.
package sycl

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/hostcc"
	"cuda_configure/go/internal/settings"
)

// Scope marks SYCL's errors, which never stop a CUDA build.
const Scope = "sycl"

// Configuration is what `cudaconf detect --sycl` prints.
type Configuration struct {
	// Kind is "dpcpp" or "computecpp". It is empty if nothing was found.
	Kind     string    `json:"kind"`
	Path     string    `json:"toolkit_path"`
	ChosenBy string    `json:"chosen_by"`
	Compiler string    `json:"compiler"`
	Version  version.V `json:"version"`
	// Runtime is the library that programs link, and LibraryDirs are where it and what it loads are.
	Runtime     string   `json:"runtime"`
	LibraryDirs []string `json:"library_dirs"`
	IncludeDirs []string `json:"include_dirs"`
	Targets     []string `json:"targets"`

	HostCxx     *hostcc.Compiler `json:"host_cxx,omitempty"`
	HostC       *hostcc.Compiler `json:"host_c,omitempty"`
	Identity    string           `json:"identity,omitempty"`
	Diagnostics diag.List        `json:"diagnostics"`
}

// Errors returns what stops a SYCL build.
func (c *Configuration) Errors() diag.List { return c.Diagnostics.Errors(Scope) }

// implementation is one row of the table of SYCL compilers.
type implementation struct{ kind, compiler, runtime string }

var implementations = []implementation{
	{config.DPCpp, "icpx", "libsycl.so"},
	{config.ComputeCpp, "compute++", "libComputeCpp.so"},
}

// below are the places of a toolkit in a directory that a user or a hint names. 2023 and earlier add "linux".
var below = []string{".", "linux", "compiler/latest", "compiler/latest/linux", "latest", "latest/linux", ".."}

// Run configures. What went wrong is in the result's diagnostics.
func Run(h *host.Machine, input settings.Input) *Configuration {
	s, problems := settings.ReadSycl(h, input)
	c := &Configuration{Diagnostics: problems}
	c.Diagnostics.Add(c.readTargets(s.Get(settings.SyclTargets)))
	if problem := c.find(h, s); problem != nil {
		c.Diagnostics.Add(problem)
	} else if h.Live() {
		c.probe(h, s)
	}
	for _, d := range c.Diagnostics {
		d.Only(Scope)
	}
	return c
}

var targetName = regexp.MustCompile(`^[a-z0-9_.-]+$`)

func (c *Configuration) readTargets(value settings.Value) *diag.Diagnostic {
	c.Targets = strings.FieldsFunc(strings.ToLower(value.Text), func(r rune) bool { return strings.ContainsRune(",; \t\r\n\"'", r) })
	if i := slices.IndexFunc(c.Targets, func(target string) bool { return !targetName.MatchString(target) }); i >= 0 {
		return diag.New(diag.BadSetting, "%s has the entry %q, which is not a device target.", value.Source, c.Targets[i]).WithFix("Write entries such as spir64 or spir64_x86_64.")
	}
	return nil
}

func (c *Configuration) find(h *host.Machine, s *settings.Settings) *diag.Diagnostic {
	const wanted = "bin/icpx with lib/libsycl.so, or bin/compute++ with lib/libComputeCpp.so,"
	if h.OS != host.Linux {
		return diag.New(diag.UnsupportedSystem, "SYCL is configured only on Linux.").WithFix("Build without --config=sycl.")
	}
	for _, variable := range []*settings.Variable{settings.SyclPath, settings.ComputeCppPath} {
		if value := s.Get(variable); value.IsSet() {
			if c.findIn(h, value) {
				return nil
			}
			return diag.New(diag.SyclNotFound, "%s names %s, which holds no SYCL compiler.", value.Source, value.Paths[0]).Looked(wanted, value.Paths).
				WithFix("Point SYCL_TOOLKIT_PATH at DPC++, or unset %s to search the standard places.", value.Source)
		}
	}
	var origins []settings.Value
	for _, name := range settings.SyclHints {
		origins = append(origins, s.Hint(name))
	}
	for _, each := range implementations {
		for _, program := range h.Programs(each.compiler, s.SearchPath()) {
			origins = append(origins, settings.Value{Source: each.compiler + " on PATH", Paths: []string{h.OS.Parent(h.Resolve(program))}})
		}
	}
	standard := []string{"/opt/intel/oneapi", h.OS.Join(s.Raw("HOME"), "intel/oneapi"), "/usr/local/computecpp"}
	var looked []string
	for _, origin := range append(origins, settings.Value{Source: "the standard places", Paths: standard}) {
		if c.findIn(h, origin) {
			return nil
		}
		looked = append(looked, origin.Paths...)
	}
	return diag.New(diag.SyclNotFound, "No SYCL compiler was found.").Looked(wanted, append(looked, "PATH")).
		WithFix("Install Intel's DPC++ (conda: dpcpp_impl_linux-64 and intel-opencl-rt), or name it in SYCL_TOOLKIT_PATH.")
}

func (c *Configuration) findIn(h *host.Machine, origin settings.Value) bool {
	for _, dir := range origin.Paths {
		h.Watch(dir)
		for _, place := range below {
			for _, each := range implementations {
				prefix := h.OS.Join(dir, place)
				program, runtime := h.OS.Join(prefix, "bin", each.compiler), h.OS.Join(prefix, "lib", each.runtime)
				if (place != ".." || strings.HasSuffix(dir, "/bin")) && h.IsFile(program) && h.IsFile(runtime) {
					h.Watch(program)
					c.Kind, c.ChosenBy = each.kind, origin.Source
					c.describe(h, h.Resolve(prefix), each)
					return true
				}
			}
		}
	}
	return false
}

func (c *Configuration) describe(h *host.Machine, prefix string, each implementation) {
	c.Path, c.Compiler, c.Runtime = prefix, h.OS.Join(prefix, "bin", each.compiler), h.OS.Join(prefix, "lib", each.runtime)
	c.IncludeDirs = []string{h.OS.Join(prefix, "include")}
	// oneAPI keeps what the runtime loads in components beside the compiler.
	for _, pattern := range []string{"lib", "compiler/lib/intel64_lin", "../../umf/latest/lib", "../../tcm/latest/lib", "../../tbb/latest/lib"} {
		c.LibraryDirs = append(c.LibraryDirs, h.Glob(prefix, pattern)...)
	}
}

func (c *Configuration) probe(h *host.Machine, s *settings.Settings) {
	prober := hostcc.NewProber(h, s)
	choose := func(variable *settings.Variable, usualName string) *hostcc.Compiler {
		chosen, problem := prober.NamedOrDefault(s.Get(variable), usualName)
		c.Diagnostics.Add(problem)
		return chosen
	}
	c.HostCxx, c.HostC = choose(settings.SyclHostCxx, "g++"), choose(settings.SyclHostC, "gcc")
	sum := sha256.New()
	h.Fingerprint(sum, c.Compiler)
	h.Fingerprint(sum, c.Runtime)
	if c.Kind == config.DPCpp {
		own, problem := prober.Probe(c.Compiler, c.ChosenBy)
		if c.Diagnostics.Add(problem); own != nil {
			c.Version, c.IncludeDirs = own.Version, append(c.IncludeDirs, own.IncludeDirs...)
			sum.Write([]byte(own.Identity))
		}
	}
	c.Identity = hex.EncodeToString(sum.Sum(nil))
}

// Devices returns what the implementation's own program lists.
func (c *Configuration) Devices(h *host.Machine) []string {
	var devices []string
	for _, program := range []string{"sycl-ls", "computecpp_info"} {
		if found := h.Programs(program, []string{h.OS.Parent(c.Compiler)}); len(found) > 0 {
			output, _ := h.Ask(found[0])
			for line := range strings.Lines(output) {
				if line = strings.TrimSpace(line); strings.HasPrefix(line, "[") || strings.HasPrefix(line, "CL_DEVICE_NAME") {
					devices = append(devices, strings.Join(strings.Fields(line), " "))
				}
			}
		}
	}
	return devices
}
