//go:build unix

package process

import (
	"fmt"
	"os"
	"syscall"
)

// Exec replaces this process with a program. It returns only on failure.
func Exec(program string, args []string) (int, error) {
	err := syscall.Exec(program, append([]string{program}, args...), os.Environ())
	const format = "cannot run %s: %w. If it was moved or removed, run `bazel shutdown` and build again"
	return 0, fmt.Errorf(format, program, err)
}
