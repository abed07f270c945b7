//go:build e2e

// Package linking tests device links, runtime libraries, bundles and Python extensions.
package linking

import (
	"testing"

	"cuda_configure/go/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
