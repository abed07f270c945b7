package cudaconf

import (
	"fmt"
	"path/filepath"
	"slices"

	"cuda_configure/go/internal/backend"
	"cuda_configure/go/internal/backend/cuda"
	"cuda_configure/go/internal/backend/registry"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/cudaconf/doctor"
	"cuda_configure/go/internal/cudaconf/findconfig"
	"cuda_configure/go/internal/repo"
)

// report prints the notes, warnings and errors, and returns whether there was no error.
func (in *invocation) report(c backend.Configuration) bool {
	problems := c.Errors()
	in.printProblems(slices.Concat(c.Advice(), problems))
	return len(problems) == 0
}

func runDetect(in *invocation) int {
	c := in.backend.Configure(in.Request)
	if !in.report(c) {
		return Misconfigured
	}
	return in.print(c.Summary())
}

func runSubstitutions(in *invocation) int {
	c := in.backend.Configure(in.Request)
	if !in.report(c) {
		return Misconfigured
	}
	return in.print(c.Plan().Substitutions)
}

// generated is the output of `cudaconf generate`, which the repository rule reads.
type generated struct {
	Substitutions  map[string]string `json:"substitutions"`
	Watch          []string          `json:"watch"`
	WatchTrees     []string          `json:"watch_trees"`
	Failed         bool              `json:"failed"`
	DriverPlatform string            `json:"driver_platform"`
	WatchVariables []string          `json:"watch_variables,omitempty"`
}

func runGenerate(in *invocation) int {
	if in.library != "" {
		return runLibrary(in)
	}
	if in.cacheDir != "" {
		dir, err := filepath.Abs(in.cacheDir)
		if err != nil {
			return in.cannotWrite(err)
		}
		in.Machine.LoadCache(dir)
		defer in.Machine.SaveCache()
	}
	in.ForBuilding = true
	if in.Machine.IsThisMachine() {
		in.Directory, _ = filepath.Abs(in.out)
	}
	c := in.backend.Configure(in.Request)
	if in.deferErrors {
		// The repository must load, so that its doctor runs. Its targets report the errors.
		in.printProblems(c.Advice())
	} else if !in.report(c) {
		return Misconfigured
	}
	return in.write(c.Plan(), c.Failed())
}

func (in *invocation) write(plan *repo.Plan, failed bool) int {
	if err := plan.Write(in.Machine, in.out); err != nil {
		return in.cannotWrite(err)
	}
	// Files in the neighbouring repositories are left out: the rule tracks those through their labels.
	out, _ := filepath.Abs(in.out)
	files, trees := in.Machine.WatchedAsOneTree(filepath.Dir(out))
	return in.print(generated{
		plan.Substitutions, in.nativePaths(files), in.nativePaths(trees), failed, plan.DriverPlatform,
		plan.WatchedVariables,
	})
}

func (in *invocation) nativePaths(paths []string) []string {
	natives := []string{}
	for _, path := range paths {
		native, err := in.Machine.NativePath(path)
		if err == nil {
			natives = append(natives, filepath.ToSlash(native))
		}
	}
	return natives
}

func runDoctor(in *invocation) int {
	report := doctor.Examine(registry.All, in.Request)
	if in.asJSON {
		in.print(report.JSON(in.Release))
	} else {
		doctor.Printer{Writer: in.Stdout, Colour: in.Terminal}.Print(report)
	}
	if !report.Healthy {
		return Misconfigured
	}
	return Success
}

// runSave serves TensorFlow's TF_CUDA_CONFIG_REPO, which only CUDA has.
func runSave(in *invocation) int {
	in.ForBuilding = true
	c := cuda.Configure(in.Request)
	if !in.report(c) {
		return Misconfigured
	}
	c.Diagnostics = c.Diagnostics.Where(func(d *diag.Diagnostic) bool { return d.Severity == diag.Error })
	if err := c.Save(in.out); err != nil {
		return in.cannotWrite(err)
	}
	return Success
}

// runFindConfig prints no warnings: callers of TensorFlow's script treat any text on standard error as a failure.
func runFindConfig(in *invocation) int {
	lines, problems := findconfig.FindConfig(cuda.Configure(in.Request).Configuration, in.args)
	if len(problems) > 0 {
		return in.fail(problems)
	}
	fmt.Fprint(in.Stdout, lines)
	return Success
}
