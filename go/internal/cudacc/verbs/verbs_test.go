package verbs

import (
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/capability"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/fixture"
)

// fakeNvcc is a fake nvcc. It logs its arguments, makes its output or copies linked.o to it, and writes a dependency
// file that lists the source and used.h.
const fakeNvcc = `#!/bin/sh
[ "$1" != --dryrun ] || exit 1
echo "$@" " " > nvcc.log
while [ $# -gt 0 ]; do
  case $1 in
    -o) cp linked.o "$2" 2>/dev/null || echo made by nvcc > "$2" ;;
    --keep-dir) echo "k.o: k.cu used.h R/toolkit/cuda/include/cuda.h" > "$2/k.cpp1.d" ;;
  esac
  shift
done
`

// execRoot is a test's working directory, set up as Bazel's execution root. R in it is the CUDA repository.
type execRoot struct {
	*fixture.Tree
	toolkit config.Toolkit
}

func enterExecRoot(t *testing.T, files string) *execRoot {
	root := &execRoot{Tree: fixture.Build(t, files)}
	t.Chdir(root.Root)
	t.Setenv("PATH", os.Getenv("PATH")) // Restores PATH afterwards, since the verbs change it.
	cpu, _, _ := strings.Cut(fixture.Run(t, "g++ -dumpmachine"), "-")
	root.toolkit = config.Toolkit{CPU: cpu, Support: capability.Support{CUDA: version.V{12, 9}}}
	root.Write("R/toolkit/cuda/bin/nvcc", fakeNvcc)
	kernels := config.Kernels{Capabilities: []capability.Capability{{Arch: capability.Arch{Number: 75}}}}
	root.Write("R/"+config.KernelsFile, config.Encode(kernels))
	root.Write("R/"+config.MachineFile, config.Encode([]config.Compiler{{Path: fixture.Gxx(t), Identity: "of g++"}}))
	return root
}

// probe writes tools.json, which the other verbs read.
func (r *execRoot) probe(hostCompiler string, args ...string) error {
	r.Write("R/"+config.ToolkitFile, config.Encode(r.toolkit))
	_, err := Run(append([]string{
		"probe", "--repository=R", "--device-compiler=nvcc", "--host-compiler=" + hostCompiler, "--output=tools.json",
	}, args...), io.Discard)
	return err
}

func (r *execRoot) mustProbe(hostCompiler string, args ...string) config.Toolchain {
	r.Helper()
	var tools config.Toolchain
	if err := r.probe(hostCompiler, args...); err != nil {
		r.Fatal(err)
	}
	if err := config.Read("tools.json", &tools); err != nil {
		r.Fatal(err)
	}
	return tools
}

// run takes a verb and its arguments, separated by blanks.
func (r *execRoot) run(line string) (int, error) {
	return Run(append(strings.Fields(line), "--toolchain=tools.json"), io.Discard)
}

func (r *execRoot) mustRun(line string) {
	r.Helper()
	if status, err := r.run(line); status != 0 || err != nil {
		r.Fatalf("%s: status %d, %v", line, status, err)
	}
}

func (r *execRoot) read(file string) string {
	r.Helper()
	content, err := os.ReadFile(file)
	if err != nil {
		r.Fatal(err)
	}
	return string(content)
}

func TestWrongCommandLines(t *testing.T) {
	enterExecRoot(t, `broken: text --flag=-DA=one\ntwo`+"\ndamaged.json: text {")
	for line, want := range map[string]string{
		"":                                 "must be a verb",
		"-c k.cu -o k.o":                   "must be a verb",
		"compile --colour":                 "compile: flag provided but not defined: -colour",
		"link-guard --rdc":                 "link-guard: flag provided but not defined: -rdc",
		"compile --rdc=perhaps":            `invalid boolean value "perhaps"`,
		"compile --source":                 "needs an argument",
		"compile k.cu":                     `"k.cu" is not an option`,
		"compile @absent":                  "absent: no such file",
		"compile @broken":                  "must not have a line break",
		"compile --toolchain=damaged.json": "damaged.json is damaged",
	} {
		_, err := Run(strings.Fields(line), io.Discard)
		fixture.Fails(t, "cudacc "+line, err, want)
	}
}

