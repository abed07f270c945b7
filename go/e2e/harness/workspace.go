//go:build e2e

// This file creates Bazel workspaces, and reads and writes their files.

package harness

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cuda_configure/go/internal/fixture"
)

// Workspace is a Bazel workspace that depends on the checkout. It has the packages of examples and testdata/consumer.
// The methods whose names start with With return a copy that has the same files and the same Bazel server.
type Workspace struct {
	testing.TB
	// BazelVersion is the first argument of tools/offline-bazel, such as "7.7.1" or "8.7.0-bzlmod".
	BazelVersion    string
	Dir, OutputBase string
	// Env and Flags are added to each Bazel command.
	Env, Flags []string
}

// PinCheckout is the line of a WORKSPACE file that names the checkout.
const PinCheckout = `local_repository(name = "cuda_configure", path = %q)`

// ConfigureAll is the rest of the WORKSPACE file. It takes the attributes of cuda_configure.
const ConfigureAll = `
load("@cuda_configure//third_party/gpus:cuda_configure.bzl", "cuda_configure")
load("@cuda_configure//third_party/nccl:nccl_configure.bzl", "nccl_configure")
load("@cuda_configure//third_party/tensorrt:tensorrt_configure.bzl", "tensorrt_configure")
load("@cuda_configure//third_party/sycl:sycl_configure.bzl", "sycl_configure")
cuda_configure(name = "local_config_cuda", %s)
sycl_configure(name = "local_config_sycl")
nccl_configure(name = "local_config_nccl")
tensorrt_configure(name = "local_config_tensorrt")
`

// ModuleFile is the MODULE.bazel file. It takes the checkout, and the attributes of cuda.configure.
const ModuleFile = `
bazel_dep(name = "rules_cc", version = "0.0.17")
bazel_dep(name = "platforms", version = "0.0.10")
bazel_dep(name = "cuda_configure")
local_path_override(module_name = "cuda_configure", path = %q)
cuda = use_extension("@cuda_configure//:extensions.bzl", "cuda")
cuda.configure(%s)
use_repo(cuda, "local_config_cuda", "local_config_nccl", "local_config_tensorrt")
use_repo(use_extension("@cuda_configure//:extensions.bzl", "sycl"), "local_config_sycl")
`

// KeepAttributes are the attributes that the README sets: CUDA is on, and the user's C++ toolchain stays.
const KeepAttributes = "enabled = True, keep_cc_toolchain = True"

// SharedWorkspace returns the workspace whose Bazel 7.7.1 server and outputs last from test to test.
// A test must undo its changes to the files, as Edit, Configure and WritePackage do.
func SharedWorkspace(t testing.TB) *Workspace {
	w := workspaceIn(t, "7.7.1", Scratch+"/shared")
	if _, err := os.Stat(w.Dir); err != nil {
		w.populate(Checkout)
	}
	return w.WithEnv("TF_CUDA_COMPUTE_CAPABILITIES=sm_80,compute_90")
}

// NewWorkspace returns a workspace with a Bazel server of its own, which lasts until the test ends.
func NewWorkspace(t testing.TB, bazelVersion string) *Workspace {
	return NewWorkspaceFrom(t, bazelVersion, Checkout)
}

// NewWorkspaceFrom is NewWorkspace with the examples and consumers of another tree of cuda_configure's sources.
func NewWorkspaceFrom(t testing.TB, bazelVersion, sources string) *Workspace {
	w := workspaceIn(t, bazelVersion, TempDir(t))
	w.populate(sources)
	t.Cleanup(func() { _ = w.Command("shutdown").Run() })
	return w
}

// EachBazel runs a subtest in a new workspace for each of some Bazel versions, which are separated by spaces.
func EachBazel(t *testing.T, versions string, test func(w *Workspace)) {
	for version := range strings.FieldsSeq(versions) {
		t.Run(version, func(t *testing.T) { test(NewWorkspace(t, version)) })
	}
}

func workspaceIn(t testing.TB, bazelVersion, parent string) *Workspace {
	Installed(t, "bazel-"+strings.TrimSuffix(bazelVersion, "-bzlmod"))
	w := &Workspace{TB: t, BazelVersion: bazelVersion, Dir: parent + "/src", OutputBase: parent + "/out"}
	return w.WithEnv(ToolkitEnv(t, "cuda-12.9"))
}

func (w *Workspace) populate(sources string) {
	w.CopyTree(sources+"/examples", "WORKSPACE", "MODULE.bazel", "bazel-", ".bazelversion")
	// An example that asks for a GPU would be skipped. As a plain test, it shows that it links and starts.
	for _, file := range Glob(w.Dir + "/*/BUILD.bazel") {
		w.Write(file, strings.ReplaceAll(w.Read(file), `gpu_memory = "2GB",`, ""))
	}
	w.CopyTree(sources + "/testdata/consumer")
	w.Write(".bazelrc", ReadFile(sources+"/cuda.bazelrc"))
	w.writeRootFile("")
}

