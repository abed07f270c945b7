//go:build e2e && bench

package bench

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	. "cuda_configure/go/e2e/harness"
	"cuda_configure/go/internal/fixture"
)

var (
	rounds = flag.Int("rounds", 5, "how often each measure and its baseline run; the long ones run half as often")
	only   = flag.String("only", "", "a pattern for the measures to run")
)

// bench has the workspaces and the state of all measures.
type bench struct {
	// tf uses TensorFlow's macros, rules uses cuda:defs.bzl with Bazel's C++ toolchain, and plain has no CUDA.
	tf, rules, plain *Workspace
	detectionCache   string
	toolkit          string
	edits            int
}

type timer func() time.Duration

func timed(run func()) time.Duration {
	start := time.Now()
	run()
	return time.Since(start)
}

func sum(timers ...timer) timer {
	return func() (total time.Duration) {
		for _, each := range timers {
			total += each()
		}
		return total
	}
}

func wanted(name string) bool { return regexp.MustCompile(*only).MatchString(name) }

// compare interleaves a measure with its baseline, after one run of each that warms the caches and the server.
func compare(name, target string, count int, measure, baseline timer) {
	if !wanted(name) {
		return
	}
	var samples [2][]float64
	for round := -1; round < count; round++ {
		for i, each := range []timer{measure, baseline} {
			if seconds := each().Seconds(); round >= 0 {
				samples[i] = append(samples[i], seconds)
			}
		}
	}
	var medians [2]float64
	fmt.Printf("| %s |", name)
	for i, seconds := range samples {
		slices.Sort(seconds)
		medians[i] = (seconds[count/2] + seconds[(count-1)/2]) / 2
		fmt.Printf(" %.3f (%.3f–%.3f) |", medians[i], seconds[0], seconds[count-1])
	}
	fmt.Printf(" %.2f | %s |\n", medians[0]/medians[1], target)
}

func BenchmarkEverything(b *testing.B) {
	m := newBench(b)
	long := (*rounds + 1) / 2
	fmt.Println("\n| Measure | Seconds: median (range) | Baseline | Ratio | Target |\n|---|---|---|---|---|")
	compare("`cudaconf generate`", "0.10", 2**rounds, m.generate, m.cmake)
	compare("The repository rule, refetched", "0.30", 2**rounds, m.refetch, m.cmake)
	empty := m.clean(m.plain, "//bench:empty")
	compare("Clean build of one kernel", "1.25", *rounds, m.clean(m.tf, "//bench:one"), sum(empty, m.nvcc(1)))
	compare("The same with cuBLAS and cuDNN", "1.25", *rounds, m.clean(m.tf, "//bench:libraries"),
		sum(empty, m.nvcc(1)))
	compare("Rebuild after editing one kernel", "1.05", 2**rounds, m.rebuild(m.tf),
		sum(m.build(m.tf, "//bench:one"), m.nvcc(1), m.link))
	compare("500 plain C++ files", "1.03", long, m.clean(m.tf, "//bench:plain"), m.clean(m.plain, "//bench:plain"))
	compare("10 small kernels", "", long, m.recompile("//bench:ten"), m.nvcc(10))
	compare("100 small kernels", "1.10", long, m.recompile("//bench:hundred"), m.nvcc(100))
	compare("One kernel for four architectures", "0.7", *rounds, m.recompile("//bench:four"),
		m.bare("heavy.cu", fourArchitectures...))
	m.compareRules()
	// Restart the servers: the one that has run the most has a faster JVM by now.
	m.tf.Bazel("shutdown")
	m.plain.Bazel("shutdown")
	m.rules.Bazel("shutdown")
	off := *m.tf
	off.Flags = nil
	compare("CUDA off, clean build", "1.02", 8**rounds, m.clean(&off, "//bench:empty"), empty)
	if name := "Detection among 100,000 files"; wanted(name) {
		compare(name, "2", 2**rounds, crowded(b, 100_000), crowded(b, 10_000))
	}
	if wanted("footprint") {
		m.footprint()
	}
}

const benchBuild = `load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
cc_binary(name = "empty", srcs = ["empty.cc"])
cc_library(name = "plain", srcs = glob(["plain*.cc"]), copts = ["-std=c++17"], linkstatic = True)
`

