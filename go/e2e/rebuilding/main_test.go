//go:build e2e

// Package rebuilding tests split compiles, and which actions run again after a change.
package rebuilding

import (
	"testing"

	"cuda_configure/go/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
