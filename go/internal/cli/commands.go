package cli

import (
	"fmt"
	"path/filepath"
	"slices"

	"cuda_configure/go/internal/backend/cuda/configure"
	"cuda_configure/go/internal/backend/sycl"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/cli/doctor"
	"cuda_configure/go/internal/cli/findconfig"
	"cuda_configure/go/internal/cli/trial"
	"cuda_configure/go/internal/repo"
	"cuda_configure/go/internal/repo/cudaplan"
)

func (in *invocation) configuration(withIdentity bool) *configure.Configuration {
	if in.from != "" {
		return configure.Load(in.host, in.from)
	}
	pinned, problem := in.pinned()
	if problem != nil {
		return configure.Failure(in.host, problem)
	}
	c := configure.Run(in.host, in.input, configure.Options{Pinned: pinned, WithIdentity: withIdentity})
	if withIdentity {
		trial.IfUntried(in.host, c)
	}
	return c
}

// usable reports the notes and warnings, and the errors if the default compiler cannot build.
func (in *invocation) usable(c *configure.Configuration) bool {
	problems := c.Blocking(c.DefaultCompiler)
	in.say(slices.Concat(c.Diagnostics.Advice(), problems))
	return len(problems) == 0
}

func runDetect(in *invocation) int {
	c := in.configuration(false)
	if !in.usable(c) {
		return Misconfigured
	}
	c.Headers = nil
	return in.print(c)
}

func runSubstitutions(in *invocation) int {
	c := in.configuration(false)
	if !in.usable(c) {
		return Misconfigured
	}
	return in.print(cudaplan.New(c, in.repository).Substitutions)
}

// generated is what the repository rule reads.
type generated struct {
	Substitutions map[string]string `json:"substitutions"`
	Watch         []string          `json:"watch"`
	Failed        bool              `json:"failed"`
}

func runGenerate(in *invocation) int {
	if in.library != "" {
		return runLibrary(in)
	}
	c := in.configuration(true)
	if in.deferErrors {
		// The repository must load, so that its doctor runs. Its targets report the errors.
		in.say(c.Diagnostics.Advice())
	} else if !in.usable(c) {
		return Misconfigured
	}
	return in.write(cudaplan.New(c, in.repository), c.Failed())
}

func (in *invocation) write(repository *repo.Plan, failed bool) int {
	if err := repository.Write(in.host, in.out); err != nil {
		return in.cannotWrite(err)
	}
	watch := []string{}
	for _, path := range in.host.Watched() {
		if native, err := in.host.Native(path); err == nil {
			watch = append(watch, filepath.ToSlash(native))
		}
	}
	return in.print(generated{repository.Substitutions, watch, failed})
}

func runSave(in *invocation) int {
	c := in.configuration(true)
	if !in.usable(c) {
		return Misconfigured
	}
	c.Diagnostics = c.Diagnostics.Where(func(d *diag.Diagnostic) bool { return d.Severity == diag.Error })
	if err := c.Save(in.out); err != nil {
		return in.cannotWrite(err)
	}
	return Success
}

// runFindConfig prints no advice: the script's callers take anything on standard error for a failure.
func runFindConfig(in *invocation) int {
	lines, problems := findconfig.FindConfig(in.configuration(false), in.args)
	if len(problems) > 0 {
		return in.fail(problems)
	}
	fmt.Fprint(in.Stdout, lines)
	return Success
}

func runDoctor(in *invocation) int {
	report := doctor.Examine(in.host, in.input, in.configuration(false))
	report.Release = in.Release
	if in.asJSON {
		in.print(report)
	} else {
		doctor.Printer{Writer: in.Stdout, Colour: in.Terminal}.Print(report)
	}
	if !report.Healthy {
		return Misconfigured
	}
	return Success
}

// runSycl keeps quiet for the repository rule, which runs for CPU and CUDA builds too.
func runSycl(in *invocation, command string) int {
	c := sycl.Run(in.host, in.input)
	problems := c.Errors()
	switch {
	case len(problems) > 0 && !in.deferErrors:
		return in.fail(problems)
	case command == "detect":
		return in.print(c)
	case command == "substitutions":
		return in.print(c.Plan(in.host).Substitutions)
	}
	return in.write(c.Plan(in.host), len(problems) > 0)
}
