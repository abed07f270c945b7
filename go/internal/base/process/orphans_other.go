//go:build !linux

package process

// On other systems Bazel kills the remaining processes: by process group on macOS, and by job object on Windows.

func adoptOrphans() {}

func endOrphans() {}