// RestoreGPUExamples makes the examples' tests ask for a GPU, as they do in the checkout.
func (w *Workspace) RestoreGPUExamples() *Workspace {
	w.CopyTree(Checkout+"/examples", "WORKSPACE", "MODULE.bazel", "bazel-", ".bazel")
	return w
}

// UsesBzlmod reports whether Bazel reads MODULE.bazel in place of WORKSPACE.
func (w *Workspace) UsesBzlmod() bool { return strings.HasSuffix(w.BazelVersion, "-bzlmod") }

func (w *Workspace) writeRootFile(attributes string) {
	if w.UsesBzlmod() {
		w.Write("MODULE.bazel", fmt.Sprintf(ModuleFile, Checkout, attributes))
	} else {
		w.Write("WORKSPACE", fmt.Sprintf(PinCheckout+ConfigureAll, Checkout, attributes))
	}
}

// Configure sets the attributes of cuda_configure until the test ends.
func (w *Workspace) Configure(attributes string) {
	w.writeRootFile(attributes)
	w.Cleanup(func() { w.writeRootFile("") })
}

// KeepToolchain sets the workspace up as the README says until the test ends: KeepAttributes, and an empty .bazelrc.
func (w *Workspace) KeepToolchain() *Workspace {
	w.Edit(".bazelrc", w.Read(".bazelrc"), "")
	w.Configure(KeepAttributes)
	return w.WithEnv("TF_CUDA_COMPUTE_CAPABILITIES=sm_90")
}

// For returns a copy that reports its failures to a subtest.
func (w *Workspace) For(t testing.TB) *Workspace {
	same := *w
	same.TB = t
	return &same
}

// Subtest runs a subtest in this workspace.
func (w *Workspace) Subtest(name string, test func(w *Workspace)) {
	w.TB.(*testing.T).Run(name, func(t *testing.T) { test(w.For(t)) })
}

// Check ends the test on an error.
func (w *Workspace) Check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// Equal reports how two texts differ.
func (w *Workspace) Equal(what, got, want string) {
	w.Helper()
	fixture.Equal(w, what, got, want)
}

// Path makes a name in the workspace absolute. A path in Scratch stays as it is, so Read and Write take those too.
func (w *Workspace) Path(name string) string {
	if strings.HasPrefix(name, Scratch) {
		return name
	}
	return filepath.Join(w.Dir, name)
}

// Read returns the content of a file.
func (w *Workspace) Read(name string) string {
	w.Helper()
	content, err := os.ReadFile(w.Path(name))
	w.Check(err)
	return string(content)
}

// Text reads a file to make assertions on.
func (w *Workspace) Text(name string) Output {
	w.Helper()
	return NewOutput(w.TB, w.Read(name))
}

// Write writes an executable file, and makes its directory.
func (w *Workspace) Write(name, content string) { WriteFile(w, w.Path(name), content) }

// Edit replaces the first occurrence of a text in a file until the test ends. The text must be there.
func (w *Workspace) Edit(name, old, new string) {
	w.Helper()
	before := w.Read(name)
	if !strings.Contains(before, old) {
		w.Fatalf("cannot edit %s: it does not contain %q", name, old)
	}
	w.Write(name, strings.Replace(before, old, new, 1))
	w.Cleanup(func() { w.Write(name, before) })
}

// WritePackage writes the BUILD file of a new directory, which is removed when the test ends.
func (w *Workspace) WritePackage(dir, buildFile string) {
	w.Write(dir+"/BUILD", buildFile)
	w.Cleanup(func() { RemoveTree(w.Path(dir)) })
}

// CopyPackage copies a directory of testdata to a new directory, which is removed when the test ends.
func (w *Workspace) CopyPackage(dir, from string) {
	w.Check(os.CopyFS(w.Path(dir), os.DirFS(Checkout+"/testdata/"+from)))
	w.Cleanup(func() { RemoveTree(w.Path(dir)) })
}

// CopyTree copies a directory's files to the workspace's root, except files whose names have one of some prefixes.
func (w *Workspace) CopyTree(from string, skipPrefixes ...string) {
	w.Check(filepath.WalkDir(from, func(name string, entry fs.DirEntry, err error) error {
		skips := func(prefix string) bool { return strings.HasPrefix(filepath.Base(name), prefix) }
		if err == nil && entry.Type().IsRegular() && !slices.ContainsFunc(skipPrefixes, skips) {
			w.Write(strings.TrimPrefix(name, from), ReadFile(name))
		}
		return err
	}))
}
