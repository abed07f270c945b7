// Package process runs compilers so that an interrupted build leaves none behind.
package process

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"
)

// Interrupted is the exit status after a signal.
const Interrupted = 130

// Supervisor runs programs until this process is told to stop.
type Supervisor struct{ signals chan os.Signal }

// Supervise starts catching signals, so that the caller's clean-up runs.
func Supervise() *Supervisor {
	s := &Supervisor{make(chan os.Signal, 1)}
	signal.Notify(s.signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	adoptOrphans()
	return s
}

// Run runs a program on this process's input, and returns its exit status.
func (s *Supervisor) Run(program string, args, env []string, stdout, stderr io.Writer) (int, error) {
	// Not exec.Command, which would search PATH or refuse a relative name.
	cmd := &exec.Cmd{
		Path: filepath.FromSlash(program), Args: append([]string{filepath.FromSlash(program)}, args...),
		Env: append(os.Environ(), env...), Stdin: os.Stdin, Stdout: stdout, Stderr: stderr,
		WaitDelay: 100 * time.Millisecond, // A killed compiler's children still hold its streams.
	}
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()
	var err error
	select {
	case err = <-done:
	case <-s.signals:
		_ = cmd.Process.Kill()
		<-done
		endOrphans()
		return Interrupted, nil
	}
	if errors.Is(err, exec.ErrWaitDelay) {
		return 0, nil
	}
	var exit *exec.ExitError
	if errors.As(err, &exit) {
		endOrphans()
		if exit.ExitCode() < 0 {
			return 0, errors.New(program + " ended by " + exit.String())
		}
		return exit.ExitCode(), nil
	}
	return 0, err
}
