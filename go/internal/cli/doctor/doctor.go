// Package doctor examines a machine and reports everything about its CUDA at once.
package doctor

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"cuda_configure/go/internal/backend/cuda/capability"
	"cuda_configure/go/internal/backend/cuda/catalog"
	"cuda_configure/go/internal/backend/cuda/check"
	"cuda_configure/go/internal/backend/cuda/configure"
	"cuda_configure/go/internal/backend/cuda/detect"
	"cuda_configure/go/internal/backend/cuda/gpu"
	"cuda_configure/go/internal/backend/sycl"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/cli/trial"
	"cuda_configure/go/internal/settings"
)

// Report is what `cudaconf doctor --json` prints.
type Report struct {
	Release string `json:"release"`
	// Healthy means that the default device compiler can build.
	Healthy       bool                     `json:"healthy"`
	Configuration *configure.Configuration `json:"configuration"`
	OtherInstalls []detect.Install         `json:"other_installs"`
	Machine       gpu.Machine              `json:"machine"`
	// Sycl is nil unless SYCL is switched on or installed.
	Sycl        *sycl.Configuration `json:"sycl,omitempty"`
	SyclDevices []string            `json:"sycl_devices,omitempty"`
	// Trials holds "passed", "failed" or "not run" for each device compiler.
	Trials map[string]string `json:"trials"`
	// Problems leaves out the optional components that are simply not installed.
	Problems diag.List `json:"problems"`
	Bazelrc  []string  `json:"bazelrc"`
}

// Examine completes a configuration with all that is too slow, or of no use, at fetch time.
func Examine(h *host.Machine, input settings.Input, c *configure.Configuration) *Report {
	s, _ := settings.Read(h, input)
	r := &Report{Configuration: c, Trials: map[string]string{}}
	r.OtherInstalls = slices.DeleteFunc(detect.NewFinder(h, s, detect.Target{}).Survey(), func(other detect.Install) bool {
		return c.Toolkit != nil && other.Path == c.Path
	})
	deviceQuery := ""
	if c.Toolkit != nil {
		deviceQuery = c.Tools["bin/"+h.OS.Exe("__nvcc_device_query")]
	}
	r.Machine = gpu.Query(h, s.SearchPath(), deviceQuery)
	r.runTrials(h)
	if c.Toolkit != nil {
		c.Diagnostics.Add(check.Machine(r.Machine, c.Version, c.Capabilities)...)
		c.Tools, c.Headers = nil, nil
	}
	r.Healthy = len(c.Blocking(c.DefaultCompiler)) == 0
	r.Problems = worthReading(c)
	r.Bazelrc = r.bazelrc(s)
	r.examineSycl(h, input)
	return r
}

func (r *Report) examineSycl(h *host.Machine, input settings.Input) {
	input.Attributes = nil // Those are cuda_configure's.
	s, _ := settings.ReadSycl(h, input)
	c := sycl.Run(h, input)
	if c.Kind == "" && !s.Get(settings.NeedSycl).On && !s.Get(settings.SyclPath).IsSet() {
		return
	}
	r.Sycl = c
	r.Problems.Add(c.Diagnostics...)
	if c.Kind == "" || !h.Live() {
		return
	}
	if r.SyclDevices = c.Devices(h); len(r.SyclDevices) == 0 {
		r.Problems.Add(diag.New(diag.NoSyclDevice, "The SYCL runtime in %s sees no device.", c.Path).
			WithFix("Install an OpenCL or Level Zero driver, and set OCL_ICD_VENDORS if it is not in /etc/OpenCL/vendors."))
	}
	// One who uses only SYCL has no problem in lacking CUDA.
	if cuda, _ := settings.Read(h, input); r.Configuration.Toolkit == nil && s.Get(settings.NeedSycl).On && !cuda.Get(settings.NeedCuda).On {
		r.Problems = r.Problems.Where(func(d *diag.Diagnostic) bool { return d.Name != diag.ToolkitNotFound })
		r.Healthy, r.Bazelrc = len(c.Errors()) == 0, nil
	}
	r.Bazelrc = append(r.Bazelrc,
		"build:sycl --repo_env=TF_NEED_SYCL=1 --repo_env="+quote("SYCL_TOOLKIT_PATH="+c.Path),
		"build:sycl --crosstool_top=@local_config_sycl//crosstool:toolchain --extra_toolchains=@local_config_sycl//toolchains:all",
		"build:sycl --define=using_sycl=true")
}

