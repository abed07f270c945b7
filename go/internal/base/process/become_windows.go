package process

import "os"

// Become runs a program to its end: Windows cannot replace a process.
func Become(program string, args []string) (int, error) {
	return Supervise().Run(program, args, nil, os.Stdout, os.Stderr)
}
