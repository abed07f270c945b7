//go:build e2e

// Package remote tests shared caches and remote execution.
package remote

import (
	"testing"

	"cuda_configure/go/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
