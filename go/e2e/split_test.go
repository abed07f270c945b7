//go:build e2e

package e2e

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"
)

// spawn is an entry of Bazel's execution log.
type spawn struct {
	Mnemonic string
	CacheHit bool
	Metrics  struct {
		StartTime         time.Time
		ExecutionWallTime string
	}
}

func (w *workspace) spawnsOf(args ...string) (spawns []spawn) {
	w.Helper()
	log := tempDir(w.TB) + "/log.json"
	w.bazel(append([]string{"build", "--execution_log_json_file=" + log}, args...)...)
	for entries := json.NewDecoder(strings.NewReader(w.read(log))); entries.More(); {
		var each spawn
		w.check(entries.Decode(&each))
		spawns = append(spawns, each)
	}
	return spawns
}

// wantSteps builds, and checks which steps of compiles ran rather than came from a cache.
func (w *workspace) wantSteps(after, want string, args ...string) {
	w.Helper()
	var steps []string
	for _, each := range w.spawnsOf(args...) {
		step := strings.TrimPrefix(each.Mnemonic, "Cuda")
		if !each.CacheHit && slices.Contains([]string{"Prepare", "Ptx", "Cubin", "Compile"}, step) {
			steps = append(steps, step)
		}
	}
	slices.Sort(steps)
	if !slices.Equal(steps, slices.Sorted(strings.FieldsSeq(want))) {
		w.Errorf("after %s the steps were %q, want %q", after, steps, want)
	}
}

const archsFlag = "--@local_config_cuda//:archs="

func TestOnlyTheStepsThatChangedRunAgain(t *testing.T) {
	shared(t).with("CUDA_KEEP_CC_TOOLCHAIN=1").eachConfig(func(w *workspace, compiler string) {
		const small, source = "//split:small__cuda", "split/small.cu"
		by := func(nvcc, clang string) string { return map[string]string{"nvcc": nvcc, "clang": clang}[compiler] }
		front := by("Prepare ", "")
		w = w.withFlags("--disk_cache=" + tempDir(w.TB))
		w.wantSteps("nothing", front+"Ptx Ptx Cubin Cubin Compile", small)

		w.edit("split/unrelated.h", "No source", "Still no source")
		w.wantSteps("an edit of an unused header", "", small)

		w.edit(source, "1; /* host */", "mistake; /* host */")
		w.bazelFails("build", "--keep_going", small).matchesOnce(`"mistake"|'mistake'`).has(source)
		w.edit(source, "mistake; /* host */", "2;\n\n/* host */")
		w.wantSteps("an edit of host code", front+"Ptx Ptx Compile", "--disk_cache=", small)

		w.edit(source, "2; /* device */", "3; /* device */")
		w.wantSteps("an edit of a kernel", front+"Ptx Ptx Cubin Cubin Compile", small)
		w.wantSteps("a new architecture", by("Prepare Ptx", "Ptx Ptx Ptx")+" Cubin Compile",
			archsFlag+"8.0;8.6;9.0", small)
		w.bazel("clean")
		w.wantSteps("a choice of one", by("Prepare", "Ptx")+" Compile", archsFlag+"sm_90", small)
		w.wantSteps("switching it off", "Compile", "--features=cuda_whole_compile", small)
	})
}

func TestASplitCompileSaysEachThingOnce(t *testing.T) {
	shared(t).with("CUDA_KEEP_CC_TOOLCHAIN=1").eachConfig(func(w *workspace, _ string) {
		const small, source = "//split:small__cuda", "split/small.cu"
		w.edit(source, "/* device */", "int idle; /* device */\n#warning mind this\n")
		w.bazel("build", "--copt=-Wunused-variable", small).
			matchesOnce(`(?m)^split/small.cu\W+5\W.*warning.*idle`).matchesOnce(`warning: .*mind this`).lacks(".piece")

		w.edit(source, "/* device */", "\n#if __CUDA_ARCH__ == 900\nonly_there();\n#endif\n/* device */")
		w.bazelFails("build", "--keep_going", small).matchesOnce(`error.*only_there`)

		w.edit(source, "only_there();", `asm("nonsense;");`)
		w.bazelFails("build", "--keep_going", small).matchesOnce(`(?m)^ptxas.*nonsense`).lacks(".piece")
	})
}

// checkSplitIsWhole compares the objects of split and whole compiles, byte for byte.
func (w *workspace) checkSplitIsWhole(targets ...string) {
	w.Helper()
	w.compareSplitAndWhole(w.read, targets...)
}

func (w *workspace) compareSplitAndWhole(view func(object string) string, targets ...string) {
	w.Helper()
	objects := func(feature string) map[string]string {
		built := w.bazel(append([]string{"build", "--show_result=9", "--features=" + feature}, targets...)...)
		built.lacks("compiled whole")
		views := map[string]string{}
		for word := range strings.FieldsSeq(built.text) {
			if strings.HasPrefix(word, "bazel-bin/") && strings.HasSuffix(word, ".o") {
				views[word] = view(word)
			}
		}
		return views
	}
	whole, split := objects("cuda_whole_compile"), objects("-cuda_whole_compile")
	if len(split) < len(targets) || !maps.Equal(split, whole) {
		w.Errorf("with %s, the %d objects of split and whole compiles differ", w.flagsSoFar(), len(split))
	}
}

func TestSplitAndWholeCompilesGiveTheSameObjects(t *testing.T) {
	shared(t).with("CUDA_KEEP_CC_TOOLCHAIN=1").eachConfig(func(w *workspace, _ string) {
		w.checkSplitIsWhole("//split:relocatable__cuda")
		w.bazel("test", "//split:relocatable")
	})
}
