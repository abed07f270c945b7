//go:build e2e

// Package rules_cuda tests projects that were written for rules_cuda, against compat/rules_cuda.
package rules_cuda

import (
	"testing"

	"cuda_configure/go/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