const benchKernels = `load("@local_config_cuda//cuda:build_defs.bzl", "cuda_library")
cuda_library(name = "kernel", srcs = ["k0.cu"], alwayslink = True)
cc_binary(name = "one", srcs = ["empty.cc"], deps = [":kernel"])
cc_binary(name = "libraries", srcs = ["empty.cc"],
    deps = [":kernel", "@local_config_cuda//cuda:cublas", "@local_config_cuda//cuda:cudnn"])
cuda_library(name = "ten", srcs = ["k%d.cu" % i for i in range(10)], hdrs = ["edit.h"],
    copts = ["-include bench/edit.h"], linkstatic = True)
cuda_library(name = "hundred", srcs = glob(["k*.cu"]), hdrs = ["edit.h"],
    copts = ["-include bench/edit.h"], linkstatic = True)
cuda_library(name = "four", srcs = ["heavy.cu"], hdrs = ["edit.h"],
    copts = ["-include bench/edit.h"], linkstatic = True, archs = ["sm_75", "sm_80", "sm_86", "sm_90"])
`

var fourArchitectures = strings.Fields("-gencode=arch=compute_75,code=sm_75 -gencode=arch=compute_80,code=sm_80 " +
	"-gencode=arch=compute_86,code=sm_86 -gencode=arch=compute_90,code=sm_90")

func kernelSource(name, value int) string {
	return fmt.Sprintf("__global__ void K%[1]d(float* x) { x[threadIdx.x] *= %[2]d; }\nvoid L%[1]d(float* x) { "+
		"K%[1]d<<<1, 32>>>(x); }\n", name, value)
}

func newBench(b *testing.B) *bench {
	m := &bench{tf: NewWorkspace(b, "7.7.1").WithEnv("TF_CUDA_COMPUTE_CAPABILITIES=sm_90").
		WithConfig("cuda"), plain: NewWorkspace(b, "7.7.1"), toolkit: Installed(b, "cuda-12.9")}
	m.tf.Write("WORKSPACE", fmt.Sprintf(PinCheckout, Checkout)+`
load("@cuda_configure//third_party/gpus:cuda_configure.bzl", "cuda_configure")
cuda_configure(name = "local_config_cuda")`)
	m.plain.Write("WORKSPACE", "")
	for w, build := range map[*Workspace]string{m.tf: benchBuild + benchKernels, m.plain: benchBuild} {
		w.Write("bench/BUILD", build)
		w.Write("bench/empty.cc", "int main() {}\n")
		for i := range 500 {
			w.Write(fmt.Sprintf("bench/plain%d.cc", i),
				fmt.Sprintf("#include <vector>\nvoid F%d(std::vector<int>& v) { v.clear(); }\n", i))
		}
	}
	for i := range 100 {
		m.tf.Write(fmt.Sprintf("bench/k%d.cu", i), kernelSource(i, 2))
	}
	m.tf.Write("bench/edit.h", "")
	m.tf.Write("bench/heavy.cu", strings.Replace(m.tf.Read("runtime/slow.cu"), "Grow<15>", "Grow<6>", 1))
	m.tf.Write("bench/CMakeLists.txt",
		"cmake_minimum_required(VERSION 3.17)\nproject(bench CXX)\nfind_package(CUDAToolkit REQUIRED)\n")
	m.detectionCache = TempDir(b)
	m.prepareRules(b)
	return m
}

func (m *bench) run(cmd *exec.Cmd) time.Duration { return timed(func() { Succeeds(m.tf, cmd) }) }

func (m *bench) generateCommand() *exec.Cmd {
	return Cudaconf("CUDA_TOOLKIT_PATH="+m.toolkit, "generate", "--out", TempDir(m.tf), "--remember", m.detectionCache)
}

func (m *bench) generate() time.Duration { return m.run(m.generateCommand()) }

func (m *bench) cmake() time.Duration {
	return m.run(exec.Command(Installed(m.tf, "cmake")+"/bin/cmake", "-S", m.tf.Path("bench"), "-B",
		TempDir(m.tf), "-DCUDAToolkit_ROOT="+m.toolkit+"/targets/x86_64-linux"))
}

// refetch changes a variable, and reads the rule's time from Bazel's profile.
func (m *bench) refetch() (total time.Duration) {
	m.edits++
	m.tf.WithEnv("CUDA_ROOT=/"+strconv.Itoa(m.edits)).
		Bazel("build", "--nobuild", "--profile="+m.tf.Path("../profile.json"), "//bench:one")
	var profile struct {
		TraceEvents []struct {
			Cat, Name string
			Dur       float64
		}
	}
	m.tf.Check(json.Unmarshal([]byte(m.tf.Read("../profile.json")), &profile))
	for _, event := range profile.TraceEvents {
		if event.Cat == "Fetching repository" && strings.HasSuffix(event.Name, "local_config_cuda") {
			total += time.Duration(event.Dur) * time.Microsecond
		}
	}
	if total == 0 {
		m.tf.Fatal("the profile has no fetch")
	}
	return total
}

func (m *bench) build(w *Workspace, args ...string) timer {
	return func() time.Duration { return m.run(w.Command(append([]string{"build"}, args...)...)) }
}

