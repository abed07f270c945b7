package host

import "os/exec"

// killGroupOnTimeout leaves the default, which ends the program itself: Windows has no process groups to signal.
func killGroupOnTimeout(*exec.Cmd) {}

const openWithoutPolling = 0
