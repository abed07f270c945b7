package split

import (
	"errors"
	"os/exec"
	"slices"
	"strings"

	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/run"
)

// readClang fills the plan from the output of `clang -###`, and returns clang's diagnostics.
func (p *Plan) readClang(text string) (messages string, err error) {
	var commands []Command
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, ` "`) {
			commands = append(commands, argv.GccWords(line))
		} else if run.BeginsDiagnostic(line) {
			messages += line
		}
	}
	for _, c := range commands {
		if !strings.Contains(c[0], "/") {
			if c[0], err = exec.LookPath(c[0]); err != nil {
				return "", err
			}
		}
	}
	return messages, p.groupClang(commands)
}

// groupClang assigns each command to its part of the plan. It fails at a command that it does not recognise.
func (p *Plan) groupClang(commands []Command) error {
	before, err := p.cutFinish(commands)
	if err != nil {
		return err
	}
	isForDevice := func(c Command) bool { return slices.Contains(c, "-fcuda-is-device") }
	if slices.ContainsFunc(p.Finish, isForDevice) {
		return errors.New("it compiles device code after fatbinary")
	}
	for _, c := range before {
		switch {
		case isForDevice(c):
			err = p.addDevice(strings.TrimPrefix(c.valueOf("-target-cpu"), "sm_"), c)
		case c.is("ptxas"):
			err = p.addAssembly(c)
		default:
			err = unknownStep(c)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
