package host

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// ProbeTime is how long a program may take to answer a question about itself.
const ProbeTime = 10 * time.Second

// ErrNoAnswer means that a program was stopped at its time limit.
var ErrNoAnswer = errors.New("it did not answer")

// Command is a program to run, with no shell in between.
type Command struct {
	Program string
	Args    []string
	// Env is added to this process's variables, or replaces them if Isolated is set.
	Env      []string
	Isolated bool
	Dir      string
	// Limit replaces ProbeTime.
	Limit time.Duration
	// Repeatable is set if the answer depends only on installed files, so that it may be remembered.
	Repeatable bool
}

// Ask runs a program and returns all that it printed.
func (h *Machine) Ask(program string, args ...string) (string, error) {
	return h.Run(Command{Program: program, Args: args})
}

// AskAboutItself is Ask for an answer that only a change of the program would change.
func (h *Machine) AskAboutItself(program string, args ...string) (string, error) {
	return h.Run(Command{Program: program, Args: args, Repeatable: true})
}

// Run returns standard output and standard error together, also when the program fails.
func (h *Machine) Run(c Command) (string, error) {
	if !h.Live() {
		return "", errors.New("nothing is run in a tree that is only inspected")
	}
	return h.memory.answer(c, c.run)
}

func (c Command) run() (string, error) {
	if c.Limit == 0 {
		c.Limit = ProbeTime
	}
	ctx, cancel := context.WithTimeout(context.Background(), c.Limit)
	defer cancel()
	cmd := exec.CommandContext(ctx, c.Program, c.Args...)
	if !c.Isolated {
		cmd.Env = os.Environ()
	}
	cmd.Env = append(append(cmd.Env, "LC_ALL=C"), c.Env...)
	cmd.Dir = c.Dir
	cmd.WaitDelay = time.Second
	endWithChildren(cmd)
	// Apart, because a compiler's two streams would interleave in the middle of a line.
	var stdout, stderr boundedBuffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	output := strings.ReplaceAll(string(stdout)+"\n"+string(stderr), "\r\n", "\n")
	switch {
	case ctx.Err() != nil:
		return output, fmt.Errorf("%w within %s", ErrNoAnswer, c.Limit)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return output, err
	}
	return output, nil
}

// boundedBuffer drops what a program prints beyond MaxTextSize.
type boundedBuffer []byte

func (b *boundedBuffer) Write(data []byte) (int, error) {
	*b = append(*b, data[:min(len(data), MaxTextSize-len(*b))]...)
	return len(data), nil
}

// Excerpt returns the lines of a program's output that best explain a failure.
func Excerpt(output string) []string {
	const most = 6
	var all, errorLines []string
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		line = fmt.Sprintf("| %.300s", line)
		all = append(all, line)
		if strings.Contains(line, "error") || strings.Contains(line, "fatal") {
			errorLines = append(errorLines, line)
		}
	}
	if len(errorLines) > 0 {
		return errorLines[:min(len(errorLines), most)]
	}
	return all[max(0, len(all)-most):]
}
