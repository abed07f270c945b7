//go:build e2e && matrix

package e2e

import (
	"os"
	"os/exec"
	"testing"
)

// writeUserOfNewLibrary writes a package whose program needs a symbol version that the system's libstdc++ lacks.
func (w *workspace) writeUserOfNewLibrary() {
	w.write("streams/main.cu", "#include <iostream>\nint main() { std::cout << \"started\" << std::endl; }\n")
	w.write("streams/BUILD", `load("@cuda_configure//cuda:defs.bzl", "cuda_binary")
cuda_binary(name = "main", srcs = ["main.cu"])
genrule(name = "as_tool", outs = ["as_tool.txt"], cmd = "env -i $(location :main) > $@", tools = [":main"])
`)
	w.Cleanup(func() { removeTree(w.path("streams")) })
}

func TestMatrixProgramsFindAPrivateGccsLibrary(t *testing.T) {
	gcc := part(t, "private-compilers") + "/bin/x86_64-conda-linux-gnu-gcc"
	w := shared(t).with("CC=" + gcc)
	w.writeUserOfNewLibrary()
	w.eachToolchain(func(w *workspace) {
		w.bazel("build", "//streams:all")
		w.inspect("streams/main", "readelf", "--version-info").has("GLIBCXX_3.4.32")
		w.runBare("streams/main").has("started")
	})
	succeeds(t, cudaconf("CUDA_TOOLKIT_PATH="+part(t, "cuda-12.9"), "CC="+gcc, "doctor")).has("No problems found")
}

func TestMatrixTheDoctorStartsItsProgram(t *testing.T) {
	w := &workspace{TB: t, dir: tempDir(t)}
	w.write("gcc", "#!/bin/sh\nexec /usr/bin/gcc \"$@\" -Wl,--dynamic-linker=/nowhere\n")
	fails(t, cudaconf("CUDA_TOOLKIT_PATH="+part(t, "cuda-12.9"), "GCC_HOST_COMPILER_PATH="+w.path("gcc"), "doctor")).
		has("links but does not start").lacks("No problems found")
}

func TestMatrixAWrapperIsRunAsItWasProbed(t *testing.T) {
	dir := tempDir(t)
	w := shared(t).with("GCC_HOST_COMPILER_PATH="+dir+"/gcc", "SITE_COMPILERS=/usr/bin").under("cuda")
	w.write(dir+"/dispatch", "#!/bin/sh\nexec \"${SITE_COMPILERS:?}/${0##*/}\" \"$@\"\n")
	w.check(os.Symlink("dispatch", dir+"/gcc"))
	w.bazel("run", "//smoke:small").has("kernels by nvcc")
	w.bazel("run", "@local_config_cuda//:doctor").has("does not run without SITE_COMPILERS", "trial compile passed")
}

func TestMatrixClangWithLibcxx(t *testing.T) {
	w := shared(t).under("cuda_clang", "--cxxopt=-stdlib=libc++", "--linkopt=-lc++", "--platform_suffix=libcxx")
	w.writeUserOfNewLibrary()
	w.bazel("build", "//streams:main", "//smoke:small", "//smoke:cpu")
	w.needed("streams/main").has("libc++.so")
	w.runBare("streams/main").has("started")
}

func TestMatrixClangIsCheckedAgainstItsLibrary(t *testing.T) {
	prefix := part(t, "private-compilers")
	t.Run("one that is too new", func(t *testing.T) {
		w := shared(t).with("CLANG_CUDA_COMPILER_PATH=" + prefix + "/bin/clang")
		w.under("cuda_clang").bazelFails("build", "--nobuild", "//smoke:small").
			hasOnce("error[cxx-library-unusable]").has("clang 18", "libstdc++ of gcc 14")
		w.with("CUDA_KEEP_CC_TOOLCHAIN=1", "CC="+prefix+"/bin/x86_64-conda-linux-gnu-gcc").under("cuda_clang").
			bazelFails("build", "//smoke:small").hasOnce("error[cxx-library-unusable]")
	})
	t.Run("none", func(t *testing.T) {
		w := &workspace{TB: t, dir: tempDir(t)}
		w.write("lib/gcc/x86_64-linux-gnu/13/crtbegin.o", "")
		w.write("clang", "#!/bin/sh\nexec /usr/bin/clang-19 --gcc-toolchain="+w.dir+" \"$@\"\n")
		toolkit := "CUDA_TOOLKIT_PATH=" + part(t, "cuda-12.9")
		fails(t, cudaconf(toolkit, "TF_CUDA_CLANG=1", "CLANG_CUDA_COMPILER_PATH="+w.path("clang"), "doctor")).
			has("error[cxx-library-unusable]", "has no C++ library", "libstdc++-13-dev")
	})
}

func TestMatrixNvvmOfAnotherReleaseIsNamed(t *testing.T) {
	toolkit := cloneToolkit(t, "cuda-12.9", tempDir(t)+"/cuda")
	cicc := "/nvvm/bin/cicc"
	succeeds(t, exec.Command("cp", "--remove-destination", part(t, "cuda-13.2")+cicc, toolkit+cicc))
	fails(t, cudaconf("CUDA_TOOLKIT_PATH="+toolkit, "doctor")).
		has("error[mixed-versions]", "part of nvvm, is of CUDA 13.2").lacks("GCC_HOST_COMPILER_PATH, or repair")
}
