package cudaplan

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cuda_configure/go/internal/backend/cuda/configure"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/fixture"
	"cuda_configure/go/internal/repo"
	"cuda_configure/go/internal/settings"
)

const linuxToolkit = `
usr/local/cuda: toolkit 12.4
in usr/local/cuda
{bin/ptxas,bin/nvlink,bin/crt/link.stub,nvvm/bin/cicc,nvvm/libdevice/libdevice.10.bc}
include/{crt/host_config.h,cupti.h,nvtx3/nvToolsExt.h}
include/thrust/version.h: text #define THRUST_VERSION 200302
include/cublas_api.h: version CUBLAS_VER 12.4.5
include/cusolver_common.h: version CUSOLVER_VER 11.6.1
lib64/libcublas.so.12: soname needs=libcublasLt.so.12
lib64/lib{cublasLt,cupti}.so.12: soname
lib64/lib{cudart_static,cudadevrt,cusolver_static,cusolver_lapack_static}.a
lib64/stubs/libcuda.so: soname libcuda.so.1
in usr
include/cudnn.h: version CUDNN 9.1.0
lib/libcudnn{,_ops}.so.9: soname searches=$ORIGIN
in /
`

const windowsToolkit = `
in Program Files/NVIDIA GPU Computing Toolkit/CUDA/v12.4
include/cuda.h: cuda 12.4
bin/{nvcc.exe,nvcc.profile,cudart64_12.dll}
nvvm/{bin/cicc.exe,libdevice/libdevice.10.bc}
include/nvrtc.h
lib/x64/{cudart,cudart_static,cudadevrt,cuda,nvrtc_static,nvrtc-builtins_static}.lib
`

const macToolkit = `
in usr/local/cuda
include/cuda.h: cuda 10.2
{bin/nvcc,lib/libcudart_static.a}
lib/libcudart.10.2.dylib: soname
`

const forArm = `
usr/local/cuda/targets/x86_64-linux/lib -> ../../lib64
usr/local/cuda/targets/sbsa-linux/lib/libcudart.so.12: soname arm
usr/local/cuda/targets/sbsa-linux/lib/libcudadevrt.a
`

// planned is a plan, with the machine that it is for.
type planned struct {
	*testing.T
	*repo.Plan
	machine *host.Machine
	targets map[string]fixture.Target
}

func newPlanned(t *testing.T, machine *host.Machine, plan *repo.Plan) planned {
	return planned{t, plan, machine, fixture.Targets(t, fixture.Fact(t, plan.Files[repo.FactsFile], "components"))}
}

// inputOf reads words of the form NAME=value.
func inputOf(variables string) settings.Input {
	input := settings.Input{Variables: map[string]string{}}
	for _, word := range strings.Fields(variables) {
		name, value, _ := strings.Cut(word, "=")
		input.Variables[name] = value
	}
	return input
}

func planTree(t *testing.T, system host.OS, files, variables string) planned {
	t.Helper()
	machine := host.New(system, fixture.Build(t, files).Root)
	c := configureWith(machine, inputOf(variables), configure.Options{})
	if c.Failed() {
		t.Fatal(c.Diagnostics.Errors(""))
	}
	return newPlanned(t, machine, New(c, "main", ""))
}

// expect checks the strings of an attribute, which are separated by blanks.
func (p planned) expect(target, attribute, want string) {
	p.Helper()
	if _, ok := p.targets[target]; !ok {
		p.Errorf("there is no target %s", target)
	}
	fixture.Equal(p, attribute+" of "+target, p.targets[target].Attributes[attribute], strings.Fields(want))
}

func (p planned) text(target, attribute string) string {
	return strings.Join(p.targets[target].Attributes[attribute], " ")
}

// fact returns the text of a field of TOOLKIT.
func (p planned) fact(field string) string { return fixture.Fact(p, p.Files[repo.FactsFile], field) }

// list returns the strings in a field of TOOLKIT.
func (p planned) list(field string) []string {
	return fixture.Targets(p, `rule(name = "n", value = `+p.fact(field)+")")["n"].Attributes["value"]
}

// write returns the directory of the repository.
func (p planned) write() string {
	dir := p.TempDir()
	if err := p.Write(p.machine, dir); err != nil {
		p.Fatal(err)
	}
	return dir
}

// declaredByMacro are the targets that packages/cuda.bzl declares, and that planned targets may depend on.
var declaredByMacro = []string{"cuda_headers", catalog.Runtime}

// withoutLabels are the attributes that name no file and no target.
var withoutLabels = []string{"name", "tags", "includes", "linkopts", "problem", "library_problem"}

// expectNoDanglingLabels checks that each file and target of //cuda that an attribute names exists.
func (p planned) expectNoDanglingLabels() {
	dir := p.write()
	targets := fixture.Targets(p, p.fact("components")+"\n"+p.fact("file_groups"))
	for name, target := range targets {
		for attribute, values := range target.Attributes {
			if slices.Contains(withoutLabels, attribute) {
				continue
			}
			for _, value := range values {
				dependency, isTarget := strings.CutPrefix(value, ":")
				switch {
				case strings.Contains(value, "//") || targets[value].Kind != "":
				case isTarget && targets[dependency].Kind == "" && !slices.Contains(declaredByMacro, dependency):
					p.Errorf("%s of %s names %s, which is no target", attribute, name, value)
				case !isTarget && !strings.Contains(value, "*") && !config.Exists(filepath.Join(dir, "cuda", value)):
					p.Errorf("%s of %s names %s, which is no file", attribute, name, value)
				}
			}
		}
	}
	for name := range p.Aliases {
		if !config.Exists(filepath.Join(dir, name)) {
			p.Errorf("the alias %s leads nowhere", name)
		}
	}
}

