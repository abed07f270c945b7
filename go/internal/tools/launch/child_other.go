//go:build !linux

package launch

import "os/exec"

// On other systems Bazel kills the test itself.
func killWithLauncher(*exec.Cmd) {}

// On other systems sandboxes do not reuse process IDs, so sanitizers need no lock.
func waitForSanitizerLock() error { return nil }
