//go:build e2e

package linking

import (
	"fmt"
	"os/exec"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

// python runs a Python program in a directory, with an empty environment.
func python(w *Workspace, dir, format string, args ...any) Output {
	w.Helper()
	cmd := exec.Command(Installed(w, "python")+"/bin/python3", "-c", fmt.Sprintf(format, args...))
	cmd.Dir, cmd.Env = dir, []string{}
	return Succeeds(w, cmd)
}

// checkNvrtcFindsItsBuiltins compiles with NVRTC from a program, a test, a build tool and a plugin.
func checkNvrtcFindsItsBuiltins(w *Workspace) {
	w.Helper()
	w.Bazel("test", "//loading:all")
	w.RunDirectly("loading/program").Has("NVRTC_SUCCESS")
	w.RunDirectly("loading/through_plugin").Has("NVRTC_SUCCESS")
	const call = "import ctypes; f = ctypes.CDLL(%q).Compile; f.restype = ctypes.c_char_p; print(f())"
	python(w, "/", call, w.Path("bazel-bin/loading/libplugin.so")).Has("NVRTC_SUCCESS")
}

// checkSharedLibraries takes further arguments of `bazel test`.
func checkSharedLibraries(w *Workspace, more ...string) {
	w.Helper()
	w.Bazel(append([]string{"test", "--", "//shared_libs:all"}, more...)...)
	w.RunDirectly("shared_libs/both").Has("ran with cuda")
	w.DynamicSection("shared_libs/with_shared").Has("libcudart.so")
	for _, file := range []string{"with_static", "libown_runtime.so"} {
		w.DynamicSection("shared_libs/" + file).Lacks("libcudart.so")
	}
	w.DynamicSection("shared_libs/whole_by_attribute").Has("no dynamic section")

	w.DynamicSection("shared_libs/libuses_driver.so").Has("[libcuda.so.1]")
	driver := TempDir(w)
	w.Write(driver+"/driver.c", "int cuInit(unsigned flags) { return 77; }")
	Run(w, "gcc", "-shared", "-fPIC", driver+"/driver.c", "-o", driver+"/libcuda.so.1")
	for _, program := range []string{"on_driver", "on_driver_bundle/bin/on_driver"} {
		w.RunDirectly("shared_libs/"+program, "LD_LIBRARY_PATH="+driver).Has("the driver says 77")
	}
	w.Inspect("shared_libs/on_driver_bundle/lib", "ls").Lacks("libcuda.", "stub")
}

func TestLibrariesThatAreOpenedAtRunTimeAreFound(t *testing.T) {
	w := SharedWorkspace(t).WithConfig("cuda")
	checkNvrtcFindsItsBuiltins(w)
	w.Bazel("build", "//cublas")
	Run(t, "find", w.Path("bazel-bin/cublas/cublas.runfiles")).Has("libnvrtc.so.12")
}

func TestSharedLibrariesUnderTheGeneratedToolchain(t *testing.T) {
	w := SharedWorkspace(t).WithConfig("cuda")
	checkSharedLibraries(w, "//shared_libs:whole")

	moved := TempDir(t)
	w.Inspect("shared_libs/both_bundle.tar", "tar", "-C", moved, "-xf")
	Run(t, "ldd", moved+"/bin/both").Has(moved + "/bin/../lib/libcudart.so.12").Lacks("not found")
	w.Equal("the bundle's libraries", Run(t, "ls", moved+"/lib").Text,
		"libcudart.so.12\nlibshared_a.so\nlibshared_b.so\n")
}

func TestSharedLibrariesUnderAKeptToolchain(t *testing.T) {
	checkSharedLibraries(keptWithNvcc(t), "//runtime:opens_cupti")
}
