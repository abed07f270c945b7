//go:build e2e

package rebuilding

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	. "cuda_configure/go/e2e/harness"
	"cuda_configure/go/internal/fixture"
)

// spawn is an entry of Bazel's execution log.
type spawn struct {
	Mnemonic    string
	CommandArgs []string
	CacheHit    bool
	Metrics     struct {
		StartTime         time.Time
		ExecutionWallTime string
	}
}

func readSpawns(w *Workspace, log string) (spawns []spawn) {
	for entries := json.NewDecoder(strings.NewReader(w.Read(log))); entries.More(); {
		var each spawn
		w.Check(entries.Decode(&each))
		spawns = append(spawns, each)
	}
	return spawns
}

// spawnsOf builds, and returns the actions that ran or came from a disk cache.
func spawnsOf(w *Workspace, args ...string) []spawn {
	w.Helper()
	log := TempDir(w) + "/log.json"
	w.Bazel(append([]string{"build", "--execution_log_json_file=" + log}, args...)...)
	return readSpawns(w, log)
}

// wantSteps builds, and checks which steps of compiles ran rather than came from a cache.
func wantSteps(w *Workspace, after, want string, args ...string) {
	w.Helper()
	var steps []string
	for _, each := range spawnsOf(w, args...) {
		step := strings.TrimPrefix(each.Mnemonic, "Cuda")
		if !each.CacheHit && slices.Contains([]string{"Prepare", "Ptx", "Cubin", "Compile"}, step) {
			steps = append(steps, step)
		}
	}
	slices.Sort(steps)
	fixture.Equal(w, "the steps after "+after, steps, slices.Sorted(strings.FieldsSeq(want)))
}

func TestOnlyTheStepsThatChangedRunAgain(t *testing.T) {
	SharedWorkspace(t).WithEnv("CUDA_KEEP_CC_TOOLCHAIN=1").EachConfig(func(w *Workspace, compiler string) {
		const small, source = "//split:small__cuda", "split/small.cu"
		by := func(nvcc, clang string) string { return map[string]string{"nvcc": nvcc, "clang": clang}[compiler] }
		front := by("Prepare ", "")
		w = w.WithFlags("--disk_cache=" + TempDir(w))
		wantSteps(w, "nothing", front+"Ptx Ptx Cubin Cubin Compile", small)

		w.Edit("split/unrelated.h", "No source", "Still no source")
		wantSteps(w, "an edit of an unused header", "", small)

		w.Edit(source, "1; /* host */", "mistake; /* host */")
		w.BazelFails("build", "--keep_going", small).MatchesOnce(`"mistake"|'mistake'`).Has(source)
		w.Edit(source, "mistake; /* host */", "2;\n\n/* host */")
		wantSteps(w, "an edit of host code", front+"Ptx Ptx Compile", "--disk_cache=", small)

		w.Edit(source, "2; /* device */", "3; /* device */")
		wantSteps(w, "an edit of a kernel", front+"Ptx Ptx Cubin Cubin Compile", small)
		wantSteps(w, "a new architecture", by("Prepare Ptx", "Ptx Ptx Ptx")+" Cubin Compile",
			ArchsFlag+"8.0;8.6;9.0", small)
		w.Bazel("clean")
		wantSteps(w, "a choice of one", by("Prepare", "Ptx")+" Compile", ArchsFlag+"sm_90", small)
		wantSteps(w, "switching it off", "Compile", "--features=cuda_whole_compile", small)
	})
}

func TestASplitCompilePrintsEachMessageOnce(t *testing.T) {
	SharedWorkspace(t).WithEnv("CUDA_KEEP_CC_TOOLCHAIN=1").EachConfig(func(w *Workspace, _ string) {
		const small, source = "//split:small__cuda", "split/small.cu"
		w.Edit(source, "/* device */", "int idle; /* device */\n#warning mind this\n")
		w.Bazel("build", "--copt=-Wunused-variable", small).
			MatchesOnce(`(?m)^split/small.cu\W+5\W.*warning.*idle`).MatchesOnce(`warning: .*mind this`).Lacks(".piece")

		w.Edit(source, "/* device */", "\n#if __CUDA_ARCH__ == 900\nonly_there();\n#endif\n/* device */")
		w.BazelFails("build", "--keep_going", small).MatchesOnce(`error.*only_there`)

		w.Edit(source, "only_there();", `asm("nonsense;");`)
		w.BazelFails("build", "--keep_going", small).MatchesOnce(`(?m)^ptxas.*nonsense`).Lacks(".piece")
	})
}

// wantSameObjectsSplitAndWhole compares the objects of split and whole compiles, byte for byte.
func wantSameObjectsSplitAndWhole(w *Workspace, targets ...string) {
	w.Helper()
	compareSplitAndWhole(w, w.Read, targets...)
}

func compareSplitAndWhole(w *Workspace, view func(object string) string, targets ...string) {
	w.Helper()
	objects := func(feature string) map[string]string {
		built := w.Bazel(append([]string{"build", "--show_result=9", "--features=" + feature}, targets...)...)
		built.Lacks("compiled whole")
		views := map[string]string{}
		for _, object := range SortedMatches(`(?m)^\s*(bazel-bin/\S+\.o)$`, built.Text) {
			views[object] = view(object)
		}
		return views
	}
	whole, split := objects("cuda_whole_compile"), objects("-cuda_whole_compile")
	if len(split) < len(targets) || !maps.Equal(split, whole) {
		w.Errorf("with %s, the %d objects of split and whole compiles differ", w.Flags, len(split))
	}
}

func TestSplitAndWholeCompilesGiveTheSameObjects(t *testing.T) {
	SharedWorkspace(t).WithEnv("CUDA_KEEP_CC_TOOLCHAIN=1").EachConfig(func(w *Workspace, _ string) {
		wantSameObjectsSplitAndWhole(w, "//split:relocatable__cuda")
		w.Bazel("test", "//split:relocatable")
	})
}
