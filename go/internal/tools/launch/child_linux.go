package launch

import (
	"errors"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// killWithLauncher keeps a killed launcher from leaving its test running on the GPU.
func killWithLauncher(cmd *exec.Cmd) {
	runtime.LockOSThread() // The signal comes when the thread that started the program ends.
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}

// waitForSanitizerLock waits until no other test runs compute-sanitizer in this network namespace. Sandboxes reuse the
// same process IDs, so two sanitizers would hang or report each other's findings.
func waitForSanitizerLock() error {
	socket, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	for {
		// An abstract socket's name belongs to the network namespace, and is freed when this process ends.
		err := syscall.Bind(socket, &syscall.SockaddrUnix{Name: "@cuda_configure_sanitizer"})
		if !errors.Is(err, syscall.EADDRINUSE) {
			return err
		}
		time.Sleep(50 * time.Millisecond)
	}
}
