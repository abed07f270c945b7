package host

import (
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// DefaultTimeout is how long a program may run unless its Command says otherwise.
const DefaultTimeout = 10 * time.Second

// ErrTimeout means that a program was stopped at its time limit.
var ErrTimeout = errors.New("it did not answer")

// Command is a program to run, with no shell in between.
type Command struct {
	Program string
	Args    []string
	// Env is added to this process's environment, or replaces it if ReplaceEnv is set.
	Env        []string
	ReplaceEnv bool
	Dir        string
	// Timeout defaults to DefaultTimeout.
	Timeout time.Duration
	// Cacheable is set if the output depends only on installed files.
	Cacheable bool
}

// Output runs a program and returns all that it printed.
func (h *Machine) Output(program string, args ...string) (string, error) {
	return h.Run(Command{Program: program, Args: args})
}

// CachedOutput is Output for a command whose output depends only on installed files, such as `nvcc --version`.
func (h *Machine) CachedOutput(program string, args ...string) (string, error) {
	return h.Run(Command{Program: program, Args: args, Cacheable: true})
}

// Run returns standard output and standard error together, also when the program fails.
func (h *Machine) Run(c Command) (string, error) {
	if !h.IsThisMachine() {
		return "", errors.New("nothing is run in another machine's files")
	}
	if h.cache != nil && c.Cacheable && h.StartsWith(c.Program, elf.ELFMAG) { // A script may depend on anything.
		return h.cache.output(c)
	}
	return c.run()
}

func (c Command) run() (string, error) {
	if c.Timeout == 0 {
		c.Timeout = DefaultTimeout
	}
	ctx, cancel := context.WithTimeout(context.Background(), c.Timeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, c.Program, c.Args...)
	if !c.ReplaceEnv {
		cmd.Env = os.Environ()
	}
	cmd.Env = append(append(cmd.Env, "LC_ALL=C"), c.Env...)
	cmd.Dir = c.Dir
	cmd.WaitDelay = time.Second
	killGroupOnTimeout(cmd)
	// Separate buffers, because the two streams could interleave in the middle of a line.
	var stdout, stderr boundedBuffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	output := strings.ReplaceAll(string(stdout)+"\n"+string(stderr), "\r\n", "\n")
	switch {
	case ctx.Err() != nil:
		return output, fmt.Errorf("%w within %s", ErrTimeout, c.Timeout)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return output, err
	}
	return output, nil
}

// boundedBuffer discards everything beyond MaxTextSize.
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
