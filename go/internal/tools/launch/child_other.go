//go:build !linux

package launch

import "os/exec"

// Here Bazel ends the rest itself.
func endWithThisProcess(*exec.Cmd) {}

// Here sandboxes have no process ids of their own.
func takeTurn() error { return nil }
