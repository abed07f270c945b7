//go:build e2e

// Package harness runs real Bazel and real toolkits for the end-to-end tests, in workspaces outside the checkout.
// Each other directory of go/e2e tests one subject. The build tag e2e selects what CI runs, and matrix adds the rest.
package harness

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"
)

var (
	// Checkout is the root of cuda_configure's sources. A test runs in its subject's directory.
	Checkout = Must(filepath.Abs("../../.."))
	// Cache is the directory that tools/install fills.
	Cache = cmp.Or(os.Getenv("CUDA_CONFIGURE_CACHE"), filepath.Join(Must(os.UserCacheDir()), "cuda_configure"))
	// Scratch holds every file that the tests write. It is not under /tmp, which Bazel's sandbox hides.
	Scratch = os.Getenv("E2E_SCRATCH")
)

// Main is the TestMain of every subject. tools/test sets E2E_SCRATCH and removes that directory itself, so that
// the shared workspace and its Bazel server last from one subject to the next.
func Main(m *testing.M) {
	if Scratch == "" {
		Scratch = Must(os.MkdirTemp(Cache, "e2e-"))
		defer RemoveTree(Scratch) // A Bazel server exits when its output base is gone.
	}
	m.Run()
}

// Must returns the value, and panics on an error.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Installed returns the directory of a part of tools/install, and fails the test if the part is missing.
func Installed(t testing.TB, part string) string {
	t.Helper()
	dir := filepath.Join(Cache, part)
	if _, err := os.Stat(filepath.Join(dir, ".installed")); err != nil {
		t.Fatalf("run tools/install %s", part)
	}
	return dir
}

// TempDir returns a new directory in Scratch, which is removed when the test ends.
func TempDir(t testing.TB) string {
	dir := Must(os.MkdirTemp(Scratch, "dir-"))
	t.Cleanup(func() { RemoveTree(dir) })
	return dir
}

// RemoveTree is os.RemoveAll for a tree with read-only directories, such as Bazel's outputs.
func RemoveTree(dir string) {
	_ = filepath.WalkDir(dir, func(name string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(name, 0o755)
		}
		return nil
	})
	_ = os.RemoveAll(dir)
}

// ReadFile returns the content of a file.
func ReadFile(file string) string { return string(Must(os.ReadFile(file))) }

// WriteFile writes an executable file, and makes its directory.
func WriteFile(t testing.TB, file, content string) {
	t.Helper()
	if err := cmp.Or(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, []byte(content), 0o777)); err != nil {
		t.Fatal(err)
	}
}

// Glob returns the files that match a pattern.
func Glob(pattern string) []string { return Must(filepath.Glob(pattern)) }

// ChecksumOf returns the sha256 of a file.
func ChecksumOf(file string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(ReadFile(file)))) }

// WaitFor polls until done returns true, and fails the test after a minute.
func WaitFor(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
