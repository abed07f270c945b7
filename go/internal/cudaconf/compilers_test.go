package cudaconf

import (
	"os"
	"slices"
	"strings"
	"testing"

	"cuda_configure/go/internal/fixture"
)

// loggingPrograms has stand-ins that append their command lines to the file log.
const loggingPrograms = `
cuda: toolkit 12.4
real/gcc: gcc 12.2
real/clang: clang 19.1 sm_52 sm_100
bin/gcc: script echo "$0 $*" >>$ROOT/log; exec $ROOT/real/gcc "$@"
bin/clang: script echo "$0 $*" >>$ROOT/log; exec $ROOT/real/clang "$@"
cudacc: script echo "$0 $*" >>$ROOT/cudacc.log`

func readLog(t *testing.T, file string) string {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestAFetchRunsNoCompilerCommandTwice(t *testing.T) {
	root := fixture.Build(t, loggingPrograms).Root
	environ := []string{"CUDA_TOOLKIT_PATH=" + root + "/cuda", "PATH=" + root + "/bin", "CUDA_CROSS_COMPILER_PATH=gcc"}
	if got := run(environ, "generate", "--out", t.TempDir()); got.status != Success {
		t.Fatal(got.stderr)
	}
	log := readLog(t, root+"/log")
	fixture.Contains(t, "the commands", log, "bin/gcc ", "bin/clang ")
	commands := slices.Sorted(strings.Lines(log))
	fixture.Equal(t, "the commands", commands, slices.Compact(slices.Clone(commands)))
}

func TestTheTrialRunsCudaccAsTheUsersBuildsDo(t *testing.T) {
	asCompiler := []string{"crosstool/nvcc/cudacc -fPIC", "crosstool/clang/cudacc -fPIC"}
	withVerbs := []string{"device/cudacc probe ", "=nvcc ", "=clang ", "device/cudacc compile "}
	for keep, c := range map[string]struct{ wanted, unwanted []string }{
		"0": {asCompiler, withVerbs},
		"1": {withVerbs, asCompiler},
	} {
		root := fixture.Build(t, loggingPrograms).Root
		environ := []string{"CUDA_TOOLKIT_PATH=" + root + "/cuda", "PATH=" + root + "/bin"}
		runWithCudacc(root+"/cudacc", append(environ, "CUDA_KEEP_CC_TOOLCHAIN="+keep), "doctor")
		log := readLog(t, root+"/cudacc.log")
		fixture.Contains(t, "the commands with CUDA_KEEP_CC_TOOLCHAIN="+keep, log, c.wanted...)
		fixture.Lacks(t, "the commands with CUDA_KEEP_CC_TOOLCHAIN="+keep, log, c.unwanted...)
	}
}
