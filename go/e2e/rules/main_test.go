//go:build e2e

// Package rules tests the rules of cuda:defs.bzl, with Bazel's C++ rules as the reference.
package rules

import (
	"testing"

	"cuda_configure/go/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
