//go:build e2e

package e2e

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
)

// python runs a program with no variables.
func (w *workspace) python(dir, format string, args ...any) output {
	w.Helper()
	cmd := exec.Command(part(w.TB, "python")+"/bin/python3", "-c", fmt.Sprintf(format, args...))
	cmd.Dir, cmd.Env = dir, []string{}
	return succeeds(w.TB, cmd)
}

// checkWhatIsOpenedIsFound compiles with NVRTC from a program, a test, a build tool and a plugin.
func (w *workspace) checkWhatIsOpenedIsFound() {
	w.Helper()
	w.bazel("test", "//loading:all")
	w.runBare("loading/program").has("NVRTC_SUCCESS")
	w.runBare("loading/through_plugin").has("NVRTC_SUCCESS")
	const call = "import ctypes; f = ctypes.CDLL(%q).Compile; f.restype = ctypes.c_char_p; print(f())"
	w.python("/", call, w.path("bazel-bin/loading/libplugin.so")).has("NVRTC_SUCCESS")
}

func (w *workspace) needed(file string) output {
	w.Helper()
	return w.inspect(file, "readelf", "--dynamic")
}

// checkSharedLibraries takes further arguments of `bazel test`.
func (w *workspace) checkSharedLibraries(more ...string) {
	w.Helper()
	w.bazel(append([]string{"test", "--", "//shared_libs:all"}, more...)...)
	w.runBare("shared_libs/both").has("ran with cuda")
	w.needed("shared_libs/with_shared").has("libcudart.so")
	for _, file := range []string{"with_static", "libown_runtime.so"} {
		w.needed("shared_libs/" + file).lacks("libcudart.so")
	}
	w.needed("shared_libs/whole_by_attribute").has("no dynamic section")

	w.needed("shared_libs/libuses_driver.so").has("[libcuda.so.1]")
	driver := tempDir(w.TB)
	w.write(driver+"/driver.c", "int cuInit(unsigned flags) { return 77; }")
	succeeds(w.TB, exec.Command("gcc", "-shared", "-fPIC", driver+"/driver.c", "-o", driver+"/libcuda.so.1"))
	for _, program := range []string{"on_driver", "on_driver_bundle/bin/on_driver"} {
		w.runBare("shared_libs/"+program, "LD_LIBRARY_PATH="+driver).has("the driver says 77")
	}
	w.inspect("shared_libs/on_driver_bundle/lib", "ls").lacks("libcuda.", "stub")
}

func TestWhatALibraryOpensIsFound(t *testing.T) {
	w := shared(t).under("cuda")
	w.checkWhatIsOpenedIsFound()
	w.bazel("build", "//cublas")
	succeeds(t, exec.Command("find", w.path("bazel-bin/cublas/cublas.runfiles"))).has("libnvrtc.so.12")
}

func TestSharedLibrariesUnderOurToolchain(t *testing.T) {
	w := shared(t).under("cuda")
	w.checkSharedLibraries("//shared_libs:whole")

	moved := tempDir(t)
	w.inspect("shared_libs/both_bundle.tar", "tar", "-C", moved, "-xf")
	succeeds(t, exec.Command("ldd", moved+"/bin/both")).has(moved + "/bin/../lib/libcudart.so.12").lacks("not found")
	files := strings.Fields(succeeds(t, exec.Command("ls", moved+"/lib")).text)
	if strings.Join(files, " ") != "libcudart.so.12 libshared_a.so libshared_b.so" {
		t.Errorf("the bundle has %s", files)
	}
}

func TestKeptSharedLibraries(t *testing.T) {
	shared(t).keeping().with(flagsVariable + "--platform_suffix=nvcc").checkSharedLibraries("//runtime:opens_cupti")
}
