//go:build e2e

package compiling

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	. "cuda_configure/go/e2e/harness"
)

func TestNoFlagIsLost(t *testing.T) {
	SharedWorkspace(t).EachConfig(func(w *Workspace, compiler string) {
		w.Bazel("test", "//flags/...").Lacks("extended-lambda")
		w.BazelFails("build", "//flags:for_the_other_compiler").
			Has("error[flag-refused]", map[string]string{"nvcc": "-fcuda-short-ptr", "clang": "-Xcudafe"}[compiler])
		w.BazelFails("run", "//flags:overflow").Has("heap-buffer-overflow", "overflow")
		w.Inspect("flags/static", "readelf", "-d").Has("no dynamic section")
	})
}

func TestCoverageOfACudaSource(t *testing.T) {
	SharedWorkspace(t).EachConfig(func(w *Workspace, _ string) {
		w.Bazel("build", "--collect_code_coverage", "--instrumentation_filter=//smoke",
			"--coverage_output_generator=//smoke:cpu", "//smoke:small")
		counts := TempDir(w)
		w.RunDirectly("smoke/small", "GCOV_PREFIX="+counts)
		w.Read("bazel-bin/smoke/_objs/kernel/kernel.pic.gcno")
		Run(w, "find", counts).Has("kernel.pic.gcda")
	})
}

func TestArchitecturesByTargetAndByFlag(t *testing.T) {
	SharedWorkspace(t).EachConfig(func(w *Workspace, _ string) {
		w.Bazel("build", "//linking:as_ptx", "//linking:as_cubin", "//linking:as_fatbin")
		w.Text("bazel-bin/linking/as_ptx.ptx").Has(".target sm_80", ".entry Standalone", "7654321")
		w.Cuobjdump("linking/as_cubin.cubin", "--dump-sass").Has("sm_86", "Standalone")
		w.WantImages("linking/as_fatbin.fatbin", "sm_80.cubin sm_90.cubin sm_90.ptx")

		fetched := func() time.Time {
			return Must(os.Stat(w.OutputBase + "/external/local_config_cuda/BUILD")).ModTime()
		}
		before := fetched()
		w.Bazel("build", "--@local_config_cuda//:archs=SM_86; compute_89", "//smoke:kernel", "//smoke:plain",
			"//linking:own_archs")
		w.WantImages("smoke/libkernel.a", "sm_86.cubin sm_89.cubin sm_89.ptx")
		w.WantImages("smoke/libplain.a", "sm_86.cubin sm_89.cubin sm_89.ptx")
		w.WantImages("linking/libown_archs.a", "sm_75.cubin sm_90a.cubin sm_90a.ptx")
		if !fetched().Equal(before) {
			w.Error("the flag refetched the repository")
		}
		w.BazelFails("build", "--@local_config_cuda//:archs=sm_35", "//smoke:kernel").
			Has("The last CUDA that has sm_35 is 11.8")
	})
}

func TestAnInterruptLeavesNothingBehind(t *testing.T) {
	SharedWorkspace(t).EachConfig(func(w *Workspace, _ string) {
		compilers := func() (found []string) {
			for _, process := range Glob("/proc/[0-9]*") {
				words, _ := os.ReadFile(process + "/cmdline")
				if dir, _ := os.Readlink(process + "/cwd"); strings.HasPrefix(dir, w.OutputBase) &&
					strings.Contains(string(words), "slow") {
					found = append(found, string(words))
				}
			}
			return found
		}
		// Without the sandbox, which would hide what cudacc leaves behind.
		build := w.Command("build", "--spawn_strategy=local", "//runtime:slow")
		w.Check(build.Start())
		WaitFor(w, "the device compiler to start", func() bool {
			running := strings.Join(compilers(), "\n")
			return strings.Contains(running, "cicc\x00") || strings.Contains(running, "-fcuda-is-device")
		})
		w.Check(build.Process.Signal(syscall.SIGINT))
		_ = build.Wait()
		WaitFor(w, "the compilers to end", func() bool { return len(compilers()) == 0 })
		w.Check(filepath.WalkDir(w.OutputBase+"/execroot", func(name string, _ fs.DirEntry, err error) error {
			if strings.Contains(name, "/_objs/slow/") {
				w.Errorf("%s was left behind", name)
				return fs.SkipAll
			}
			return err
		}))
	})
}
