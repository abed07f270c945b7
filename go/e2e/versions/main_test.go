//go:build e2e

// Package versions tests other versions and modes of Bazel, release archives, and the last release's examples.
package versions

import (
	"testing"

	"cuda_configure/go/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
