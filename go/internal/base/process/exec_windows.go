package process

import "os"

// Exec runs a program to its end: Windows cannot replace a process.
func Exec(program string, args []string) (int, error) {
	return Supervise().Run(program, args, nil, os.Stdout, os.Stderr)
}
