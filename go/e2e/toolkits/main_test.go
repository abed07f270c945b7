//go:build e2e

// Package toolkits tests finding installed toolkits and host compilers, and reporting their problems.
package toolkits

import (
	"testing"

	"cuda_configure/go/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
