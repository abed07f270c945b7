//go:build e2e && matrix

package rules

import (
	"testing"

	. "cuda_configure/go/e2e/harness"
)

// The flags that Bazel's manual lists for C++, in groups that share a build, and what each group shows in the output.
var bazelFlags = []struct{ flags, shown string }{
	{"-c dbg --fission=yes --strip=never --save_temps --force_pic --stamp", "NDEBUG=NDEBUG"},
	{"-c opt --fission=opt --strip=always --dynamic_mode=fully --interface_shared_objects", "__OPTIMIZE__=1"},
	{"--dynamic_mode=off --features=compiler_param_file --features=external_include_paths --linkopt=-s", "ONE=ONE"},
	{"--cxxopt=-fno-exceptions --cxxopt=-fno-rtti --copt=-funsigned-char", "__GXX_RTTI=__GXX_RTTI __CHAR_UNSIGNED__=1"},
	{"--copt=-fsanitize=address --linkopt=-fsanitize=address --features=treat_warnings_as_errors", "_ADDRESS__=1"},
	{"--custom_malloc=//" + underCc + ":other_allocator --features=-supports_pic", "FROM_MALLOC=2"},
	{"--incompatible_auto_exec_groups --experimental_sibling_repository_layout --copt=-DONE=1", "ONE=1"},
}

func TestMatrixBazelsFlagsMeanTheSameToTheCudaRules(t *testing.T) {
	w := withBothCopies(SharedWorkspace(t).KeepToolchain())
	for _, each := range bazelFlags {
		tryFlags(w, each.flags, each.shown)
	}
	profiles := TempDir(t)
	tryFlags(w, "-c opt --experimental_omitfp --fdo_instrument="+profiles, "NDEBUG=1")
	wantSame(w, "the profiles", func(copy string) string {
		return distinctMatches(copy+`.*#(\w+)\.(?:pic\.)?gcda`, Run(t, "find", profiles).Text)
	}).Has("first language main")
	wantBuilt(w, "--copt=-DONE=target --host_copt=-DTWO=host --host_cxxopt=-DLANGUAGE=cxx "+
		"--host_conlyopt=-DLANGUAGE=c --host_per_file_copt=first@-DTHREE=3 //PACKAGE:run_as_tool", "run_as_tool")
	wantSame(w, "a tool's output", func(copy string) string {
		return distinctMatches(`(?m)^(.+)$`, w.Read("bazel-bin/"+copy+"/as_tool.txt"))
	}).Has("first.cc: ONE=ONE TWO=host THREE=3 LANGUAGE=cxx", "language.c: ONE=ONE TWO=host THREE=THREE LANGUAGE=c ")
}

func TestMatrixCudaRulesBehaveAsBazelsUnderClang(t *testing.T) {
	w := withBothCopies(SharedWorkspace(t).KeepToolchain()).WithEnv("CC=/usr/bin/clang-19")
	w = w.WithFlags("--@local_config_cuda//:cuda_compiler=clang --platform_suffix=clang")
	compareAttributes(w)
	tryFlags(w, "-c opt --features=thin_lto --features=layering_check --per_file_copt=first@-DONE=1", "first.cc: ONE=1")
}

func TestMatrixCudaRulesBehaveAsBazelsOnOtherVersions(t *testing.T) {
	EachBazel(t, "6.5.0 8.7.0-bzlmod", func(w *Workspace) {
		w = withBothCopies(w.KeepToolchain())
		if w.BazelVersion == "6.5.0" { // Its C++ rules lack these attributes.
			for _, copy := range []string{underCc, underCuda} {
				w.Edit(copy+"/BUILD.bazel", `conlyopts = ["-DLANGUAGE=c"],`, "")
				w.Edit(copy+"/BUILD.bazel", `cxxopts = ["-DLANGUAGE=cxx"],`, "")
			}
		} else {
			compareAttributes(w)
			compareChecks(w)
		}
		tryFlags(w, `-c opt --per_file_copt=//PACKAGE:first\.cc@-DONE=1`, "first.cc: ONE=1", "main.cc: ONE=ONE")
	})
}

func TestMatrixOneCudaSourceIsCompiledOnRequest(t *testing.T) {
	w := SharedWorkspace(t).KeepToolchain().WithFlags("--platform_suffix=one")
	NewOutput(t, w.CompiledSources("--compile_one_dependency", "rules/attributes.cu")).Has("rules/attributes.cu")
}

func TestMatrixFissionLeavesDebugInformationInTheObject(t *testing.T) {
	w := SharedWorkspace(t).KeepToolchain()
	w.Bazel("build", "--fission=yes", "--strip=never", "//rules:small")
	w.Inspect("rules/small", "readelf", "-p", ".debug_str").Has("KernelCompiler")
}

func TestMatrixActionsSupportExecGroupsAndPathMapping(t *testing.T) {
	w := SharedWorkspace(t).KeepToolchain()
	w.Bazel("test", "--incompatible_auto_exec_groups", "--experimental_output_paths=strip",
		"--modify_execution_info=Cuda.*=+supports-path-mapping", "--platform_suffix=mapped",
		"//rules:all", "//rules_linking:automatic", "//rules_linking:explicit", "//rules_authors:all",
		"//bundle:all", "//extension:all", "//driver_api:all", "--test_tag_filters=-needs-driver")
}

func TestMatrixCuda13GetsAStandardThatItCanUse(t *testing.T) {
	w := SharedWorkspace(t).KeepToolchain().WithEnv(Cuda13Env(t, Installed(t, "cuda-13.2"))...).
		WithEnv("TF_CUDA_COMPUTE_CAPABILITIES=sm_90")
	w.Write("standard/k.cu", "#include <cooperative_groups.h>\nstatic_assert(__cplusplus == WANTED, \"standard\");\n")
	w.WritePackage("standard", `load("@cuda_configure//cuda:defs.bzl", "cuda_library")
cuda_library(name = "unnamed", srcs = ["k.cu"], copts = ["-DWANTED=201703"])
cuda_library(name = "newer", srcs = ["k.cu"], copts = ["-DWANTED=202002", "-std=c++20"])
cuda_library(name = "older", srcs = ["k.cu"], copts = ["-DWANTED=201402", "-std=c++14"])`)
	w.EachCompiler(func(w *Workspace, _ string) {
		w.Bazel("build", "//standard:unnamed", "//standard:newer")
		w.BazelFails("build", "//standard:older").Has("requires at least C++")
	})
}
