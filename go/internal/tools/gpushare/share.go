// Package gpushare divides a machine's GPUs among the tests that run at the same time. A test states a Need, waits in
// Take until it has a Share, and runs with the Share's Variables.
package gpushare

import (
	"os"

	"cuda_configure/go/internal/cuda/gpu"
)

// Share is a test's reservation of GPU memory. It lasts until it is released, or until no process has its Files open.
type Share struct {
	Files   []*os.File
	devices []gpu.GPU
	need    Need
}

// Take waits for a share of the visible GPUs. All tests that share those GPUs must pass the same lock directory.
func Take(dir string, need Need, visible []gpu.GPU) (*Share, error) {
	candidates, err := need.candidates(visible)
	if err != nil {
		return nil, err
	}
	share := &Share{need: need}
	return share, share.wait(dir, candidates)
}

// Release frees the share, even if the test has left a process running.
func (s *Share) Release() {
	for _, file := range s.Files {
		os.Remove(file.Name())
		file.Close()
	}
}
