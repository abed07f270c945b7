//go:build e2e

// Package platforms tests Windows, macOS, Arm and SYCL.
package platforms

import (
	"testing"

	"cuda_configure/go/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
