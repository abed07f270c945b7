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
`

func (m *bench) prepareRules(b *testing.B) {
	m.rules = NewWorkspace(b, "7.7.1").KeepToolchain().WithEnv("TF_CUDA_COMPUTE_CAPABILITIES=sm_75,sm_80,sm_86,sm_90")
	m.rules = m.rules.WithFlags("--cxxopt=-std=c++17") // As for bare nvcc. Bazel's C++14 has smaller headers.
	m.rules.Write("bench/BUILD", benchRules)
	m.rules.Write("bench/empty.cc", "int main() {}\n")
	m.rules.Write("bench/k0.cu", kernelSource(0, 2))
	for _, count := range []int{100, 1000} {
		const libraries = "[%s(name = 'l%%d' %% i, srcs = ['l%%d.%s' %% i]) for i in range(%d)]\n"
		m.rules.Write(fmt.Sprintf("cuda%d/BUILD", count), `load("@cuda_configure//cuda:defs.bzl", "cuda_library")`+"\n"+
			fmt.Sprintf(libraries, "cuda_library", "cu", count))
		m.rules.Write(fmt.Sprintf("cc%d/BUILD", count), fmt.Sprintf(libraries, "cc_library", "cc", count))
	}
}

// compareRules measures what the rules add to a small build. tools/bench-kernels measures real compiles.
func (m *bench) compareRules() {
	compare("Rebuild after editing one small kernel, split", "1.05", 2**rounds, m.rebuild(m.rules),
		sum(m.build(m.rules, "//bench:one"), m.nvcc(1), m.link))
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
