package host

import "os/exec"

// killGroupOnTimeout keeps the default, which kills only the program: Windows has no process groups to signal.
func killGroupOnTimeout(*exec.Cmd) {}

const openWithoutPolling = 0
