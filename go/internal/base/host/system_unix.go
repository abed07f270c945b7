//go:build unix

package host

import (
	"os/exec"
	"syscall"
)

// killGroupOnTimeout makes a timeout end the programs that a wrapper script started, too.
func killGroupOnTimeout(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}

// openWithoutPolling spares package os four system calls for each file that it opens.
const openWithoutPolling = syscall.O_NONBLOCK
