//go:build e2e

// Package downloads tests pinned toolkits, mirrors, logins and lock files, against servers on the loopback address.
package downloads

import (
	"testing"

	"cuda_configure/go/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
