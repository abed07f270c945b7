//go:build e2e

package harness

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Workspace holds the examples and testdata/consumer, and pins the checkout.
type Workspace struct {
	testing.TB
	BazelVersion, Dir, OutputBase string
	Env, Flags                    []string
}

const PinCheckout = `local_repository(name = "cuda_configure", path = %q)`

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

func workspaceIn(t testing.TB, bazelVersion, parent string) *Workspace {
	Installed(t, "bazel-"+strings.TrimSuffix(bazelVersion, "-bzlmod"))
	w := &Workspace{TB: t, BazelVersion: bazelVersion, Dir: parent + "/src", OutputBase: parent + "/out"}
	return w.WithEnv("CUDA_TOOLKIT_PATH=" + Installed(t, "cuda-12.9"))
}

// populate copies the examples, the consumers and the .bazelrc from a tree of cuda_configure's sources.
func (w *Workspace) populate(sources string) {
	w.CopyTree(sources+"/examples", "WORKSPACE", "MODULE.bazel", "bazel-", ".bazelversion")
	w.startExamplesWithoutGPU(sources)
	w.CopyTree(sources + "/testdata/consumer")
	w.Write(".bazelrc", string(Must(os.ReadFile(sources+"/cuda.bazelrc"))))
	w.Configure("")
}

// NewWorkspaceFrom is NewWorkspace with the examples and consumers of another tree of cuda_configure's sources.
func NewWorkspaceFrom(t testing.TB, bazelVersion, sources string) *Workspace {
	w := workspaceIn(t, bazelVersion, TempDir(t))
	w.populate(sources)
	t.Cleanup(func() { _ = w.Command("shutdown").Run() })
	return w
}

// startExamplesWithoutGPU makes plain tests of them, which show that they link and start.
func (w *Workspace) startExamplesWithoutGPU(sources string) {
	for _, file := range Must(filepath.Glob(sources + "/examples/*/BUILD.bazel")) {
		name := strings.TrimPrefix(file, sources+"/examples")
		w.Write(name, strings.ReplaceAll(w.Read(name), `gpu_memory = "2GB",`, ""))
	}
}

// WithRealExamples undoes that.
func (w *Workspace) WithRealExamples() *Workspace {
	w.CopyTree(Checkout+"/examples", "WORKSPACE", "MODULE.bazel", "bazel-", ".bazel")
	return w
}

// NewWorkspace returns a workspace with a Bazel server of its own, which lasts until the test ends.
func NewWorkspace(t testing.TB, bazelVersion string) *Workspace {
	return NewWorkspaceFrom(t, bazelVersion, Checkout)
}

// SharedWorkspace returns a workspace whose Bazel 7.7.1 server and outputs last from test to test.
func SharedWorkspace(t testing.TB) *Workspace {
	w := workspaceIn(t, "7.7.1", Scratch+"/shared")
	if _, err := os.Stat(w.Dir); err != nil {
		w.populate(Checkout)
	}
	return w.WithEnv("TF_CUDA_COMPUTE_CAPABILITIES=sm_80,compute_90")
}

func (w *Workspace) For(t testing.TB) *Workspace {
	same := *w
	same.TB = t
	return &same
}

func (w *Workspace) WithEnv(variables ...string) *Workspace {
	changed := *w
	changed.Env = slices.Concat(w.Env, variables)
	return &changed
}

func (w *Workspace) CopyTree(from string, skipPrefixes ...string) {
	w.Check(filepath.WalkDir(from, func(name string, entry fs.DirEntry, err error) error {
		skipped := slices.ContainsFunc(skipPrefixes,
			func(prefix string) bool { return strings.HasPrefix(filepath.Base(name), prefix) })
		if err == nil && entry.Type().IsRegular() && !skipped {
			w.Write(strings.TrimPrefix(name, from), string(Must(os.ReadFile(name))))
		}
		return err
	}))
}

// Configure sets the attributes of cuda_configure.
func (w *Workspace) Configure(attributes string) {
	if strings.HasSuffix(w.BazelVersion, "-bzlmod") {
		w.Write("MODULE.bazel", fmt.Sprintf(ModuleFile, Checkout, attributes))
	} else {
		w.Write("WORKSPACE", fmt.Sprintf(PinCheckout+ConfigureAll, Checkout, attributes))
	}
}

func (w *Workspace) Check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *Workspace) Path(name string) string {
	if filepath.IsAbs(name) && strings.HasPrefix(name, Scratch) {
		return name
	}
	return filepath.Join(w.Dir, name)
}

func (w *Workspace) Write(name, content string) {
	w.Check(os.MkdirAll(filepath.Dir(w.Path(name)), 0o777))
	w.Check(os.WriteFile(w.Path(name), []byte(content), 0o777))
}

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

const KeepAttributes = "enabled = True, keep_cc_toolchain = True"

// KeepToolchain sets a workspace up as the README says, with no .bazelrc, until the test ends.
func (w *Workspace) KeepToolchain() *Workspace {
	bazelrc := w.Read(".bazelrc")
	w.Check(os.Remove(w.Path(".bazelrc")))
	w.Configure(KeepAttributes)
	w.Cleanup(func() {
		w.Write(".bazelrc", bazelrc)
		w.Configure("")
	})
	return w.WithEnv("TF_CUDA_COMPUTE_CAPABILITIES=sm_90")
}
