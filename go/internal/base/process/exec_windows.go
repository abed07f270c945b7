package process

import "os"

// Exec runs a program and waits for it, since Windows cannot replace a process.
func Exec(program string, args []string) (int, error) {
	return Supervise().Run(program, args, nil, os.Stdout, os.Stderr)
}
