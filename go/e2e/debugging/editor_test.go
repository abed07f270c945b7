//go:build e2e

package debugging

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

// checkWithClangd parses each file, and runs none of clangd's refactorings.
func checkWithClangd(w *Workspace, files ...string) {
	w.Helper()
	for _, file := range files {
		clangd := exec.Command(Installed(w, "clangd")+"/bin/clangd", "--check="+w.Path(file), "--check-lines=1")
		Succeeds(w, clangd).Has("Compile command from CDB", "0 errors")
	}
}

func checkExamplesInEditor(w *Workspace, leftOut ...string) {
	w.Helper()
	w.Bazel("run", "//editor")
	for _, pattern := range []string{"*/*.cu", "*/*.cuh", "*/*.cc"} {
		for _, file := range Glob(Checkout + "/examples/" + pattern) {
			name := strings.TrimPrefix(file, Checkout+"/examples/")
			if example := filepath.Dir(name); example != "sycl" && !slices.Contains(leftOut, example) {
				checkWithClangd(w, name)
			}
		}
	}
}

var editedFiles = []string{
	"editing/kernel.cu.cc", "editing/device.cuh", "editing/plain.cc", "editing/test.cu", "editing/macros.cu",
}

func TestClangdReadsTheExamplesAndTensorFlowsTargets(t *testing.T) {
	w := NewWorkspace(t, "7.7.1").RestoreGPUExamples()
	checkExamplesInEditor(w.WithEnv("CUDA_KEEP_CC_TOOLCHAIN=1").WithConfig("cuda"))
	w.EachConfig(func(w *Workspace, _ string) {
		w.Bazel("run", "//editing").Lacks("Compiling editing")
		w.Bazel("build", "//smoke:cpu", "--repo_env=TF_NEED_CUDA=0", "--define=using_cuda=false",
			"--define=using_cuda_nvcc=false", "--define=using_cuda_clang=false", "--platform_suffix=off")
		checkWithClangd(w, editedFiles...)
	})

	w.Write("editing/test.cu", "__global__ void Wrong() { undeclared(); }\n")
	Fails(t, exec.Command(Installed(t, "clangd")+"/bin/clangd", "--check="+w.Path("editing/test.cu"))).
		Has("'undeclared'")
}

// hedron's extractor takes Bazel's commands as they are, and runs each with gcc's flags for a list of headers.
func TestTheDocumentedClangdFileServesRawCommands(t *testing.T) {
	w := NewWorkspace(t, "7.7.1").WithConfig("cuda")
	w.Bazel("build", "//editing:test_binary")
	var graph struct {
		Actions []struct{ Arguments []string }
	}
	const query = `mnemonic("(Cpp|Cuda)Compile", inputs(".*[.]cu([.]cc)?", deps(//editing:test_binary)))`
	w.Check(json.Unmarshal(Must(w.Command("aquery", "--output=jsonproto", query).Output()), &graph))

	root := w.OutputBase + "/execroot/__main__"
	var entries []map[string]any
	for _, action := range graph.Actions {
		source := action.Arguments[slices.Index(action.Arguments, "-c")+1]
		listing := exec.Command(action.Arguments[0], withoutOutputs(action.Arguments[1:])...)
		listing.Args, listing.Dir = append(listing.Args, "-M", "--print-missing-file-dependencies"), root
		Succeeds(t, listing).Has(".o: "+source, "editing/device.cuh").Lacks("cudacc:")
		entry := map[string]any{"directory": root, "file": w.Path(source), "arguments": action.Arguments}
		entries = append(entries, entry)
	}
	w.Write("compile_commands.json", string(Must(json.Marshal(entries))))
	_, documented, _ := strings.Cut(ReadFile(Checkout+"/docs/editors.md"), "```yaml\n")
	documented, _, _ = strings.Cut(documented, "```")
	w.Write(".clangd", documented)
	checkWithClangd(w, "editing/kernel.cu.cc", "editing/test.cu")
}

func withoutOutputs(args []string) []string {
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool {
		return arg == "-o" || strings.HasPrefix(arg, "-M") || slices.Contains([]string{".o", ".d"}, filepath.Ext(arg))
	})
}
