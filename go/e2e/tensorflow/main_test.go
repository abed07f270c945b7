//go:build e2e

// Package tensorflow tests TensorFlow's macros, the generated C++ toolchain and targets, and XLA's repositories.
package tensorflow

import (
	"testing"

	"cuda_configure/go/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
