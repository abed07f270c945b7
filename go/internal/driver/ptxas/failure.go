package ptxas

import (
	"os"
	"path"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/process"
	"cuda_configure/go/internal/driver/run"
)

// Failure finds the architectures for which a compile's ptxas failed.
type Failure struct {
	Job       *run.Job
	UsesClang bool
}

// Investigate is for run.Job.Investigate. The compiler mixes the errors of all architectures, so ptxas is run again for
// each one alone. If that shows no error, the messages are returned unchanged.
func (f Failure) Investigate(supervisor *process.Supervisor, messages string) string {
	if !slices.ContainsFunc(strings.Split(messages, "\n"), isError) {
		return messages
	}
	flag := run.NvccDryRun
	if f.UsesClang {
		flag = run.ClangDryRun
	}
	commands, _ := f.Job.DryRun(supervisor, flag)
	commands = slices.DeleteFunc(commands, func(command []string) bool {
		// nvcc has kept its PTX in the scratch directory, but clang must make it again.
		return !isPtxas(command) && !slices.Contains(command, "-fcuda-is-device")
	})
	assemblies := slices.DeleteFunc(slices.Clone(commands), func(command []string) bool { return !isPtxas(command) })
	var errors string
	if len(assemblies) == 1 {
		errors = errorsFor(architecture(assemblies[0]), messages)
	} else {
		errors = f.repeat(supervisor, commands)
	}
	if errors == "" {
		return messages
	}
	return withErrors(messages, errors)
}

// repeat runs the commands again, and returns ptxas's errors, each with its architecture.
func (f Failure) repeat(supervisor *process.Supervisor, commands [][]string) (errors string) {
	for _, command := range commands {
		if isPtxas(command) && !slices.ContainsFunc(command[1:], isPTX) {
			continue // The compile stopped before this architecture.
		}
		program := command[0]
		if !f.UsesClang {
			program = path.Join(path.Dir(f.Job.Program), "ptxas"+path.Ext(f.Job.Program))
		}
		var output strings.Builder
		if _, err := supervisor.Run(program, command[1:], f.Job.Env(), &output, &output); err != nil {
			return ""
		}
		errors += errorsFor(architecture(command), output.String())
	}
	return errors
}

func isPtxas(command []string) bool { return path.Base(command[0]) == "ptxas" }

func isPTX(word string) bool {
	_, err := os.Stat(word)
	return err == nil && (path.Ext(word) == ".ptx" || path.Ext(word) == ".s")
}

// architecture returns the target of a ptxas command, as nvcc or clang writes it.
func architecture(command []string) string {
	for i, word := range command {
		if arch, isNamed := strings.CutPrefix(word, "-arch="); isNamed {
			return arch
		}
		if word == "--gpu-name" && i+1 < len(command) {
			return command[i+1]
		}
	}
	return ""
}
