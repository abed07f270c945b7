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

// Supervisor runs programs until this process is told to stop.
// Several may run at once.
type Supervisor struct {
	interrupt context.Context
	// running is shared by those that run, so that no orphan is ended while it may be one of them.
	running sync.RWMutex
}

// Supervise starts catching signals, so that the caller's clean-up runs.
func Supervise() *Supervisor {
	interrupt, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	adoptOrphans()
	return &Supervisor{interrupt: interrupt}
}

// Run runs a program on this process's input, and returns its exit status.
func (s *Supervisor) Run(program string, args, env []string, stdout, stderr io.Writer) (int, error) {
	// Not exec.Command, which would search PATH or refuse a relative name.
	cmd := &exec.Cmd{
		Path: filepath.FromSlash(program), Args: append([]string{filepath.FromSlash(program)}, args...),
		Env: append(os.Environ(), env...), Stdin: os.Stdin, Stdout: stdout, Stderr: stderr,
		WaitDelay: 100 * time.Millisecond, // A killed compiler's children still hold its streams.
	}
	err := s.wait(cmd)
	if err == nil || errors.Is(err, exec.ErrWaitDelay) && s.interrupt.Err() == nil {
		return 0, nil
	}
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

func (s *Supervisor) wait(cmd *exec.Cmd) error {
	s.running.RLock()
	defer s.running.RUnlock()
	if err := cmd.Start(); err != nil {
		return err
	}
	stop := context.AfterFunc(s.interrupt, func() { _ = cmd.Process.Kill() })
	defer stop()
	return errors.Join(cmd.Wait(), s.interrupt.Err())
}
