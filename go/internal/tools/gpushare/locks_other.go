//go:build !linux

package gpushare

import (
	"fmt"
	"os"

	"cuda_configure/go/internal/cuda/gpu"
)

func (s *Share) wait(_ string, candidates []gpu.GPU) error {
	fmt.Fprintln(os.Stderr, "cudacc: warning: tests wait for their GPUs only on Linux. Pass --local_test_jobs=1.")
	s.devices = s.need.choose(candidates, nil)
	return nil
}
