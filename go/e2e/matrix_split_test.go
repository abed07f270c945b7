//go:build e2e && matrix

package e2e

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestMatrixSplitIsWholeWithEachToolkitAndMode(t *testing.T) {
	const small, relocatable, thrust = "//split:small__cuda", "//split:callee__cuda", "//split:sorts__cuda"
	kept := shared(t).with("CUDA_KEEP_CC_TOOLCHAIN=1")
	for _, c := range []struct{ toolkit, config, clang string }{
		{"cuda-unpatched", "cuda", ""}, // It is 12.4.
		{"cuda-12.9", "cuda", ""},
		{"cuda-13.2", "cuda", ""},
		{"cuda-12.9", "cuda_clang", ""},
		{"cuda-13.2", "cuda_clang", part(t, "clang-22") + "/bin/clang"},
	} {
		t.Run(c.toolkit+" "+c.config, func(t *testing.T) {
			w := kept.in(t).with("CUDA_TOOLKIT_PATH="+part(t, c.toolkit), "CLANG_CUDA_COMPILER_PATH="+c.clang).
				under(c.config)
			w.withFlags(archsFlag+"sm_80,sm_90a").checkSplitIsWhole(small, relocatable)
			w.withFlags("--copt=-Werror --copt=--use_fast_math").checkSplitIsWhole(small)
			// In a whole compile ptxas sees the source, and records its size and time.
			code := func(object string) string {
				object = strings.TrimPrefix(object, "bazel-bin/")
				dump := w.inspect(object, part(t, "cuda-13.2")+"/bin/cuobjdump", "--dump-ptx", "--dump-elf-symbols")
				return dump.has(".loc").text + w.inspect(object, "nm", "--format=just-symbols").text
			}
			for _, feature := range []string{"cuda_line_info", "cuda_device_debug"} {
				w.withFlags(archsFlag+"compute_80 -c dbg --features="+feature).compareSplitAndWhole(code, small)
			}
			if c.config == "cuda" {
				w.withFlags("--features=cuda_device_lto").checkSplitIsWhole(relocatable)
				w.checkSplitIsWhole(thrust, "//split:names__cuda")
			}
		})
	}
}

func TestMatrixPiecesServeAnotherDirectory(t *testing.T) {
	const small, source = "//split:small__cuda", "split/small.cu"
	first, second := shared(t), newWorkspace(t, "7.7.1").with("TF_CUDA_COMPUTE_CAPABILITIES=sm_90")
	second.edit(source, "1; /* host */", "2; /* host */")
	for _, c := range []struct{ toolkit, config, steps string }{
		{"cuda-unpatched", "cuda", "Prepare Ptx Compile"},
		{"cuda-12.9", "cuda", "Prepare Ptx Compile"},
		{"cuda-13.2", "cuda", "Prepare Ptx Compile"},
		{"cuda-12.9", "cuda_clang", "Ptx Compile"},
	} {
		cache := "--disk_cache=" + tempDir(t)
		use := func(w *workspace) *workspace {
			return w.with("CUDA_KEEP_CC_TOOLCHAIN=1", "CUDA_TOOLKIT_PATH="+part(t, c.toolkit)).
				under(c.config, cache, "--platform_suffix=pieces")
		}
		use(first).bazel("build", small)
		use(second).wantSteps("a host edit elsewhere, with "+c.toolkit, c.steps, small)

		t.Run("same object with "+c.toolkit+" "+c.config, func(t *testing.T) {
			w := use(first.in(t))
			w.edit(source, "1; /* host */", "2; /* host */")
			w.bazel("build", "--disk_cache=", archsFlag+"sm_90", small)
			const object = "bazel-bin/split/_objs/small/small.pic.o"
			if w.read(object) != second.read(object) {
				t.Error("the objects of two directories differ")
			}
		})
	}
}

func TestMatrixThrustSharesStepsOnceItsNamesLackTheList(t *testing.T) {
	const thrust = "//split:sorts__cuda"
	w := shared(t).with("CUDA_KEEP_CC_TOOLCHAIN=1").under("cuda")
	for _, macro := range regexp.MustCompile(`"((?:THRUST|CUB)_\w+)"`).
		FindAllStringSubmatch(string(must(os.ReadFile(checkout+"/docs/rebuilding.md"))), -1) {
		w = w.withFlags("--copt=-D" + macro[1])
	}
	w.bazel("build", archsFlag+"sm_80", thrust)
	cubins := 0
	for _, each := range w.spawnsOf(archsFlag+"sm_80,sm_90", thrust) {
		if each.Mnemonic == "CudaCubin" {
			cubins++
		}
	}
	if cubins != 1 {
		t.Errorf("a new architecture ran ptxas %d times", cubins)
	}
}

func TestMatrixAPlanThatIsNotUnderstoodIsCompiledWholeWithOneNote(t *testing.T) {
	toolkit := cloneToolkit(t, "cuda-12.9", tempDir(t)+"/cuda")
	w := shared(t).with("CUDA_KEEP_CC_TOOLCHAIN=1", "CUDA_TOOLKIT_PATH="+toolkit).under("cuda")
	nvcc := toolkit + "/bin/nvcc"
	w.check(os.Rename(nvcc, nvcc+".real"))
	w.write(nvcc, `#!/bin/bash
[[ $1 != --dryrun ]] || echo '#$ /usr/bin/true --of-tomorrow' >&2
exec -a "$0" `+nvcc+`.real "$@"`)
	w.bazel("build", "//split:small", "//split:callee").hasOnce("compiled whole").has("unknown step, which runs true")
	w.wantImages("split/libsmall.a", "sm_80.cubin sm_90.cubin sm_90.ptx")
}

func TestMatrixHeavyKernelsWaitForMemory(t *testing.T) {
	w := shared(t).with("CUDA_KEEP_CC_TOOLCHAIN=1").
		under("cuda", "--platform_suffix=heavy", "--features=cuda_heavy_kernels", archsFlag+"75,80,86,90")
	spawns := w.spawnsOf("--jobs=8", "--local_resources=cpu=8", "--local_resources=memory=6000", "//split:small__cuda")
	spawns = slices.DeleteFunc(spawns, func(s spawn) bool { return !strings.Contains("CudaPtx CudaCubin", s.Mnemonic) })
	slices.SortFunc(spawns, func(a, b spawn) int { return a.Metrics.StartTime.Compare(b.Metrics.StartTime) })
	if len(spawns) != 8 {
		t.Fatalf("the steps are %v", spawns)
	}
	for i, each := range spawns[1:] {
		before := spawns[i].Metrics
		if each.Metrics.StartTime.Before(before.StartTime.Add(must(time.ParseDuration(before.ExecutionWallTime)))) {
			t.Errorf("two steps of 4 GB shared 6 GB: %v and %v", spawns[i], each)
		}
	}
}
