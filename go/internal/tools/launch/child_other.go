//go:build !linux

package launch

import "os/exec"

// Here Bazel ends the rest itself.
func killWithLauncher(*exec.Cmd) {}

// Here sandboxes have no process ids of their own.
func waitForSanitizerLock() error { return nil }
