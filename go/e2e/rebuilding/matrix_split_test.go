//go:build e2e && matrix

package rebuilding

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	. "cuda_configure/go/e2e/harness"
)

func TestMatrixSplitAndWholeCompilesAgreeWithEachToolkitAndMode(t *testing.T) {
	const small, relocatable, thrust = "//split:small__cuda", "//split:callee__cuda", "//split:sorts__cuda"
	kept := SharedWorkspace(t).WithEnv("CUDA_KEEP_CC_TOOLCHAIN=1")
	for _, c := range []struct{ toolkit, config, clang string }{
		{"cuda-unpatched", "cuda", ""}, // It is 12.4.
		{"cuda-12.9", "cuda", ""},
		{"cuda-13.2", "cuda", ""},
		{"cuda-12.9", "cuda_clang", ""},
		{"cuda-13.2", "cuda_clang", Installed(t, "clang-22") + "/bin/clang"},
	} {
		t.Run(c.toolkit+" "+c.config, func(t *testing.T) {
			w := kept.For(t).WithEnv("CLANG_CUDA_COMPILER_PATH=" + c.clang).WithConfig(c.config)
			w = w.WithEnv(toolkitWithOurModuleID(t, w, c.toolkit))
			wantSameObjectsSplitAndWhole(w.WithFlags(ArchsFlag+"sm_80,sm_90a"), small, relocatable)
			wantSameObjectsSplitAndWhole(w.WithFlags("--copt=-Werror --copt=--use_fast_math"), small)
			// In a whole compile ptxas sees the source, and records its size and time.
			code := func(object string) string {
				object = strings.TrimPrefix(object, "bazel-bin/")
				dump := w.Inspect(object, Installed(t, "cuda-13.2")+"/bin/cuobjdump", "--dump-ptx",
					"--dump-elf-symbols")
				return dump.Has(".loc").Text + w.Inspect(object, "nm", "--format=just-symbols").Text
			}
			for _, feature := range []string{"cuda_line_info", "cuda_device_debug"} {
				compareSplitAndWhole(w.WithFlags(ArchsFlag+"compute_80 -c dbg --features="+feature), code, small)
			}
			const templated = "//split:templated__cuda"
			wantSameObjectsSplitAndWhole(w.WithFlags("--copt=-Werror --copt=-Wpedantic"), templated)
			// Debug information has the size of nvcc's array of device code, which the host action does not know.
			withoutDebugData := func(object string) string {
				Run(t, "objcopy", "--strip-debug", w.Path(object), w.Path("../stripped.o"))
				return w.Read("../stripped.o")
			}
			compareSplitAndWhole(w.WithFlags("-c dbg"), withoutDebugData, templated, relocatable)
			if c.config == "cuda" {
				wantSameObjectsSplitAndWhole(w.WithFlags("--collect_code_coverage"), templated)
				wantSameObjectsSplitAndWhole(w.WithFlags("--features=cuda_device_lto"), relocatable)
				wantSameObjectsSplitAndWhole(w, thrust, "//split:names__cuda")
			}
		})
	}
}

func TestMatrixCachedStepsAreReusedInAnotherDirectory(t *testing.T) {
	const small, source = "//split:small__cuda", "split/small.cu"
	first, second := SharedWorkspace(t), NewWorkspace(t, "7.7.1").WithEnv("TF_CUDA_COMPUTE_CAPABILITIES=sm_90")
	second.Edit(source, "1; /* host */", "2; /* host */")
	for _, c := range []struct{ toolkit, config, steps string }{
		{"cuda-unpatched", "cuda", "Prepare Front Host Ptx Compile"},
		{"cuda-12.9", "cuda", "Prepare Front Host Ptx Compile"},
		{"cuda-13.2", "cuda", "Prepare Front Host Ptx Compile"},
		{"cuda-12.9", "cuda_clang", "Host Ptx Compile"},
	} {
		cache := "--disk_cache=" + TempDir(t)
		use := func(w *Workspace) *Workspace {
			return w.WithEnv("CUDA_KEEP_CC_TOOLCHAIN=1", ToolkitEnv(t, c.toolkit)).
				WithConfig(c.config, cache, "--platform_suffix=pieces")
		}
		use(first).Bazel("build", small)
		wantSteps(use(second), "a host edit elsewhere, with "+c.toolkit, c.steps, small)

		t.Run("same object with "+c.toolkit+" "+c.config, func(t *testing.T) {
			w := use(first.For(t))
			w.Edit(source, "1; /* host */", "2; /* host */")
			w.Bazel("build", "--disk_cache=", ArchsFlag+"sm_90", small)
			const object = "bazel-bin/split/_objs/small/small.pic.o"
			if w.Read(object) != second.Read(object) {
				t.Error("the objects of two directories differ")
			}
		})
	}
}