func (r *Report) runTrials(h *host.Machine) {
	c, compilers := r.Configuration, []string{check.Nvcc, check.Clang}
	failures := make(diag.List, len(compilers))
	var running sync.WaitGroup
	for i, name := range compilers {
		if r.Trials[name] = "not run"; h.Live() && len(c.Blocking(name)) == 0 {
			r.Trials[name] = "passed"
			running.Add(1)
			go func() {
				defer running.Done()
				failures[i] = trial.Compile(h, c, name)
			}()
		}
	}
	running.Wait()
	for i, failure := range failures {
		if failure != nil {
			r.Trials[compilers[i]] = "failed"
			c.Diagnostics.Add(failure)
		}
	}
}

// worthReading keeps the problems of components that are there and broken, each family's once.
func worthReading(c *configure.Configuration) diag.List {
	var problems diag.List
	families := map[*catalog.Component]bool{}
	for _, d := range c.Diagnostics {
		if d.Scope == check.Clang && c.OS == host.Windows && c.DefaultCompiler != check.Clang {
			continue // Nothing that the user could repair.
		}
		if row := catalog.Named(d.Scope); row != nil {
			simplyAbsent := d.Name == diag.ComponentNotFound && d.LookedFor != "" && len(d.Details) == 0
			if simplyAbsent || families[row.HeaderOwner()] {
				continue
			}
			families[row.HeaderOwner()] = true
		}
		if !slices.ContainsFunc(problems, func(old *diag.Diagnostic) bool { return old.Message == d.Message }) {
			problems = append(problems, d)
		}
	}
	return problems
}

// bazelrc returns lines that pin what was found, so that builds do not depend on the shell they start from.
func (r *Report) bazelrc(s *settings.Settings) []string {
	c := r.Configuration
	variables := []string{"TF_NEED_CUDA=1"}
	pin := func(variable *settings.Variable, value string) {
		variables = append(variables, variable.Name+"="+value)
	}
	if c.Toolkit != nil {
		if given := s.Get(settings.ToolkitPath); given.IsSet() {
			pin(settings.ToolkitPath, strings.Join(given.Paths, ","))
		} else if !s.Get(settings.CudaPaths).IsSet() {
			pin(settings.ToolkitPath, c.Path)
		}
		if capabilities := r.suggestedCapabilities(s); len(capabilities) > 0 {
			pin(settings.ComputeCapabilities, strings.Join(capabilities, ","))
		}
	} else if len(r.OtherInstalls) > 0 {
		pin(settings.ToolkitPath, r.OtherInstalls[0].Path)
	}
	if !c.Failed() {
		for _, variable := range settings.Variables {
			pinned := slices.Contains([]*settings.Variable{
				settings.NeedCuda, settings.ToolkitPath, settings.ComputeCapabilities, settings.CudaHome, settings.CudaPath, settings.CondaPrefix,
			}, variable)
			if value := s.Get(variable); value.IsSet() && !pinned && !strings.HasPrefix(value.Source, "attribute") {
				pin(variable, value.Text)
			}
		}
	}
	var lines []string
	for _, variable := range variables {
		lines = append(lines, "build:cuda --repo_env="+quote(variable))
	}
	return append(lines,
		"build:cuda --crosstool_top=@local_config_cuda//crosstool:toolchain --extra_toolchains=@local_config_cuda//toolchains:all",
		"build:cuda --define=using_cuda=true --define=using_cuda_nvcc=true",
		"build:cuda_clang --config=cuda --define=using_cuda_nvcc=false --define=using_cuda_clang=true")
}

func (r *Report) suggestedCapabilities(s *settings.Settings) []string {
	c := r.Configuration
	if s.Get(settings.ComputeCapabilities).IsSet() && !c.Failed() {
		return capability.Names(c.Capabilities)
	}
	supported := c.Compilers[check.Nvcc].Support.Known()
	return capability.Names(slices.DeleteFunc(r.Machine.Archs(), func(a capability.Arch) bool { return !slices.Contains(supported, a) }))
}

// quote protects a word from .bazelrc's splitting.
func quote(word string) string {
	if !strings.ContainsAny(word, " \t\"'\\#") {
		return word
	}
	return fmt.Sprintf(`"%s"`, strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(word))
}