func TestValuesArriveAsWrittenAndInOrder(t *testing.T) {
	values := []string{`-DA="b c"`, "--output=x", "", "@other", " -x ", `\'$HOME`, "--"}
	var args []string
	for _, value := range values {
		args = append(args, "--flag="+value)
	}
	tree := fixture.Build(t, "")
	tree.Write("params", strings.Join(args, "\n")+"\n")
	var got []string
	var o options
	o.add(&got, "flag=WORD", "")
	if err := o.parse(slices.Concat(args, []string{"@" + tree.Root + "/params", "--flag=last"})); err != nil {
		t.Fatal(err)
	}
	fixture.Equal(t, "the values", got, slices.Concat(values, values, []string{"last"}))
}

func TestProbeRunsTheCompilerAsTheToolchainDoes(t *testing.T) {
	root := enterExecRoot(t, `tools/cc: script test "$OF_TOOLCHAIN" = a=b && exec g++ "$@"`)
	t.Setenv("OF_TOOLCHAIN", "")
	// A compile's own files do not exist yet, and must not be made.
	const flags = "--flag=-c --flag=-MD --flag=-MF --flag=k.d --flag=-include --flag=absent.h --flag=-o --flag=k.o"
	tools := root.mustProbe("tools/cc", strings.Fields("--env=OF_TOOLCHAIN=a=b "+flags)...)
	fixture.Equal(t, "the compiler", tools.HostCompiler.Path, "tools/cc")
	fixture.Equal(t, "its kind", tools.HostCompiler.Kind, compilers.KindGCC)
	fixture.Equal(t, "its version", tools.HostCompiler.Version.String()+"\n", fixture.Run(t, "g++ -dumpfullversion"))
	fixture.Equal(t, "the toolkit", tools.Toolkit, root.toolkit)
	fixture.Lacks(t, "the result", root.read("tools.json"), root.Root, "sm_75")
	fixture.Lacks(t, "the directory", fixture.Run(t, "ls"), "k.d", "k.o")
}

func TestProbeIdentifiesACompilerOfTheMachine(t *testing.T) {
	tools := enterExecRoot(t, "").mustProbe(fixture.Gxx(t))
	fixture.Equal(t, "its identity", tools.HostCompiler.Identity, "of g++")
}

func TestProbeLooksBehindCudacc(t *testing.T) {
	root := enterExecRoot(t, "bin/gcc: gcc 11.4")
	adapter := config.Adapter{HostCompiler: config.Compiler{Path: "bin/gcc"}}
	root.Write("ours/"+config.AdapterFile, config.Encode(adapter))
	tools := root.mustProbe("ours/cudacc", "--host-compiler-is-cudacc")
	fixture.Equal(t, "the compiler", tools.HostCompiler.Title(), "gcc 11.4.0 (bin/gcc)")
}

func TestProbeWritesNothingForToolsThatCannotWork(t *testing.T) {
	root := enterExecRoot(t, "bin/gcc: gcc 15.1")
	root.toolkit.NvccProblem = "nvcc does not start."
	fixture.Fails(t, "a broken nvcc", root.probe("bin/gcc"), "nvcc does not start.")
	root.toolkit.NvccProblem = ""
	root.toolkit.HostLimits.Compilers = map[compilers.Kind]compilers.Range{compilers.KindGCC: {Newest: 14}}
	fixture.Fails(t, "a new gcc", root.probe("bin/gcc"), "accepts gcc up to 14")
	root.Write("R/"+config.ClangFile, config.Encode(config.Clang{Problem: "No clang is installed."}))
	fixture.Fails(t, "a missing clang", root.probe("bin/gcc", "--device-compiler=clang"), "No clang is installed.")
	fixture.Equal(t, "whether there is a result", config.Exists("tools.json"), false)
}

func TestACompilerForArmGetsTheLibrariesForArm(t *testing.T) {
	root := enterExecRoot(t, "bin/gcc: gcc 12.2\nbin/arm: script bin/gcc \"$@\" | sed s/x86_64/aarch64/")
	root.toolkit.CPU = "x86_64"
	root.mustProbe("bin/arm")
	_, err := root.run("device-link --output=link.o")
	fixture.Fails(t, "a link without them", err, "compiles for aarch64", "CUDA_CROSS_TARGET")
	root.toolkit.HasCross = true
	fixture.Equal(t, "the libraries of Arm", root.mustProbe("bin/arm").LibraryRoot, config.CrossRoot)
	fixture.Equal(t, "the libraries of x86", root.mustProbe("bin/gcc").LibraryRoot, "")
}
