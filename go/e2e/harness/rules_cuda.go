//go:build e2e

// This file creates workspaces that use compat/rules_cuda in place of rules_cuda.

package harness

import (
	"fmt"
	"testing"
)

const rulesCudaModule = `
bazel_dep(name = "cuda_configure")
local_path_override(module_name = "cuda_configure", path = "%[1]s")
bazel_dep(name = "rules_cuda", version = "0.3.0")
local_path_override(module_name = "rules_cuda", path = "%[1]s/compat/rules_cuda")
bazel_dep(name = "library")
local_path_override(module_name = "library", path = "library")
bazel_dep(name = "rules_cc", version = "0.0.17")

cuda = use_extension("@rules_cuda//cuda:extensions.bzl", "toolchain")
%[2]s
use_repo(cuda, "cuda")
`

const rulesCudaWorkspaceFile = `
local_repository(name = "cuda_configure", path = "%[1]s")
local_repository(name = "rules_cuda", path = "%[1]s/compat/rules_cuda")
local_repository(name = "library", path = "library")
load("@rules_cuda//cuda:repositories.bzl", "cuda_redist_json", "rules_cuda_dependencies", "rules_cuda_toolchains")
rules_cuda_dependencies()
%[2]s
`

// RulesCudaWorkspace returns a workspace with the projects of testdata/rules_cuda. The lines declare the toolkit.
func RulesCudaWorkspace(t *testing.T, bazelVersion, lines string) *Workspace {
	w := NewWorkspace(t, bazelVersion).WithEnv("CUDA_TOOLKIT_PATH=")
	w.CopyTree(Checkout + "/testdata/rules_cuda")
	w.Write("library/WORKSPACE", "")
	w.Write(".bazelrc", "")
	w.DeclareToolkit(lines)
	return w
}

// DeclareToolkit rewrites MODULE.bazel or WORKSPACE, with lines that declare a toolkit in the way of rules_cuda.
func (w *Workspace) DeclareToolkit(lines string) {
	if w.UsesBzlmod() {
		w.Write("MODULE.bazel", fmt.Sprintf(rulesCudaModule, Checkout, lines))
	} else {
		w.Write("WORKSPACE", fmt.Sprintf(rulesCudaWorkspaceFile, Checkout, lines))
	}
}
