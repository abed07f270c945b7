//go:build e2e

// Package bench is the benchmark that tools/bench runs.
package bench

import (
	"testing"

	"cuda_configure/go/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
