package gpushare

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"cuda_configure/go/internal/cuda/gpu"
)

// The lock directory has a subdirectory for each GPU, and in that an empty file for each share. The file's name begins
// with the share's size in parts. A share counts only while its file is locked, so the kernel frees it however the test
// ends.

const pollInterval = 50 * time.Millisecond

func (s *Share) wait(lockDir string, candidates []gpu.GPU) error {
	// A waiting test keeps the GPUs' directories locked, so that small tests cannot starve a large one. All tests lock
	// the directories in the same order, to avoid deadlock.
	byID := func(a, b gpu.GPU) int { return strings.Compare(a.ID, b.ID) }
	for _, device := range slices.SortedFunc(slices.Values(candidates), byID) {
		dir, err := lockDirectory(directoryOf(lockDir, device))
		if err != nil {
			return err
		}
		defer dir.Close()
	}
	for {
		used := map[string]int64{}
		for _, device := range candidates {
			used[device.ID] = usedParts(directoryOf(lockDir, device))
		}
		if s.devices = s.need.choose(candidates, used); s.devices != nil {
			return s.lockShares(lockDir)
		}
		time.Sleep(pollInterval)
	}
}

func directoryOf(lockDir string, device gpu.GPU) string {
	return filepath.Join(lockDir, strings.ReplaceAll(device.ID, "/", "_"))
}

func lockDirectory(name string) (*os.File, error) {
	// The directory must be writable by all, since the tests of all users share the GPUs.
	umask := syscall.Umask(0)
	err := os.MkdirAll(name, 0o777)
	syscall.Umask(umask)
	if err != nil {
		return nil, err
	}
	dir, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	return dir, syscall.Flock(int(dir.Fd()), syscall.LOCK_EX)
}

// usedParts returns how many parts of a GPU are reserved, and removes the files of tests that have ended.
func usedParts(dir string) (used int64) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		digits, _, _ := strings.Cut(entry.Name(), "-")
		parts, err := strconv.ParseInt(digits, 10, 64)
		if err != nil || !entry.Type().IsRegular() {
			continue
		}
		if name := filepath.Join(dir, entry.Name()); isLocked(name) {
			used += parts
		} else {
			os.Remove(name)
		}
	}
	return used
}

func isLocked(name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	return errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}

// lockShares creates and locks the share's file for each of its GPUs.
func (s *Share) lockShares(lockDir string) error {
	for _, device := range s.devices {
		file, err := os.CreateTemp(directoryOf(lockDir, device), fmt.Sprint(s.need.partsOf(device), "-"))
		if err != nil {
			return err
		}
		s.Files = append(s.Files, file)
		const readableByAll fs.FileMode = 0o644
		if err := errors.Join(file.Chmod(readableByAll), syscall.Flock(int(file.Fd()), syscall.LOCK_EX)); err != nil {
			return err
		}
	}
	return nil
}
