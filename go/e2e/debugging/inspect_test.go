//go:build e2e

package debugging

import (
	"testing"

	. "cuda_configure/go/e2e/harness"
)

func TestInspectingAndEmbeddingDeviceCode(t *testing.T) {
	w := SharedWorkspace(t)
	w.EachConfig(func(w *Workspace, _ string) {
		const groups = "--output_groups=+ptx,+cubin,+sass,+resources,+intermediates"
		w.Bazel("build", "--config=cuda_inspect", groups, "//inspected", "//inspected:cubin", "//inspected:print")
		const made = "bazel-bin/inspected/inspected.inspect/kernels/"
		w.Text(made + "ptx/sm_90.ptx").Has(".target sm_90")
		w.Text(made+"sass/sm_80.sass").Has("BAR.SYNC", "LDS")
		w.Text(made + "resources.txt").MatchesOnce(`sm_90 +\d+ +0 +0 +0 +1024 +void tiles::Reverse<256>\(float\*\)`)
		if kept := Glob(w.Path(made + "intermediates/*")); len(kept) < 6 {
			w.Errorf("the intermediates are only %q", kept)
		}
		cubin := w.Read("bazel-bin/inspected/cubin.cubin")
		if w.Read(made+"cubin/sm_80.cubin") != cubin {
			w.Error("the inspected cubin is not the one that is built")
		}
		if w.RunDirectly("inspected/print").Text != cubin {
			w.Error("the embedded bytes are not the cubin's")
		}
	})
	w.WithConfig("cuda").Bazel("build", "--config=cuda_inspect", "--output_groups=+ptx", "//inspected:for_optix")
	w.WithConfig("cuda_clang").BazelFails("build", "//inspected:for_optix").Has("only nvcc makes OptiX IR")
}

func TestTheTableOfResourcesShowsSpills(t *testing.T) {
	w := SharedWorkspace(t)
	w.EachConfig(func(w *Workspace, _ string) {
		w.Bazel("build", "--config=cuda_inspect", "--output_groups=resources", "//inspected:spilling")
		table := w.Text("bazel-bin/inspected/spilling.inspect/spilling/resources.txt")
		table.MatchesOnce(`sm_80 +32( +[1-9]\d+){3} +0 +Spill\(float\*\)`)
	})
}

func TestRelocatableCodeHasNoResourceUsageBeforeItsLink(t *testing.T) {
	w := SharedWorkspace(t).WithConfig("cuda")
	w.Bazel("build", "--config=cuda_inspect", "--output_groups=resources", "//inspected:relocatable")
	w.Text("bazel-bin/inspected/relocatable.inspect/kernels/resources.txt").Has("the device link").Lacks("Registers")
}

func TestEmbeddedFilesOfOneSymbolStayApart(t *testing.T) {
	w := SharedWorkspace(t).WithConfig("cuda")
	w.Bazel("build", "//embedding:static", "//embedding:dynamic")
	for _, program := range []string{"static", "dynamic"} {
		w.RunDirectly("embedding/" + program).Has("first\nsecond\n")
	}
	w.BazelFails("build", "-k", "//embedding:default", "//embedding:in_keyword", "//embedding:with-dash").
		Has("error[bad-attribute]", `"default" is a keyword`, `"new" is a keyword`, `"with-dash" is not an identifier`)
}
