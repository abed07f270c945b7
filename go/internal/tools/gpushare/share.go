// Package gpushare shares a machine's GPUs among the tests that run at the same time.
package gpushare

import (
	"os"

	"cuda_configure/go/internal/cuda/gpu"
)

// Share is a test's part of the machine. It lasts until it is released, or no process has its files open.
type Share struct {
	Files   []*os.File
	devices []gpu.GPU
	need    Need
}

// Take waits for a share of some devices. All who share them name the same directory.
func Take(dir string, need Need, visible []gpu.GPU) (*Share, error) {
	candidates, err := need.candidates(visible)
	if err != nil {
		return nil, err
	}
	share := &Share{need: need}
	return share, share.wait(dir, candidates)
}

// Release frees it, even if the test has left a process behind.
func (s *Share) Release() {
	for _, file := range s.Files {
		os.Remove(file.Name())
		file.Close()
	}
}