func TestEveryPlanHasTheSameTargetsAndKeysAndNoDanglingLabels(t *testing.T) {
	nothing := host.New(host.Linux, t.TempDir())
	off := newPlanned(t, nothing, Off(host.Linux))
	failed := configureWith(nothing, inputOf(""), configure.Options{})
	for name, p := range map[string]planned{
		"off":          off,
		"failed":       newPlanned(t, nothing, New(failed, "main", "")),
		"the least":    planTree(t, host.Linux, "usr/local/cuda: toolkit 11.8", ""),
		"Linux":        planTree(t, host.Linux, linuxToolkit, ""),
		"with Arm":     planTree(t, host.Linux, linuxToolkit+forArm, "CUDA_CROSS_TARGET=sbsa"),
		"Windows":      planTree(t, host.Windows, windowsToolkit, ""),
		"macOS":        planTree(t, host.Darwin, macToolkit, ""),
		"a pinned one": planPinned(t, ""),
	} {
		t.Run(name, func(t *testing.T) {
			p.T = t
			p.expectNoDanglingLabels()
			fixture.Equal(t, "the targets", sortedKeys(p.targets), sortedKeys(off.targets))
			fixture.Equal(t, "the keys", sortedKeys(p.Substitutions), sortedKeys(off.Substitutions))
		})
	}
}

func TestAPlanFollowsFromTheConfigurationAlone(t *testing.T) {
	root := fixture.Build(t, linuxToolkit).Root
	c := configureWith(host.New(host.Linux, root), inputOf(""), configure.Options{})
	want := New(c, "main", "")
	if err := os.RemoveAll(root); err != nil {
		t.Fatal(err)
	}
	for range 5 { // Go walks its maps in another order each time.
		fixture.Equal(t, "the plan", New(c, "main", ""), want)
	}
}

func TestWithoutAToolkitTheTargetsAreEmpty(t *testing.T) {
	nothing := host.New(host.Linux, t.TempDir())
	off := newPlanned(t, nothing, Off(host.Linux))
	failed := newPlanned(t, nothing, New(configureWith(nothing, inputOf(""), configure.Options{}), "main", ""))
	for _, p := range []planned{off, failed} {
		fixture.Equal(t, "the links", p.Links, nil)
		for name := range p.targets {
			fixture.Equal(t, "what stops "+name, p.text(name, "tags")+p.text(name, "problem"), "")
		}
	}
	fixture.Equal(t, "the failure with CUDA off", off.fact("failure"), `""`)
	fixture.Contains(t, "the failure", failed.fact("failure"), "No CUDA toolkit was found")
}

// planInstalled runs stand-in programs, so that cudacc's files are complete.
func planInstalled(t *testing.T, compilers, changes, variables string) *repo.Plan {
	root := fixture.Build(t, linuxToolkit+changes).Root
	variables += " TF_CUDA_PATHS=" + root + "/usr/local/cuda," + root + "/usr" +
		" GCC_HOST_COMPILER_PATH=" + compilers + "/gcc CLANG_CUDA_COMPILER_PATH=" + compilers + "/clang"
	c := configureWith(host.New(host.Linux, ""), inputOf(variables), configure.Options{WithIdentity: true})
	if len(c.Blocking("nvcc"))+len(c.Blocking("clang")) > 0 {
		t.Fatal(c.Diagnostics)
	}
	return New(c, "main", "")
}

// Plain C++ depends on the adapters' files, device links on ToolkitFile, and kernels on KernelsFile too.
func TestAChangeReachesOnlyTheActionsThatItConcerns(t *testing.T) {
	compilers := fixture.Build(t, "bin/gcc: gcc 12.2\nbin/clang: clang 19.1 sm_52 sm_80 ptx84").Root + "/bin"
	before := planInstalled(t, compilers, "", "")
	const nccl = "usr/include/nccl.h: version NCCL 2.21.5\nusr/lib/libnccl.so.2: soname"
	for _, c := range []struct {
		name, files, variables string
		want                   []string
	}{
		{"moving the toolkit", "", "", nil},
		{"other architectures", "", "TF_CUDA_COMPUTE_CAPABILITIES=sm_80", []string{config.KernelsFile}},
		{"installing NCCL", nccl, "", []string{config.KernelsFile}},
		{"a changed header", "usr/local/cuda/include/cupti.h: text new", "", []string{config.KernelsFile}},
		{"another nvlink", "usr/local/cuda/bin/nvlink: text new", "", []string{config.KernelsFile, config.ToolkitFile}},
	} {
		after := planInstalled(t, compilers, c.files, c.variables)
		maps.DeleteFunc(after.Files, func(name, content string) bool { return before.Files[name] == content })
		delete(after.Files, repo.FactsFile) // Bazel reads it while loading. No action does.
		fixture.Equal(t, "what changes with "+c.name, sortedKeys(after.Files), c.want)
	}
}

func configureWith(machine *host.Machine, input settings.Input, options configure.Options) *configure.Configuration {
	s, problems := settings.Read(machine, input)
	return configure.Run(machine, s, problems, options)
}
