//go:build e2e && bench

package bench

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	. "cuda_configure/go/e2e/harness"
)

const benchRules = `load("@cuda_configure//cuda:defs.bzl", "cuda_library")
load("@rules_cc//cc:defs.bzl", "cc_binary")
cuda_library(name = "kernel", srcs = ["k0.cu"], archs = ["sm_90"], alwayslink = True)
cc_binary(name = "one", srcs = ["empty.cc"], deps = [":kernel"])
cuda_library(name = "many", srcs = ["k%d.cu" % i for i in range(20)], hdrs = ["edit.h"], archs = ["sm_90"],
    copts = ["-include bench/edit.h"], linkstatic = True)
cuda_library(name = "unrolled", srcs = ["unrolled.cu"], linkstatic = True)
cuda_library(name = "thrust", srcs = ["thrust.cu"], linkstatic = True)
`

// unrolledSource spends 85% of its time in ptxas. The numbers are for edits of device code and of host code.
const unrolledSource = `template <int Variant>
__global__ void Mix(double* values) {
  double own[48];
#pragma unroll
  for (int i = 0; i < 48; ++i) own[i] = values[threadIdx.x + 32 * i] + %d;
#pragma unroll
  for (int step = 0; step < 7; ++step) {
#pragma unroll
    for (int i = 0; i < 48; ++i) own[i] = own[(i + step + Variant) %% 48] / own[(7 * i + 1) %% 48] + sqrt(own[i]);
  }
#pragma unroll
  for (int i = 0; i < 48; ++i) values[threadIdx.x + 32 * i] = own[i];
}

int Launch(double* values) {
  Mix<1><<<1, 32>>>(values);
  Mix<2><<<1, 32>>>(values);
  Mix<3><<<1, 32>>>(values);
  return %d;
}
`

const thrustSource = `#include <thrust/execution_policy.h>
#include <thrust/sort.h>
__global__ void Mark(int* values) { *values = %d; }
void Sort(int* values, int count) { thrust::sort(thrust::device, values, values + count); }
`

func (m *bench) prepareRules(b *testing.B) {
	m.rules = NewWorkspace(b, "7.7.1").KeepToolchain().WithEnv("TF_CUDA_COMPUTE_CAPABILITIES=sm_75,sm_80,sm_86,sm_90")
	m.rules = m.rules.WithFlags("--cxxopt=-std=c++17") // As for bare nvcc. Bazel's C++14 has smaller headers.
	m.rules.Write("bench/BUILD", benchRules)
	m.rules.Write("bench/empty.cc", "int main() {}\n")
	for i := range 20 {
		m.rules.Write(fmt.Sprintf("bench/k%d.cu", i), kernelSource(i, 2))
	}
	for _, count := range []int{100, 1000} {
		const libraries = "[%s(name = 'l%%d' %% i, srcs = ['l%%d.%s' %% i]) for i in range(%d)]\n"
		m.rules.Write(fmt.Sprintf("cuda%d/BUILD", count), `load("@cuda_configure//cuda:defs.bzl", "cuda_library")`+"\n"+
			fmt.Sprintf(libraries, "cuda_library", "cu", count))
		m.rules.Write(fmt.Sprintf("cc%d/BUILD", count), fmt.Sprintf(libraries, "cc_library", "cc", count))
	}
}