func TestMatrixThrustReusesStepsWithTheDocumentedMacros(t *testing.T) {
	const thrust = "//split:sorts__cuda"
	w := SharedWorkspace(t).WithEnv("CUDA_KEEP_CC_TOOLCHAIN=1").WithConfig("cuda")
	for _, macro := range SortedMatches(`"((?:THRUST|CUB)_\w+)"`, ReadFile(Checkout+"/docs/rebuilding.md")) {
		w = w.WithFlags("--copt=-D" + macro)
	}
	w.Bazel("build", ArchsFlag+"sm_80", thrust)
	cubins := 0
	for _, each := range spawnsOf(w, ArchsFlag+"sm_80,sm_90", thrust) {
		if each.Mnemonic == "CudaCubin" {
			cubins++
		}
	}
	if cubins != 1 {
		t.Errorf("a new architecture ran ptxas %d times", cubins)
	}
}

func TestMatrixAPlanThatIsNotUnderstoodIsCompiledWholeWithOneNote(t *testing.T) {
	toolkit := CloneToolkit(t, "cuda-12.9", TempDir(t)+"/cuda")
	w := SharedWorkspace(t).WithEnv("CUDA_KEEP_CC_TOOLCHAIN=1", "CUDA_TOOLKIT_PATH="+toolkit).WithConfig("cuda")
	nvcc := toolkit + "/bin/nvcc"
	w.Check(os.Rename(nvcc, nvcc+".real"))
	w.Write(nvcc, `#!/bin/bash
[[ $1 != --dryrun ]] || echo '#$ /usr/bin/true --of-tomorrow' >&2
exec -a "$0" `+nvcc+`.real "$@"`)
	w.Bazel("build", "//split:small", "//split:callee").HasOnce("compiled whole").Has("unknown step, which runs true")
	w.WantImages("split/libsmall.a", "sm_80.cubin sm_90.cubin sm_90.ptx")
}

func TestMatrixHeavyKernelsWaitForMemory(t *testing.T) {
	w := SharedWorkspace(t).WithEnv("CUDA_KEEP_CC_TOOLCHAIN=1").
		WithConfig("cuda", "--platform_suffix=heavy", "--features=cuda_heavy_kernels", ArchsFlag+"75,80,86,90")
	spawns := spawnsOf(w, "--jobs=8", "--local_resources=cpu=8", "--local_resources=memory=6000", "//split:small__cuda")
	spawns = slices.DeleteFunc(spawns, func(s spawn) bool { return !strings.Contains("CudaPtx CudaCubin", s.Mnemonic) })
	slices.SortFunc(spawns, func(a, b spawn) int { return a.Metrics.StartTime.Compare(b.Metrics.StartTime) })
	if len(spawns) != 8 {
		t.Fatalf("the steps are %v", spawns)
	}
	for i, each := range spawns[1:] {
		before := spawns[i].Metrics
		if each.Metrics.StartTime.Before(before.StartTime.Add(Must(time.ParseDuration(before.ExecutionWallTime)))) {
			t.Errorf("two steps of 4 GB shared 6 GB: %v and %v", spawns[i], each)
		}
	}
}
