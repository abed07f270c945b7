package host

import "os/exec"

// endWithChildren leaves the default, which ends the program itself: Windows has no process groups to signal.
func endWithChildren(*exec.Cmd) {}

const openWithoutPolling = 0