func (m *bench) compareSplitCompiles() {
	const unrolled, thrust = "//bench:unrolled", "//bench:thrust"
	long := (*rounds + 1) / 2
	allFour := append([]string{"--threads=2"}, fourArchitectures...)
	bareFour := m.bare("unrolled.cu", allFour...)
	onDevice := 0
	edit := func(name, source string) {
		m.rules.Write("bench/"+name, source)
		m.tf.Write("bench/"+name, source) // Bare nvcc reads this copy.
	}
	editUnrolled := func(kernelToo bool) {
		m.edits++
		if kernelToo {
			onDevice = m.edits
		}
		edit("unrolled.cu", fmt.Sprintf(unrolledSource, onDevice, m.edits))
	}
	build := func(args ...string) timer { return m.build(m.rules, args...) }
	after := func(prepare func(), measure timer) timer {
		return func() time.Duration {
			prepare()
			return measure()
		}
	}
	withThree := func() {
		editUnrolled(true)
		build(ArchsFlag+"sm_75,sm_80,sm_86", unrolled)()
	}
	cache := "--disk_cache=" + TempDir(m.rules.TB)
	withOnlyACache := func() {
		build(cache, unrolled)()
		m.rules.Bazel("clean")
		build(cache, "//bench:kernel")() // Configures.
	}

	compare("Host-only edit", "0.3", long, after(func() { editUnrolled(false) }, build(unrolled)), bareFour)
	compare("A fourth architecture", "0.6", long, after(withThree, build(unrolled)), bareFour)
	compare("A fourth architecture, in processor time", "0.35", long,
		after(withThree, inProcessorTime(build(unrolled))), inProcessorTime(bareFour))
	editUnrolled(true)
	compare("sm_90 alone, on a cache of four", "0.3", long,
		after(withOnlyACache, build(cache, ArchsFlag+"sm_90", unrolled)), m.bare("unrolled.cu", fourArchitectures[3]))
	compare("Every step of the unrolled source", "1.05", long,
		after(func() { editUnrolled(true) }, build(unrolled)), bareFour)
	editThrust := func() {
		m.edits++
		edit("thrust.cu", fmt.Sprintf(thrustSource, m.edits))
	}
	compare("Every step of a Thrust source", "1.05", long,
		after(editThrust, build(thrust)), m.bare("thrust.cu", allFour...))
	compare("Rebuild after editing one small kernel, split", "1.05", 2**rounds, m.rebuild(m.rules),
		sum(build("//bench:one"), m.nvcc(1), m.link))
	editAll := func() {
		m.edits++
		for i := range 20 {
			m.rules.Write(fmt.Sprintf("bench/k%d.cu", i), kernelSource(i, m.edits+2))
		}
		m.rules.Write("bench/edit.h", "")
	}
	compare("20 small kernels, split", "", long, after(editAll, build("//bench:many")), m.nvcc(20))
	m.compareAnalysis()
}

func (m *bench) compareAnalysis() {
	analyse := func(pattern string) timer {
		return func() time.Duration {
			m.edits++ // A new configuration has nothing analysed.
			return m.run(m.rules.Command("build", "--nobuild", "--define=edit="+strconv.Itoa(m.edits), pattern))
		}
	}
	compare("Analysis of 1,000 CUDA libraries", "3", 2**rounds, analyse("//cuda1000:all"), analyse("//cc1000:all"))
	compare("Analysis of 1,000, against 100", "10", *rounds, analyse("//cuda1000:all"), analyse("//cuda100:all"))
	if !wanted("Analysis in memory") {
		return
	}
	var heap []string
	for _, pattern := range []string{"//bench:kernel", "//cuda100:all", "//cuda1000:all"} {
		m.rules.Bazel("clean")
		analyse(pattern)()
		lines := strings.Fields(m.rules.Bazel("info", "used-heap-size-after-gc").Text)
		heap = append(heap, lines[len(lines)-1])
	}
	fmt.Printf("| Bazel's heap with 1, 100 and 1,000 CUDA libraries | %s | | | |\n", strings.Join(heap, ", "))
}

// inProcessorTime counts the work of the whole machine, since Bazel's server is no child of the benchmark.
func inProcessorTime(measure timer) timer {
	worked := func() (ticks int) {
		fields := strings.Fields(ReadFile("/proc/stat"))
		for _, userNiceOrSystem := range fields[1:4] {
			ticks += Must(strconv.Atoi(userNiceOrSystem))
		}
		return ticks
	}
	return func() time.Duration {
		before := worked()
		measure()
		return time.Duration(worked()-before) * 10 * time.Millisecond
	}
}
