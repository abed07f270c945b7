package process

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"syscall"
)

// adoptOrphans makes this process the parent of any process that nvcc's shells leave running. A separate process group
// would also catch them, but they would then survive when Bazel kills this process's group.
func adoptOrphans() {
	const setChildSubreaper = 36
	_, _, _ = syscall.RawSyscall(syscall.SYS_PRCTL, setChildSubreaper, 1, 0)
}

// endOrphans kills this process's children, repeating for the grandchildren that it adopts as a result.
func endOrphans() {
	for children := ownChildren(); len(children) > 0; children = ownChildren() {
		for _, pid := range children {
			_ = syscall.Kill(pid, syscall.SIGKILL)
			if _, err := syscall.Wait4(pid, nil, 0, nil); err != nil && err != syscall.EINTR {
				return
			}
		}
	}
}

func ownChildren() (children []int) {
	entries, _ := os.ReadDir("/proc")
	self := strconv.Itoa(os.Getpid())
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		// The command's name, in parentheses, is followed by the state and the parent's ID.
		afterName := stat[bytes.LastIndexByte(stat, ')')+1:]
		fields := strings.Fields(string(afterName))
		if len(fields) > 1 && fields[1] == self {
			children = append(children, pid)
		}
	}
	return children
}