func (m *bench) clean(w *Workspace, target string) timer {
	return func() time.Duration {
		w.Bazel("clean")
		return m.build(w, target)()
	}
}

func (m *bench) rebuild(w *Workspace) timer {
	return func() time.Duration {
		m.edits++
		w.Write("bench/k0.cu", kernelSource(0, m.edits+2))
		return m.build(w, "//bench:one")()
	}
}

// recompile changes a header that all of a target's kernels include.
func (m *bench) recompile(target string) timer {
	return func() time.Duration {
		m.edits++
		m.tf.Write("bench/edit.h", "// "+strconv.Itoa(m.edits)+"\n")
		return m.build(m.tf, target)()
	}
}

func (m *bench) bare(source string, flags ...string) timer {
	return func() time.Duration {
		files := []string{"-c", m.tf.Path("bench/" + source), "-o", m.tf.Path("../" + source + ".o")}
		return m.run(exec.Command(m.toolkit+"/bin/nvcc", slices.Concat(flags, files)...))
	}
}

// nvcc compiles some of the kernels, two at a time.
func (m *bench) nvcc(count int) timer {
	return func() time.Duration {
		return timed(func() {
			var running sync.WaitGroup
			for worker := range 2 {
				running.Add(1)
				go func() {
					defer running.Done()
					for i := worker; i < count; i += 2 {
						m.bare(fmt.Sprintf("k%d.cu", i), "-gencode=arch=compute_90,code=sm_90")()
					}
				}()
			}
			running.Wait()
		})
	}
}

// link archives the first kernel, and links a program with it.
func (m *bench) link() time.Duration {
	file := func(name string) string { return m.tf.Path("../" + name) }
	if _, err := os.Stat(file("empty.o")); err != nil {
		m.run(exec.Command("g++", "-c", m.tf.Path("bench/empty.cc"), "-o", file("empty.o")))
	}
	return m.run(exec.Command("ar", "rcs", file("kernel.a"), file("k0.cu.o"))) +
		m.run(exec.Command("g++", "-fuse-ld=gold", file("empty.o"), file("k0.cu.o"), "-L"+m.toolkit+"/lib", "-lcudart",
			"-o", file("one")))
}

// crowded times detection in a prefix that has some unrelated files, half in include and half in lib64.
func crowded(b *testing.B, count int) timer {
	root := fixture.Build(b, fmt.Sprintf("env: toolkit 12.9\nenv/{include,lib64}: crowd %d", count/2)).Root
	return func() time.Duration {
		cmd := Cudaconf("CUDA_TOOLKIT_PATH=/env", "detect", "--root", root)
		return timed(func() { Succeeds(b, cmd) })
	}
}

// peakMemory polls a program's peak resident size. The figure of rusage would include its children.
func peakMemory(w *Workspace, cmd *exec.Cmd) (megabytes float64) {
	w.Check(cmd.Start())
	mark := regexp.MustCompile(`VmHWM:\s*(\d+)`)
	for ; ; time.Sleep(time.Millisecond) {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
		match := mark.FindSubmatch(status)
		if match == nil {
			w.Check(cmd.Wait())
			return megabytes
		}
		megabytes = float64(Must(strconv.Atoi(string(match[1])))) / 1000
	}
}

func (m *bench) footprint() {
	w := m.tf
	w.Bazel("clean")
	actions := regexp.MustCompile(`(\d+) total actions`).FindStringSubmatch(w.Bazel("build", "//bench:one").Text)[1]
	var bytes int64
	for _, dir := range []string{"/execroot", "/external/local_config_cuda"} {
		w.Check(filepath.WalkDir(w.OutputBase+dir, func(_ string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				bytes += Must(entry.Info()).Size()
			}
			return err
		}))
	}
	compile := exec.Command("local_config_cuda/crosstool/nvcc/cudacc", "-c", w.Path("bench/k0.cu"), "-o",
		w.Path("../k.o"))
	compile.Dir = w.OutputBase + "/external"
	fromSource := exec.Command("go", "build", "-trimpath", "-o", TempDir(w), AllPrograms)
	fromSource.Env = append(os.Environ(), "CGO_ENABLED=0", "GOCACHE="+TempDir(w))
	fmt.Printf("\n| Measure | Value | Target |\n|---|---|---|\n| Bytes written by the one-kernel build | %.1f MB | "+
		"10 MB |\n| Its actions | %s | 25 |\n", float64(bytes)/1e6, actions)
	fmt.Printf("| Peak memory of `cudaconf` | %.0f MB | 30 MB |\n| Peak memory of `cudacc` | %.0f MB | 10 MB |\n",
		peakMemory(w, m.generateCommand()), peakMemory(w, compile))
	fmt.Printf("| Compiling the helper from source, once, with an empty Go cache | %.0f s | |\n",
		m.run(fromSource).Seconds())
}
