//go:build unix

package host

import (
	"os/exec"
	"syscall"
)

// killGroupOnTimeout makes a timeout also kill the program's children, such as those of a wrapper script.
func killGroupOnTimeout(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}

// openWithoutPolling saves package os four system calls for each file that it opens.
const openWithoutPolling = syscall.O_NONBLOCK
