//go:build e2e

package rebuilding

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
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
		if !each.CacheHit && slices.Contains(strings.Fields("Prepare Front Host Ptx Cubin Compile"), step) {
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
		front, host := by("Prepare Front ", ""), by("Host Host ", "Host ")
		w = w.WithFlags("--disk_cache=" + TempDir(w))
		wantSteps(w, "nothing", front+host+"Ptx Ptx Cubin Cubin Compile", small)

		w.Edit("split/unrelated.h", "No source", "Still no source")
		wantSteps(w, "an edit of an unused header", "", small)

		w.Edit(source, "1; /* host */", "mistake; /* host */")
		w.BazelFails("build", "--keep_going", small).MatchesOnce(`"mistake"|'mistake'`).Has(source)
		w.Edit(source, "mistake; /* host */", "2;\n\n/* host */")
		wantSteps(w, "an edit of host code", front+host+"Ptx Ptx Compile", "--disk_cache=", small)

		w.Edit(source, "2; /* device */", "3; /* device */")
		wantSteps(w, "an edit of a kernel", front+by("", "Host ")+"Ptx Ptx Cubin Cubin Compile", small)
		wantSteps(w, "a new architecture", host+by("Prepare Ptx", "Ptx Ptx Ptx")+" Cubin Compile",
			ArchsFlag+"8.0;8.6;9.0", small)
		w.Bazel("clean")
		wantSteps(w, "a choice of one", by("Prepare Front", "Ptx")+" Host Compile", ArchsFlag+"sm_90", small)
		wantSteps(w, "switching it off", "Compile", "--features=cuda_whole_compile", small)
	})
}

// The assembler's listing shows whether the host compiler ran, and how much device code it was last given.
func TestHostCodeWaitsForNoDeviceCodeAndIsNotCompiledAfterAKernelsEdit(t *testing.T) {
	listing := "/dev/shm/" + filepath.Base(Scratch) + ".listing"
	t.Cleanup(func() { _ = os.Remove(listing) })
	w := SharedWorkspace(t).WithEnv("CUDA_KEEP_CC_TOOLCHAIN=1").WithConfig("cuda", "--copt=-Wa,-aln="+listing)
	for i, flags := range []string{ArchsFlag + "sm_90", "-c dbg", "--copt=-Werror --copt=-Wpedantic"} {
		build := func() string {
			WriteFile(t, listing, "")
			w.WithFlags(flags).Bazel("build", "//split:templated__cuda")
			return ReadFile(listing)
		}
		fixture.Equal(t, "the lines of device code with "+flags, strings.Count(build(), ".quad 0x"), 1)
		w.Edit("split/templated.cu", "; /* device */", fmt.Sprintf(" + %d; /* device */", i+1))
		fixture.Equal(t, "the listing after a kernel's edit with "+flags, len(build()), 0)
	}
}

func TestAnIncrementalBuildEqualsACleanOne(t *testing.T) {
	SharedWorkspace(t).WithEnv("CUDA_KEEP_CC_TOOLCHAIN=1").EachConfig(func(w *Workspace, _ string) {
		const source = "split/templated.cu"
		build := func() string {
			w.Bazel("build", "-c", "dbg", "//split:templated__cuda")
			return w.Read("bazel-bin/split/_objs/templated/templated.pic.o")
		}
		previous := build()
		for _, edit := range [][2]string{
			{"; /* device */", " + 1; /* device */"}, {"/* device */", "\n\n/* device */"},
			{"1; /* host */", "2; /* host */"}, {"1; /* shared */", "2; /* shared */"},
			{"Number = float", "Number = int"},
		} {
			w.Edit(source, edit[0], edit[1])
			incremental := build()
			w.Check(os.RemoveAll(w.Path("bazel-bin/split/_objs/templated")))
			if incremental == previous || incremental != build() {
				w.Errorf("the object is stale after the edit %q", edit)
			}
			previous = incremental
		}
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

		w.Edit(source, "void Launch", "#ifndef __CUDA_ARCH__\nasm(\"garbled\");\n#endif\nvoid Launch")
		w.Edit(source, "only_there();", "")
		w.BazelFails("build", "--keep_going", small).MatchesOnce(`(?i)error.*garbled`).Lacks(".piece")

		w.Edit(source, `asm("garbled");`, "")
		w.Edit(source, "== 900\n", "== 900\n"+`asm("nonsense;");`)
		w.BazelFails("build", "--keep_going", small).MatchesOnce(`(?m)^ptxas.*nonsense`).Lacks(".piece")
	})
}

// cudafeWithOurModuleID gives a whole compile the module ID of a split compile, so that their objects can be equal.
const cudafeWithOurModuleID = `#!/bin/bash
for word; do
  case $last in
    --module_id_file_name) id_file=$word ;;
    --orig_src_file_name) name=${word##*/} ;;
  esac
  last=$word
  [[ $word == --gen_module_id_file ]] || kept+=("$word")
done
if ((${#kept[@]} < $#)); then
  hash=$(printf %s "${id_file%.cudacc.tmp/*}" | sha256sum)
  printf %s "_${hash:0:8}_${#name}_${name//[^A-Za-z0-9]/_}_${hash:8:8}" >"$id_file"
fi
exec "$REAL" "${kept[@]}"
`

// toolkitWithOurModuleID returns the variable that selects a copy of a toolkit with cudafeWithOurModuleID.
func toolkitWithOurModuleID(t *testing.T, w *Workspace, part string) string {
	toolkit := CloneToolkit(t, part, TempDir(t)+"/cuda")
	cudafe := toolkit + "/bin/cudafe++"
	w.Check(os.Rename(cudafe, cudafe+".real"))
	w.Write(cudafe, strings.Replace(cudafeWithOurModuleID, "$REAL", cudafe+".real", 1))
	return "CUDA_TOOLKIT_PATH=" + toolkit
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
	kept := SharedWorkspace(t).WithEnv("CUDA_KEEP_CC_TOOLCHAIN=1")
	kept.WithEnv(toolkitWithOurModuleID(t, kept, "cuda-12.9")).EachConfig(func(w *Workspace, _ string) {
		wantSameObjectsSplitAndWhole(w, "//split:relocatable__cuda")
		w.Bazel("test", "//split:relocatable", "//split:twice", "//split:twice_relocatable")
	})
}
