package cuda

import (
	"slices"
	"sync"

	"cuda_configure/go/internal/backend"
	"cuda_configure/go/internal/backend/cuda/check"
	"cuda_configure/go/internal/backend/cuda/detect"
	"cuda_configure/go/internal/backend/cuda/trial"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/cuda/gpu"
	"cuda_configure/go/internal/settings"
)

// The outcomes of a trial.
const (
	passed = "passed"
	failed = "failed"
	notRun = "not run"
)

// examination is a configuration with the doctor's further findings.
type examination struct {
	*Configuration
	otherInstalls []detect.Install
	hardware      gpu.Machine
	// trials holds an outcome for each device compiler.
	trials map[string]string
}

// Examine implements backend.Configuration.
func (c *Configuration) Examine() *backend.Findings {
	e := &examination{Configuration: c, trials: map[string]string{}}
	e.findOtherInstalls()
	e.runTrials()
	e.checkHardware()
	c.WithholdVariables(false)
	if c.Toolkit != nil {
		// Too long for a report.
		c.Tools = nil
		c.Headers = nil
	}
	return &backend.Findings{
		SwitchedOn: c.settings.Get(settings.NeedCuda).On,
		Installed:  c.Toolkit != nil,
		Healthy:    len(c.Errors()) == 0,
		Rows:       e.rows(),
		Facts: map[string]any{
			"configuration":  c.Configuration,
			"other_installs": e.otherInstalls,
			"machine":        e.hardware,
			"trials":         e.trials,
		},
		Problems:     e.problemsToReport(),
		NotInstalled: diag.ToolkitNotFound,
		Bazelrc:      e.bazelrc(),
	}
}

func (e *examination) findOtherInstalls() {
	installs := detect.NewFinder(e.request.Machine, e.settings, detect.Target{}).FindInstalls()
	e.otherInstalls = slices.DeleteFunc(installs, func(install detect.Install) bool {
		return e.Toolkit != nil && install.Path == e.Path
	})
}

func (e *examination) checkHardware() {
	e.hardware = check.QueryGPUs(e.request.Machine, e.settings, e.Toolkit)
	if e.Toolkit != nil {
		e.Diagnostics.Add(check.DriverAndGPUs(e.hardware, e.Version, e.Capabilities)...)
	}
}

func (e *examination) runTrials() {
	failures := make(diag.List, len(compilers.DeviceCompilers))
	var running sync.WaitGroup
	for i, name := range compilers.DeviceCompilers {
		if !trial.Possible(e.request.Machine, e.Configuration.Configuration, name) {
			e.trials[name] = notRun
			continue
		}
		e.trials[name] = passed
		running.Add(1)
		go func() {
			defer running.Done()
			failures[i] = trial.Run(e.request.Machine, e.Configuration.Configuration, e.request.Cudacc, name)
		}()
	}
	running.Wait()
	for i, failure := range failures {
		if failure != nil {
			e.trials[compilers.DeviceCompilers[i]] = failed
			e.Diagnostics.Add(failure)
		}
	}
}

// problemsToReport leaves out repeated messages, and optional libraries that are simply not installed.
// It keeps one problem for a library and its parts.
func (e *examination) problemsToReport() diag.List {
	var problems diag.List
	reported := map[*catalog.Component]bool{}
	for _, d := range e.Diagnostics {
		if d.Scope == compilers.Clang && e.OS == host.Windows && e.usedCompiler() != compilers.Clang {
			continue // clang is never the device compiler on Windows.
		}
		row := catalog.Named(d.Scope)
		if row != nil {
			simplyAbsent := d.Name == diag.ComponentNotFound && d.LookedFor != "" && len(d.Details) == 0
			if simplyAbsent || reported[row.HeaderOwner()] {
				continue
			}
			reported[row.HeaderOwner()] = true
		}
		isOfUnusedCompiler := slices.Contains(compilers.DeviceCompilers, d.Scope) && d.Scope != e.usedCompiler()
		if isOfUnusedCompiler && d.Severity == diag.Error {
			d = e.asNote(d)
		}
		if !slices.ContainsFunc(problems, func(old *diag.Diagnostic) bool { return old.Message == d.Message }) {
			problems = append(problems, d)
		}
	}
	return problems
}

// asNote turns an error of the unused device compiler into a note, unless the compiler in use has the same error.
func (e *examination) asNote(problem *diag.Diagnostic) *diag.Diagnostic {
	isSame := func(other *diag.Diagnostic) bool { return other.Message == problem.Message }
	if slices.ContainsFunc(e.Diagnostics.Errors(e.usedCompiler()), isSame) {
		return problem
	}
	note := *problem
	note.Severity = diag.Note
	note.Details = slices.Concat(note.Details, []string{"This matters only if you build with " + note.Scope + "."})
	return &note
}
