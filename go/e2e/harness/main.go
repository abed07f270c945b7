//go:build e2e

// Package harness runs real Bazel and real toolkits for the end-to-end tests, in workspaces outside the checkout.
// Each other directory of go/e2e tests one subject. The build tag e2e selects what CI runs, and matrix adds the rest.
package harness

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"testing"
	"time"
)

func WaitFor(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// PathWithoutGo returns a PATH that has all of this one's programs but Go.
func PathWithoutGo(t *testing.T) string {
	dir := TempDir(t)
	for _, entry := range filepath.SplitList(os.Getenv("PATH")) {
		programs, _ := os.ReadDir(entry)
		for _, program := range programs {
			if program.Name() != "go" {
				_ = os.Symlink(filepath.Join(entry, program.Name()), filepath.Join(dir, program.Name()))
			}
		}
	}
	return "PATH=" + dir
}

var (
	Checkout = Must(filepath.Abs("../../.."))
	Cache    = cmp.Or(os.Getenv("CUDA_CONFIGURE_CACHE"), filepath.Join(Must(os.UserCacheDir()), "cuda_configure"))
	// Not under /tmp, which Bazel's sandbox hides.
	Scratch          string
	CompilerOfConfig = map[string]string{"cuda": "nvcc", "cuda_clang": "clang"}
)

func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Main is the TestMain of every subject. tools/test sets E2E_SCRATCH and removes that directory itself, so that
// the shared workspace and its Bazel server last from one subject to the next.
func Main(m *testing.M) {
	if Scratch = os.Getenv("E2E_SCRATCH"); Scratch == "" {
		Scratch = Must(os.MkdirTemp(Cache, "e2e-"))
		defer RemoveTree(Scratch) // A Bazel server exits when its output base is gone.
	}
	m.Run()
}

func RemoveTree(dir string) {
	_ = filepath.WalkDir(dir, func(name string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(name, 0o755)
		}
		return nil
	})
	_ = os.RemoveAll(dir)
}

// Installed returns what tools/install installed.
func Installed(t testing.TB, name string) string {
	t.Helper()
	dir := filepath.Join(Cache, name)
	if _, err := os.Stat(filepath.Join(dir, ".installed")); err != nil {
		t.Fatalf("run tools/install %s", name)
	}
	return dir
}

func TempDir(t testing.TB) string {
	dir := Must(os.MkdirTemp(Scratch, "dir-"))
	t.Cleanup(func() { RemoveTree(dir) })
	return dir
}

// CleanEnvironment leaves out whatever could point at this machine's own toolkit.
var CleanEnvironment = sync.OnceValue(func() []string {
	ours := regexp.MustCompile(`^(TF_|CUDA|CUDNN|NCCL|CONDA|HERMETIC_|LOCAL_|SYCL|CC=|LD_LIBRARY_PATH=)`)
	return append(slices.DeleteFunc(os.Environ(), ours.MatchString), "CUDA_CONFIGURE_CACHE="+Cache)
})
