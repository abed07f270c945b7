package sycl

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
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

// Configuration implements backend.Configuration. Its JSON is what `cudaconf detect --sycl` prints.
type Configuration struct {
	// Kind is "dpcpp" or "computecpp". It is empty if nothing was found.
	Kind     string    `json:"kind"`
	Path     string    `json:"toolkit_path"`
	ChosenBy string    `json:"chosen_by"`
	Compiler string    `json:"compiler"`
	Version  version.V `json:"version"`
	// Runtime is the library that programs link, and LibraryDirs hold it and the libraries that it loads.
	Runtime     string   `json:"runtime"`
	LibraryDirs []string `json:"library_dirs"`
	IncludeDirs []string `json:"include_dirs"`
	Targets     []string `json:"targets"`

	HostCxx     *hostcc.Compiler `json:"host_cxx,omitempty"`
	HostC       *hostcc.Compiler `json:"host_c,omitempty"`
	Identity    string           `json:"identity,omitempty"`
	Diagnostics diag.List        `json:"diagnostics"`

	machine  *host.Machine
	settings *settings.Settings
}

func (c *Configuration) found() bool { return c.Kind != "" }

// implementation is one row of the table of SYCL compilers.
type implementation struct{ kind, compiler, runtime string }

var implementations = []implementation{
	{config.DPCpp, "icpx", "libsycl.so"},
	{config.ComputeCpp, "compute++", "libComputeCpp.so"},
}

// prefixPlaces are the places below a named directory that may hold a toolkit. Before 2024, oneAPI adds "linux".
var prefixPlaces = []string{".", "linux", "compiler/latest", "compiler/latest/linux", "latest", "latest/linux", ".."}

// libraryPlaces are relative to the prefix. oneAPI keeps the runtime's dependencies in components beside the compiler.
var libraryPlaces = []string{
	"lib", "compiler/lib/intel64_lin", "../../umf/latest/lib", "../../tcm/latest/lib", "../../tbb/latest/lib",
}

var targetName = regexp.MustCompile(`^[a-z0-9_.-]+$`)

func (c *Configuration) readTargets() *diag.Diagnostic {
	value := c.settings.Get(settings.SyclTargets)
	isSeparator := func(r rune) bool { return strings.ContainsRune(",; \t\r\n\"'", r) }
	c.Targets = strings.FieldsFunc(strings.ToLower(value.Text), isSeparator)
	for _, target := range c.Targets {
		if !targetName.MatchString(target) {
			const format = "%s has the entry %q, which is not a device target."
			return diag.New(diag.BadSetting, format, value.Source, target).
				WithFix("Write entries such as spir64 or spir64_x86_64.")
		}
	}
	return nil
}

func (c *Configuration) find() *diag.Diagnostic {
	const wanted = "bin/icpx with lib/libsycl.so, or bin/compute++ with lib/libComputeCpp.so,"
	if c.machine.OS != host.Linux {
		return diag.New(diag.UnsupportedSystem, "SYCL is configured only on Linux.").
			WithFix("Build without --config=sycl.")
	}
	for _, variable := range []*settings.Variable{settings.SyclPath, settings.ComputeCppPath} {
		value := c.settings.Get(variable)
		if !value.IsSet() {
			continue
		}
		if c.findIn(value) {
			return nil
		}
		return diag.New(diag.SyclNotFound, "%s names %s, which holds no SYCL compiler.", value.Source, value.Paths[0]).
			Looked(wanted, value.Paths).
			WithFix("Point SYCL_TOOLKIT_PATH at DPC++, or unset %s to search the standard places.", value.Source)
	}
	var looked []string
	for _, origin := range c.defaultOrigins() {
		if c.findIn(origin) {
			return nil
		}
		looked = append(looked, origin.Paths...)
	}
	return diag.New(diag.SyclNotFound, "No SYCL compiler was found.").
		Looked(wanted, append(looked, "PATH")).
		WithFix("Install Intel's DPC++ (conda: dpcpp_impl_linux-64 and intel-opencl-rt), or name it in %s.",
			settings.SyclPath.Name)
}

// defaultOrigins returns where to look when no setting says, in order.
func (c *Configuration) defaultOrigins() []settings.Value {
	system := c.machine.OS
	var origins []settings.Value
	for _, name := range settings.SyclHints {
		origins = append(origins, c.settings.Hint(name))
	}
	for _, each := range implementations {
		for _, program := range c.machine.Programs(each.compiler, c.settings.SearchPath()) {
			bin := system.Parent(c.machine.Resolve(program))
			origins = append(origins, settings.Value{Source: each.compiler + " on PATH", Paths: []string{bin}})
		}
	}
	inHome := system.Join(c.settings.Raw("HOME"), "intel/oneapi")
	standard := []string{"/opt/intel/oneapi", inHome, "/usr/local/computecpp"}
	return append(origins, settings.Value{Source: "the standard places", Paths: standard})
}

func (c *Configuration) findIn(origin settings.Value) bool {
	for _, dir := range origin.Paths {
		c.machine.Watch(dir)
		for _, place := range prefixPlaces {
			if place == ".." && !strings.HasSuffix(dir, "/bin") {
				continue
			}
			if c.findAt(c.machine.OS.Join(dir, place)) {
				c.ChosenBy = origin.Source
				return true
			}
		}
	}
	return false
}

func (c *Configuration) findAt(prefix string) bool {
	machine, system := c.machine, c.machine.OS
	for _, each := range implementations {
		program := system.Join(prefix, "bin", each.compiler)
		if !machine.IsFile(program) || !machine.IsFile(system.Join(prefix, "lib", each.runtime)) {
			continue
		}
		machine.Watch(program)
		c.Kind = each.kind
		c.Path = machine.Resolve(prefix)
		c.Compiler = system.Join(c.Path, "bin", each.compiler)
		c.Runtime = system.Join(c.Path, "lib", each.runtime)
		c.IncludeDirs = []string{system.Join(c.Path, "include")}
		for _, place := range libraryPlaces {
			c.LibraryDirs = append(c.LibraryDirs, machine.Glob(c.Path, place)...)
		}
		return true
	}
	return false
}

// probe describes the host compilers and DPC++, and computes the digest of the toolkit.
func (c *Configuration) probe() {
	prober := hostcc.NewProber(c.machine, c.settings)
	choose := func(variable *settings.Variable, usualName string) *hostcc.Compiler {
		chosen, problem := prober.NamedOrDefault(c.settings.Get(variable), usualName)
		c.Diagnostics.Add(problem)
		return chosen
	}
	c.HostCxx = choose(settings.SyclHostCxx, "g++")
	c.HostC = choose(settings.SyclHostC, "gcc")
	sum := sha256.New()
	c.machine.Fingerprint(sum, c.Compiler)
	c.machine.Fingerprint(sum, c.Runtime)
	if c.Kind == config.DPCpp {
		dpcpp, problem := prober.Probe(c.Compiler, c.ChosenBy)
		c.Diagnostics.Add(problem)
		if dpcpp != nil {
			c.Version = dpcpp.Version
			c.IncludeDirs = append(c.IncludeDirs, dpcpp.IncludeDirs...)
			sum.Write([]byte(dpcpp.Identity))
		}
	}
	c.Identity = hex.EncodeToString(sum.Sum(nil))
}
