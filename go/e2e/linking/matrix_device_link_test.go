//go:build e2e && matrix

package linking

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

var archLists = []string{"sm_80", "sm_86", "sm_87", "sm_80,sm_90", "compute_80", "sm_90a"}

// graph randomly spreads relocatable modules over a program and its shared libraries.
type graph struct {
	CudaccRunner
	random *rand.Rand
	// usualArchs are the architectures of most modules, so that many graphs link.
	usualArchs string
	count      int
}

func pick[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }

func (g *graph) newName(format string) string {
	g.count++
	return fmt.Sprintf(format, g.count)
}

// object compiles a module once for all graphs.
func (g *graph) object(name string) string {
	archs := g.usualArchs
	if g.random.IntN(5) == 0 {
		archs = pick(g.random, archLists)
	}
	object := name + "." + strings.ReplaceAll(archs, ",", "+") + ".o"
	if _, err := os.Stat(g.Path(object)); err != nil {
		compileModule(g.CudaccRunner, name, archs, object)
	}
	return object
}

// inputs returns flags that link some modules, each as an object or in some form of archive.
func (g *graph) inputs(names []string) string {
	var flags []string
	for len(names) > 0 {
		var objects []string
		for range 1 + g.random.IntN(len(names)) {
			objects = append(objects, g.object(names[0]))
			names = names[1:]
		}
		library := g.newName(pick(g.random, []string{"k%d", "k%d_static"}))
		archive := "lib" + library + ".a"
		g.Run("ar", pick(g.random, []string{"rcs ", "rcsT "})+archive+" "+strings.Join(objects, " "))
		flags = append(flags, pick(g.random, []string{
			strings.Join(objects, " "),
			archive,
			objects[0] + " " + archive,
			"-L. -l" + library,
			"-Wl,--whole-archive," + archive + ",--no-whole-archive",
			"-Wl,--start-group -Xlinker " + archive + " -Wl,--end-group",
		}))
	}
	return strings.Join(flags, " ")
}

// link reports whether a link succeeded. Then each architecture must have each kernel; else the error must be named.
func (g *graph) link(names []string, flags, file string) bool {
	line := flags + " " + g.inputs(names) + " -o " + file + g.RuntimeFlags()
	g.Log(line)
	messages, err := g.CudaccCommand(line).CombinedOutput()
	if err != nil {
		NewOutput(g, string(messages)).Has("error[device-link-failed]")
		return false
	}
	if len(names) == 0 {
		return true
	}
	cubins := regexp.MustCompile(`code for sm_\w+`).Split(g.Cuobjdump("-sass "+file).Text, -1)[1:]
	if len(cubins) == 0 {
		g.Errorf("%s has no machine code", file)
	}
	for _, cubin := range cubins {
		for _, name := range names {
			NewOutput(g, cubin).Has("Function : kernel_" + name)
		}
	}
	return true
}

// build spreads the modules over a program and up to two shared libraries, each with its own copy of `common`.
func (g *graph) build() (kernels []string, ok bool) {
	callers := []string{"a", "b", "c"}
	parts := make([][]string, 1+g.random.IntN(3))
	for _, name := range callers {
		i := g.random.IntN(len(parts))
		parts[i] = append(parts[i], name)
	}
	libraries := "main.o"
	for i, names := range slices.Backward(parts) {
		wanted := ""
		for _, name := range names {
			wanted += " -Wl,-u,launch_" + name
		}
		if len(names) > 0 {
			names = append(names, "common")
		}
		kernels = append(kernels, names...)
		flags, file := "-shared"+wanted, g.newName("libplugin%d.so")
		if i == 0 {
			flags, file = libraries, "program"
		}
		if !g.link(names, flags, file) {
			return nil, false
		}
		libraries += " -L. -l:" + file
	}
	slices.Sort(kernels)
	return kernels, true
}

func TestMatrixRandomGraphsRegisterEveryKernelOrFailByName(t *testing.T) {
	const graphs = 24
	r := NewCudaccRunner(t, "cuda-12.9")
	compileMainCalling(r, "a", "b", "c")
	linked := 0
	for seed := range uint64(graphs) {
		r.Subtest(fmt.Sprint("seed ", seed), func(r CudaccRunner) {
			g := &graph{CudaccRunner: r, random: rand.New(rand.NewPCG(seed, 0)), count: int(seed) * 100}
			g.usualArchs = pick(g.random, archLists)
			if kernels, ok := g.build(); ok {
				g.WantRegistered("program", kernels...)
				linked++
			}
		})
	}
	if linked < graphs/3 || linked == graphs {
		t.Errorf("%d of %d graphs linked, so one outcome was hardly tried", linked, graphs)
	}
}

func TestMatrixADeviceLinkOfTensorFlowsLibrariesServesOptimisedPrograms(t *testing.T) {
	SharedWorkspace(t).EachConfig(func(w *Workspace, _ string) {
		w.Bazel("test", "-c", "opt", "//linking:through_device_link")
		w.Cuobjdump("linking/through_device_link", "--dump-sass").Has("Caller", "Callee")
	})
}
