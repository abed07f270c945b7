// Package e2e tests the product with real Bazel and real toolkits, from workspaces outside the checkout.
// tools/test installs those and runs it: the tag e2e selects what CI runs, and matrix adds the wider matrix.
package e2e
