//go:build e2e

package rules

import (
	"os/exec"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

// checkRules builds and runs the users of cuda:defs.bzl that work on every Bazel version.
func checkRules(w *Workspace, compiler string) {
	w.Helper()
	w.Bazel("test", "//rules:all", "//rules_linking:all")
	w.RunDirectly("rules/small").Has("kernels by " + compiler)
	w.RunDirectly("rules/either_way").Has("compiled as CUDA, 6")
	w.Text("bazel-bin/rules/image.ptx").Has(".target sm_86", "7654321")
	for _, program := range []string{"automatic", "explicit", "linked_once", "with_prebuilt"} {
		w.Cuobjdump("rules_linking/"+program, "--dump-sass").Has("sm_90", "Caller", "Callee")
	}
}

func TestRulesWithTheToolchainKept(t *testing.T) {
	SharedWorkspace(t).KeepToolchain().EachCompiler(func(w *Workspace, compiler string) {
		checkRules(w, compiler)
		w.Bazel("test", "//rules_shared:all", "//rules_authors:all")
		w.Text("bazel-bin/rules_authors/description.txt").Has(compiler + " 12.9 sm_90")
		for _, target := range []string{"linking:forgotten", "linking:libforgotten.so", "shared:forgotten"} {
			w.BazelFails("build", "//rules_"+target).Has("through_cuda_device_link")
		}
		w.Cuobjdump("rules_linking/one_source_twice", "--dump-sass").Has("TypedPf", "TypedPi")
		w.BazelFails("run", "//rules:overflow").Has("heap-buffer-overflow")
	})
}

func TestATestOfALibraryStartsWithTheStaticRuntime(t *testing.T) {
	w := SharedWorkspace(t).KeepToolchain()
	w.Bazel("test", "--@local_config_cuda//:runtime=static", "//rules:of_library")
	w.Inspect("rules/of_library", "readelf", "-d").Lacks("libcudart")
}

func TestRulesWithCudaOff(t *testing.T) {
	w := SharedWorkspace(t)
	w.Bazel("run", "//rules:either_way").Has("compiled as C++, 6")
	w.BazelFails("build", "//rules:small").HasOnce("build:cuda --repo_env=TF_NEED_CUDA=1")
}

func TestRulesInAnalysis(t *testing.T) {
	w := SharedWorkspace(t).KeepToolchain()
	w.CopyPackage("analysis", "analysis")
	w.Bazel("test", "--extra_toolchains=@bazel_skylib//toolchains/unittest:all", "//analysis").Has("tests pass")
}

func TestRulesRecompileOnlyForHeadersThatWereRead(t *testing.T) {
	SharedWorkspace(t).KeepToolchain().EachCompiler(func(w *Workspace, _ string) {
		w.Bazel("build", "//rules:kernel")
		w.Edit("rules/unrelated.h", "No source", "Not one source")
		wantCompiled(w, "", "//rules:kernel")
		w.Edit("smoke/device_only.h", "1234567", "7654321")
		wantCompiled(w, "smoke/kernel.cu", "--@local_config_cuda//:archs=", "//rules:kernel")
		w.Edit("smoke/kernel.cu", "#ifdef __CUDA_ARCH__", "#include \"rules/unrelated.h\"\n#ifdef __CUDA_ARCH__")
		w.Bazel("build", "//rules:kernel")
		w.Edit("rules/unrelated.h", "Not one source", "One source")
		wantCompiled(w, "smoke/kernel.cu", "//rules:kernel")

		// Without the sandbox the compiler finds the header, and its edits would be missed.
		w.BazelFails("build", "--spawn_strategy=local", "//rules:undeclared").
			Has("error[undeclared-header]", "smoke/device_only.h")
	})
}

func TestRulesGiveCoverage(t *testing.T) {
	w := SharedWorkspace(t).KeepToolchain().WithFlags("--platform_suffix=coverage")
	w.Bazel("build", "--collect_code_coverage", "--instrumentation_filter=//rules",
		"--coverage_output_generator=//smoke:cpu", "//rules:small")
	counts := TempDir(t)
	w.RunDirectly("rules/small", "GCOV_PREFIX="+counts)
	data := Run(t, "find", counts, "-name", "kernel.pic.gcda", "-printf", "%p").Text
	w.Write(counts+"/kernel.pic.gcno", w.Read("bazel-bin/rules/_objs/kernel/kernel.pic.gcno"))
	w.Write(counts+"/kernel.pic.gcda", w.Read(data))
	gcov := exec.Command("gcov", "--stdout", counts+"/kernel.pic.gcda")
	gcov.Dir = w.Dir
	Succeeds(t, gcov).Has("1:    9:const char* KernelCompiler()", "#####:   17:void Launch")
}

func TestAStaticArchiveHasItsDeviceLink(t *testing.T) {
	w := SharedWorkspace(t).KeepToolchain()
	w.WritePackage("archive", `cc_static_library(name = "all", deps = ["//rules_linking:linked"])`)
	w.Bazel("build", "--experimental_cc_static_library", "//archive:all")
	program := TempDir(t) + "/program"
	Run(t, "g++", "-o", program, w.Path("linking/main.cc"), w.Path("bazel-bin/archive/liball.a"),
		"-L"+Installed(t, "cuda-12.9")+"/lib", "-lcudart_static", "-ldl", "-lrt", "-lpthread")
	Run(t, program)
	Run(t, Installed(t, "cuda-12.9")+"/bin/cuobjdump", "--list-elf", program).Has("sm_90")
}
