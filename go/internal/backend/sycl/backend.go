// Package sycl is the SYCL back end. It finds DPC++ or ComputeCpp, and plans a repository whose C++ toolchain runs it.
// Unlike the CUDA back end, it cannot be saved or pinned, and does not check the compilers against each other.
package sycl

import (
	"fmt"
	"slices"
	"strings"

	"cuda_configure/go/internal/backend"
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
		Name:        Scope,
		Title:       "SYCL",
		OffPlanFile: "sycl/private/off.json",
		Settings:    settings.SyclVariables,
		Switch:      settings.NeedSycl,
		Hints:       settings.SyclHints,
		Declared:    settings.SyclDeclared(),
	}
}

// Off implements backend.Backend.
func (Backend) Off(system host.OS) *repo.Plan { return placeholderPlan(system, offMessage, false) }

// Bazelrc implements backend.Backend.
func (Backend) Bazelrc() []string {
	lines := append(bazelrc.SyclConfig(settings.SyclRepository),
		bazelrc.Line(bazelrc.Sycl, "--test_env=OCL_ICD_VENDORS"),
		bazelrc.Line("sycl_nodouble", "--config=sycl", "--cxxopt=-DTENSORFLOW_SYCL_NO_DOUBLE"),
		bazelrc.Line("sycl_asan", "--config=sycl", "--copt=-fsanitize=address", "--linkopt=-fsanitize=address"))
	return []string{bazelrc.Section("SYCL, with DPC++ or ComputeCpp.", lines...)}
}

// Configure implements backend.Backend.
func (Backend) Configure(request backend.Request) backend.Configuration {
	s, problems := settings.ReadSycl(request.Machine, request.Input)
	c := &Configuration{Diagnostics: problems, machine: request.Machine, settings: s}
	c.Diagnostics.Add(c.readTargets())
	c.Diagnostics.Add(c.find())
	if c.found() && c.machine.IsThisMachine() {
		c.probe()
	}
	for _, d := range c.Diagnostics {
		d.OnlyFor(Scope)
	}
	return c
}

// Advice implements backend.Configuration.
func (c *Configuration) Advice() diag.List { return c.Diagnostics.NonErrors() }

// Errors implements backend.Configuration.
func (c *Configuration) Errors() diag.List { return c.Diagnostics.Errors(Scope) }

// Failed implements backend.Configuration. No build flag avoids a SYCL error.
func (c *Configuration) Failed() bool { return len(c.Errors()) > 0 }

// Summary implements backend.Configuration.
func (c *Configuration) Summary() any { return c }

// Examine implements backend.Configuration.
func (c *Configuration) Examine() *backend.Findings {
	findings := &backend.Findings{
		SwitchedOn:   c.settings.Get(settings.NeedSycl).On,
		Installed:    c.found(),
		Healthy:      !c.Failed(),
		Facts:        map[string]any{"sycl": c},
		Problems:     slices.Clone(c.Diagnostics),
		NotInstalled: diag.SyclNotFound,
	}
	if !c.found() {
		if findings.SwitchedOn || c.settings.Get(settings.SyclPath).IsSet() {
			return findings
		}
		return nil
	}
	devices := c.devices()
	if len(devices) > 0 {
		findings.Facts["sycl_devices"] = devices
	} else if c.machine.IsThisMachine() {
		const fix = "Install an OpenCL or Level Zero driver, and set OCL_ICD_VENDORS if it is not in %s."
		findings.Problems.Add(diag.New(diag.NoSyclDevice, "The SYCL runtime in %s sees no device.", c.Path).
			WithFix(fix, "/etc/OpenCL/vendors"))
	}
	findings.Rows = []backend.Row{
		{Label: "SYCL", Text: fmt.Sprintf("%s %s (from %s)", c.Kind, c.Compiler, c.ChosenBy)},
		{Label: "SYCL devices", Lines: devices},
	}
	findings.Bazelrc = append(bazelrc.SyclConfig(c.settings.Repository()),
		bazelrc.Line(bazelrc.Sycl, bazelrc.RepoEnv(settings.SyclPath.Name, c.Path)))
	return findings
}

// devices returns the devices that sycl-ls or computecpp_info lists.
func (c *Configuration) devices() []string {
	var devices []string
	for _, name := range []string{"sycl-ls", "computecpp_info"} {
		for _, program := range c.machine.Programs(name, []string{c.machine.OS.Parent(c.Compiler)}) {
			output, _ := c.machine.Output(program)
			for line := range strings.Lines(output) {
				line = strings.Join(strings.Fields(line), " ")
				if strings.HasPrefix(line, "[") || strings.HasPrefix(line, "CL_DEVICE_NAME") {
					devices = append(devices, line)
				}
			}
		}
	}
	return devices
}
