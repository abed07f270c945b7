//go:build e2e && matrix

package toolkits

import (
	"os"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

// writeUserOfNewLibrary writes a package whose program needs a symbol version that the system's libstdc++ lacks.
func writeUserOfNewLibrary(w *Workspace) {
	w.Write("streams/main.cu", "#include <iostream>\nint main() { std::cout << \"started\" << std::endl; }\n")
	w.WritePackage("streams", `load("@cuda_configure//cuda:defs.bzl", "cuda_binary")
cuda_binary(name = "main", srcs = ["main.cu"])
genrule(name = "as_tool", outs = ["as_tool.txt"], cmd = "env -i $(location :main) > $@", tools = [":main"])
`)
}

func TestMatrixProgramsFindAPrivateGccsLibrary(t *testing.T) {
	gcc := Installed(t, "private-compilers") + "/bin/x86_64-conda-linux-gnu-gcc"
	w := SharedWorkspace(t).WithEnv("CC=" + gcc)
	writeUserOfNewLibrary(w)
	w.EachToolchain(func(w *Workspace) {
		w.Bazel("build", "//streams:all")
		w.Inspect("streams/main", "readelf", "--version-info").Has("GLIBCXX_3.4.32")
		w.RunDirectly("streams/main").Has("started")
	})
	Succeeds(t, Cudaconf(ToolkitEnv(t, "cuda-12.9"), "CC="+gcc, "doctor")).Has("No problems found")
}

func TestMatrixTheDoctorStartsItsProgram(t *testing.T) {
	w := &Workspace{TB: t, Dir: TempDir(t)}
	w.Write("gcc", "#!/bin/sh\nexec /usr/bin/gcc \"$@\" -Wl,--dynamic-linker=/nowhere\n")
	Fails(t, Cudaconf(ToolkitEnv(t, "cuda-12.9"), "GCC_HOST_COMPILER_PATH="+w.Path("gcc"), "doctor")).
		Has("links but does not start").Lacks("No problems found")
}

func TestMatrixAWrapperIsRunAsItWasProbed(t *testing.T) {
	dir := TempDir(t)
	w := SharedWorkspace(t).WithEnv("GCC_HOST_COMPILER_PATH="+dir+"/gcc", "SITE_COMPILERS=/usr/bin").WithConfig("cuda")
	w.Write(dir+"/dispatch", "#!/bin/sh\nexec \"${SITE_COMPILERS:?}/${0##*/}\" \"$@\"\n")
	w.Check(os.Symlink("dispatch", dir+"/gcc"))
	w.Bazel("run", "//smoke:small").Has("kernels by nvcc")
	w.Bazel("run", "@local_config_cuda//:doctor").Has("does not run without SITE_COMPILERS", "trial compile passed")
}

func TestMatrixClangWithLibcxx(t *testing.T) {
	w := SharedWorkspace(t).WithConfig("cuda_clang", "--cxxopt=-stdlib=libc++", "--linkopt=-lc++",
		"--platform_suffix=libcxx")
	writeUserOfNewLibrary(w)
	w.Bazel("build", "//streams:main", "//smoke:small", "//smoke:cpu")
	w.DynamicSection("streams/main").Has("libc++.so")
	w.RunDirectly("streams/main").Has("started")
}

func TestMatrixClangIsCheckedAgainstItsLibrary(t *testing.T) {
	prefix := Installed(t, "private-compilers")
	t.Run("one that is too new", func(t *testing.T) {
		w := SharedWorkspace(t).WithEnv("CLANG_CUDA_COMPILER_PATH=" + prefix + "/bin/clang")
		w.WithConfig("cuda_clang").BazelFails("build", "--nobuild", "//smoke:small").
			HasOnce("error[cxx-library-unusable]").Has("clang 18", "libstdc++ of gcc 14")
		w.WithEnv("CUDA_KEEP_CC_TOOLCHAIN=1", "CC="+prefix+"/bin/x86_64-conda-linux-gnu-gcc").WithConfig("cuda_clang").
			BazelFails("build", "//smoke:small").HasOnce("error[cxx-library-unusable]")
	})
	t.Run("none", func(t *testing.T) {
		w := &Workspace{TB: t, Dir: TempDir(t)}
		w.Write("lib/gcc/x86_64-linux-gnu/13/crtbegin.o", "")
		w.Write("clang", "#!/bin/sh\nexec /usr/bin/clang-19 --gcc-toolchain="+w.Dir+" \"$@\"\n")
		toolkit := ToolkitEnv(t, "cuda-12.9")
		Fails(t, Cudaconf(toolkit, "TF_CUDA_CLANG=1", "CLANG_CUDA_COMPILER_PATH="+w.Path("clang"), "doctor")).
			Has("error[cxx-library-unusable]", "has no C++ library", "libstdc++-13-dev")
	})
}

func TestMatrixNvvmOfAnotherReleaseIsNamed(t *testing.T) {
	toolkit := CloneToolkit(t, "cuda-12.9", TempDir(t)+"/cuda")
	cicc := "/nvvm/bin/cicc"
	Run(t, "cp", "--remove-destination", Installed(t, "cuda-13.2")+cicc, toolkit+cicc)
	Fails(t, Cudaconf("CUDA_TOOLKIT_PATH="+toolkit, "doctor")).
		Has("error[mixed-versions]", "part of nvvm, is from CUDA 13.2").Lacks("GCC_HOST_COMPILER_PATH, or repair")
}
