// Package process runs compilers so that an interrupted build leaves none behind.
package process

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"sync"
	"syscall"
	"time"
)

// Interrupted is the exit status after a signal.
const Interrupted = 130

// Supervisor runs programs, and kills them when this process is interrupted. It is safe for concurrent use.
type Supervisor struct {
	interrupt context.Context
	// running is read-locked while a program runs, so that endOrphans cannot kill a program that is still wanted.
	running sync.RWMutex
	// speculating ends when a program fails, or at an interrupt.
	speculating     context.Context
	stopSpeculating func()
}

// Supervise returns a Supervisor. From then on a signal ends the supervised programs and not this process, so the
// caller can clean up.
func Supervise() *Supervisor {
	interrupt, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	adoptOrphans()
	s := &Supervisor{interrupt: interrupt}
	s.speculating, s.stopSpeculating = context.WithCancel(interrupt)
	return s
}

// Run runs a program with this process's standard input and additional variables, and returns its exit status.
func (s *Supervisor) Run(program string, args, env []string, stdout, stderr io.Writer) (int, error) {
	// Not exec.Command, which would search PATH or refuse a relative name.
	cmd := &exec.Cmd{
		Path: filepath.FromSlash(program), Args: append([]string{filepath.FromSlash(program)}, args...),
		Env: append(os.Environ(), env...), Stdin: os.Stdin, Stdout: stdout, Stderr: stderr,
		WaitDelay: 100 * time.Millisecond, // A killed compiler's children still hold its streams.
	}
	err := s.wait(s.interrupt, cmd)
	if err == nil || errors.Is(err, exec.ErrWaitDelay) && s.interrupt.Err() == nil {
		return 0, nil
	}
	s.stopSpeculating()
	s.running.Lock()
	defer s.running.Unlock()
	endOrphans()
	var exit *exec.ExitError
	switch {
	case s.interrupt.Err() != nil:
		return Interrupted, nil
	case !errors.As(err, &exit):
		return 0, err
	case exit.ExitCode() < 0:
		return 0, errors.New(program + " ended by " + exit.String())
	}
	return exit.ExitCode(), nil
}

// Speculate runs a program that starts no others, and reports whether it succeeded. It drops the program's output, and
// kills the program as soon as another one fails.
func (s *Supervisor) Speculate(program string, args, env []string) bool {
	cmd := &exec.Cmd{Path: program, Args: append([]string{program}, args...), Env: append(os.Environ(), env...)}
	return s.wait(s.speculating, cmd) == nil
}

func (s *Supervisor) wait(wanted context.Context, cmd *exec.Cmd) error {
	s.running.RLock()
	defer s.running.RUnlock()
	if err := cmd.Start(); err != nil {
		return err
	}
	stop := context.AfterFunc(wanted, func() { _ = cmd.Process.Kill() })
	defer stop()
	return errors.Join(cmd.Wait(), wanted.Err())
}
