//go:build e2e

// Package debugging tests GPU tests, sanitizers, editor support and the inspection of device code.
package debugging

import (
	"testing"

	"cuda_configure/go/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
