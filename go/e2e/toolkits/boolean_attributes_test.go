//go:build e2e

package toolkits

import (
	"fmt"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

// generated returns a file of the CUDA repository, which it fetches.
func generated(w *Workspace, name string) Output {
	w.Helper()
	w.Bazel("query", "@local_config_cuda//:doctor")
	return w.Text(Glob(w.OutputBase + "/external/*local_config_cuda/" + name)[0])
}

func TestAnAttributeThatIsFalseIsNotUnset(t *testing.T) {
	w := SharedWorkspace(t)
	for attribute, want := range map[string]string{"False": "0", "0": "0", "True": "1", "None": ""} {
		w.Configure("declare_toolkit = " + attribute)
		generated(w, "settings.json").Has(fmt.Sprintf(`"declare_toolkit":%q`, want))
	}
}

func TestAFalseTagAttributeOverridesRulesCuda(t *testing.T) {
	w := RulesCudaWorkspace(t, "7.7.1-bzlmod", "").WithEnv("CUDA_PATH=" + Installed(t, "cuda-12.9"))
	const ours = `ours = use_extension("@cuda_configure//:extensions.bzl", "cuda")
use_repo(ours, "local_config_cuda")
`
	const others = `use_extension("@cuda_configure//:extensions.bzl", "sycl").configure(enabled = False)
ours.configure(cuda_home = ["enabled = False"])  # declare_toolkit = False`
	w.DeclareToolkit(ours + others)
	generated(w, "settings.json").Has(`"enabled":"1"`, `"keep_cc_toolchain":"1"`, `"declare_toolkit":""`)
	generated(w, "private/repository.bzl").Has("enabled_by_default = True")

	w.DeclareToolkit(ours + "OFF = False\nours.configure(\n  keep_cc_toolchain=OFF,\n  declare_toolkit = OFF,\n)")
	generated(w, "settings.json").Has(`"enabled":"1"`, `"keep_cc_toolchain":"0"`, `"declare_toolkit":"0"`)
	generated(w, "private/repository.bzl").Has("enabled_by_default = False")
	w.Bazel("query", "@local_config_cuda//toolchains:all").Has("//toolchains:local")

	w.Write("deps/BUILD", "")
	w.Write("deps/cuda.MODULE.bazel", ours+"ours.configure(enabled = False)")
	w.DeclareToolkit(`include("//deps:cuda.MODULE.bazel")`)
	w.Bazel("build", "//app:backend")
	w.RunDirectly("app/backend").Has("CPU")
}
