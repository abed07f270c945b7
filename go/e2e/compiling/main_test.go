//go:build e2e

// Package compiling tests what compiler flags do to CUDA sources, with bare nvcc as the reference.
package compiling

import (
	"testing"

	"cuda_configure/go/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
