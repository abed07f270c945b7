//go:build !linux

package process

// Here Bazel ends the rest itself: through the process group on macOS, and a job object on Windows.

func adoptOrphans() {}

func endOrphans() {}
