//go:build e2e

package debugging

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

const twoGPUs = `#!/bin/sh
echo "GPU-aaaa, 81920, Stand-in"
echo "GPU-bbbb, 81920, Stand-in"
`

// standInSanitizer shows its arguments, and runs the program among them.
const standInSanitizer = `#!/bin/sh
echo "sanitizer on $CUDA_VISIBLE_DEVICES: $*"
while [ "${1#-}" != "$1" ]; do shift; done
exec "$@"
`

func TestGPUTests(t *testing.T) {
	toolkit := CloneToolkit(t, "cuda-12.9", TempDir(t)+"/cuda")
	w := NewWorkspace(t, "7.7.1").RestoreGPUExamples().WithEnv("CUDA_TOOLKIT_PATH="+toolkit, "CUDA_KEEP_CC_TOOLCHAIN=1")
	w = w.WithEnv("PATH="+w.Path("driver")+":"+os.Getenv("PATH")).
		WithConfig("cuda", "--test_env=PATH", "--test_env=CUDA_TEST_LOCK_DIR="+lockDir())
	t.Cleanup(func() { RemoveTree(lockDir()) })

	// One server lasts through all of these, as the machine changes.
	w.Subtest("NoGPUSkips", checkSkipping)
	w.Subtest("AnyOtherMachineRunsOrFails", checkUnusableGPUs)
	w.Write("driver/nvidia-smi", twoGPUs)
	w.Subtest("Shares", checkShares)
	w.Subtest("Queueing", checkQueueing)
	t.Run("Sanitizers", func(t *testing.T) { checkSanitizers(w.For(t), toolkit) })
	w.BazelFails("test", "//gpu_tests:plain", onGPU, "--repo_env=TF_NEED_CUDA=0").Has("error[cuda-off]")
}

const onGPU = "--run_under=@local_config_cuda//run:on_gpu"

func lockDir() string { return "/dev/shm/" + filepath.Base(Scratch) }

func testWithOutput(args ...string) []string {
	return append([]string{"test", "--test_output=all"}, args...)
}

func checkSkipping(w *Workspace) {
	if len(Glob("/dev/nvidia[0-9]*")) > 0 {
		w = w.WithEnv("CUDA_TEST_GPUS=0") // A real GPU cannot be hidden otherwise.
	}
	w.Bazel("test", "//gpu_tests:all", "//cublas:all").Has("1 test passes and 5 were skipped")
	w.RunDirectly("cublas/cublas_binary").Has("Loaded cuBLAS")
	w.Bazel("build", "//gpu_tests:most.stripped").Has("most_binary.stripped")

	build := `load("@cuda_configure//cuda:defs.bzl", "cuda_test")` + "\n"
	var wanted []string
	for i, amount := range []string{"lots", "30", "0GB", "101%", "-1GB", "1,5GB", "1.GB", "4B"} {
		build += fmt.Sprintf("cuda_test(name = 'bad%d', srcs = ['a.cu'], gpu_memory = %q)\n", i, amount)
		wanted = append(wanted, fmt.Sprintf("amounts:bad%d: gpu_memory is %q", i, amount))
	}
	w.Write("amounts/a.cu", "")
	w.Write("amounts/BUILD", build)
	w.BazelFails("build", "--nobuild", "-k", "//amounts:all").Has("error[bad-attribute]").Has(wanted...)
}

func checkUnusableGPUs(w *Workspace) {
	w.Write("driver/nvidia-smi", "#!/bin/sh\necho 'Driver/library version mismatch'\nexit 18\n")
	for range 2 {
		w.BazelFails("test", "//gpu_tests:all").Has("error[gpus-unreadable]", "version mismatch").Lacks("SKIPPED")
	}
	w.Write("driver/nvidia-smi", strings.Replace(twoGPUs, "Stand-in", "Another model", 1))
	w.Bazel("test", "//gpu_tests:part").Has("PASSED")
	w.WithEnv("CUDA_VISIBLE_DEVICES=0").BazelFails("test", "//gpu_tests:all").
		Has("CUDA_DEVICE_ORDER=PCI_BUS_ID").Lacks("SKIPPED")
	w.WithEnv("CUDA_VISIBLE_DEVICES=").BazelFails("test", "//gpu_tests:all").
		Has("error[gpus-lacking]", "CUDA_TEST_GPUS=0").Lacks("SKIPPED")
}

func checkShares(w *Workspace) {
	w.BazelFails(testWithOutput("//gpu_tests:all", "--test_tag_filters=gpu")...).
		Has("=GPU-aaaa,GPU-bbbb;", "MB=28610;", "FROM_ENV=part;", "the 953674 MiB", "it needs 3, and sees 2").
		Has("2 tests pass and 2 fail locally")
	w.WithEnv("CUDA_TEST_GPUS=2").BazelFails("test", "//gpu_tests:all").Has("1 fails locally and 1 was skipped")
	w.WithEnv("CUDA_VISIBLE_DEVICES=1").Bazel(testWithOutput("//gpu_tests:part")...).Has("DEVICES=GPU-bbbb;")
	w.WithEnv("CUDA_VISIBLE_DEVICES=MIG-a,MIG-b").Bazel(testWithOutput("//gpu_tests:two")...).
		Has("=MIG-a,MIG-b;", "MB=;")
	w.BazelFails(testWithOutput("//cublas")...).Has("the result was not checked")

	w.Bazel(testWithOutput("//gpu_tests:plain", "//gpu_tests:part", onGPU+" --gpu_memory=25% --")...).
		Has("MB=20480;", "MB=28610;", "FRACTION=0.2375;", "CACHING=;")
	w.Bazel(testWithOutput("//gpu_tests:plain", onGPU, "--test_env=TF_TESTS_PER_GPU=8")...).Has("MB=10240;")
	w.BazelFails(testWithOutput("//gpu_tests:plain", onGPU+" --gpus=1", "--test_arg=--", "--test_arg=x")...).
		Has("no program")
}

func checkQueueing(w *Workspace) {
	const waiting = "is waiting for other tests"
	four := testWithOutput("//gpu_tests:most", "--runs_per_test=4", "--jobs=8", "--local_resources=cpu=8")
	w.Bazel(four...).Has("DEVICES=GPU-aaaa;", "DEVICES=GPU-bbbb;").Lacks(waiting)

	// With this flag Bazel ignores what a test reserves.
	w.Bazel(append(four, "--local_test_jobs=4")...).Has(waiting, "this test waited")
}

func checkSanitizers(w *Workspace, toolkit string) {
	w.BazelFails(testWithOutput("//gpu_tests:part", "--config=cuda_memcheck")...).Has("error[tool-not-found]", toolkit)
	w.Write(toolkit+"/bin/compute-sanitizer", standInSanitizer)
	w.Bazel(testWithOutput("//gpu_tests:part", "//gpu_tests:plain", "--config=cuda_memcheck")...).
		Has("sanitizer on GPU-aaaa: --error-exitcode=1", "./gpu_tests/part_binary gpu_tests/BUILD", "--tool=memcheck").
		Has("CACHING=1;", "ALLOCATOR=cuda_async;", "--padding=").Lacks("CACHING=;", "ALLOCATOR=;")

	// Sanitizers that share the network take turns: a second could not make the directory.
	busy := lockDir() + "/busy"
	w.Write(toolkit+"/bin/compute-sanitizer", "#!/bin/sh\nmkdir "+busy+" && sleep 0.3 && rmdir "+busy+"\n")
	w.Bazel("test", "//gpu_tests:plain", "--config=cuda_memcheck", "--sandbox_default_allow_network",
		"--runs_per_test=4")
}
