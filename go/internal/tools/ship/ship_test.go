package ship

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"

	"cuda_configure/go/internal/base/binfile"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/fixture"
)

const staged = "ws/_solib_k8/cuda_libraries/"

// buildLibraries makes stand-ins for CUDA's libraries and for a private one, and a main.o that calls two of them.
func buildLibraries(t *testing.T) {
	t.Chdir(t.TempDir())
	fixture.Run(t, "mkdir private")
	for file, source := range map[string]string{
		"libcublas.so.12":           "int Blas() { return 40; }",
		"private/libown.so.1":       "int Own() { return 2; }",
		"libcudart.so.12":           "",
		"libcuda.so.1":              "",
		"libnvrtc-builtins.so.12.4": "",
	} {
		fixture.Compile(t, "library.o", source)
		fixture.Run(t, "g++ -shared library.o -o "+file+" -Wl,-soname,"+strings.TrimPrefix(file, "private/"))
	}
	fixture.Compile(t, "main.o", "int Blas(), Own(); int main() { return Blas() + Own() - 42; }")
}

func linkProgram(t *testing.T) {
	dir, _ := os.Getwd()
	fixture.Run(t, "g++ main.o libcublas.so.12 private/libown.so.1 -o app "+
		"-Wl,-rpath,$ORIGIN/../_solib_k8/cuda_libraries -Wl,-rpath,"+dir+"/private")
}

func TestABundleHasWhatItsProgramNeedsAndNoMore(t *testing.T) {
	buildLibraries(t)
	linkProgram(t)
	bundle, err := NewBundle("app", map[string]string{
		"ws/app":                   "app",
		"ws/data.o":                "main.o",
		"cuda/lib/libcublas.so.12": "libcublas.so.12",
		staged + "libcublas.so.12": "libcublas.so.12",
		staged + "libcudart.so.12": "libcudart.so.12",
		"ws/_solib_k8/libcuda.so":  "libcuda.so.1",
	})
	if err != nil {
		t.Fatal(err)
	}
	fixture.Equal(t, "the files", bundle.paths(),
		strings.Fields("bin/app bin/app.runfiles/ws/data.o lib/libcublas.so.12 lib/libown.so.1"))
	if err := bundle.WriteTar("app.tar"); err != nil {
		t.Fatal(err)
	}
	for _, command := range []string{"rm -r private libcublas.so.12", "mkdir moved", "tar -xf app.tar -C moved"} {
		fixture.Run(t, command)
	}
	if output, err := exec.Command("moved/bin/app").CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, output)
	}
	isLeft := bytes.Contains(bundle["bin/app"].Edited, []byte("/private"))
	fixture.Equal(t, "whether a path of this machine is left", isLeft, false)
}

func TestAPluginIsAlsoFoundByTheNameOfItsRelease(t *testing.T) {
	buildLibraries(t)
	linkProgram(t)
	fixture.Run(t, "g++ -shared library.o -o libcudnn_ops.so.9.14.0 -Wl,-soname,libcudnn_ops.so.9")
	fixture.Run(t, "ln -s libcudnn_ops.so.9.14.0 libcudnn_ops.so.9")
	runfiles := map[string]string{
		staged + "libcublas.so.12":   "libcublas.so.12",
		staged + "libcudnn_ops.so.9": "libcudnn_ops.so.9",
	}
	for _, dir := range writeBothForms(t, "app", runfiles) {
		fixture.Equal(t, "whether both names are one file in "+dir,
			isSameFile(dir+"lib/libcudnn_ops.so.9.14.0", dir+"lib/libcudnn_ops.so.9"), true)
	}
}

func TestALibraryIsFoundByItsSonameAndOneThatIsLeftOutIsNamed(t *testing.T) {
	buildLibraries(t)
	fixture.Run(t, "g++ main.o libcublas.so.12 private/libown.so.1 -o app -Wl,-rpath,$ORIGIN/../_solib_k8/own")
	runfiles := map[string]string{staged + "libcublas.so.12": "libcublas.so.12"}
	bundle, _ := NewBundle("app", runfiles)
	fixture.Equal(t, "what is left out", bundle.LeftOut(), []string{"libown.so.1"})

	runfiles["ws/_solib_k8/own/libown.so.1.2.3"] = "private/libown.so.1"
	bundle, _ = NewBundle("app", runfiles)
	fixture.Equal(t, "what is left out then", len(bundle.LeftOut()), 0)
	if err := bundle.WriteDirectory("moved"); err != nil {
		t.Fatal(err)
	}
	fixture.Run(t, "moved/bin/app")
}

func TestAProgramNeedsRoomForASearchPathOnlyIfALibraryDependsOnIt(t *testing.T) {
	buildLibraries(t)
	fixture.Run(t, "g++ -shared library.o -Wl,--no-as-needed libcublas.so.12 -o plugin.so")
	fixture.Compile(t, "alone.o", "int main() {}")
	for _, flag := range []string{"-Wl,-rpath,/nope", "-O2"} {
		fixture.Run(t, "g++ alone.o -o alone "+flag)
		bundle, err := NewBundle("alone", nil)
		if err != nil || bytes.Contains(bundle["bin/alone"].Edited, []byte("/nope")) {
			t.Errorf("with %s, the search path stays or the program is refused: %v", flag, err)
		}
		withPlugin := map[string]string{"ws/plugin.so": "plugin.so", staged + "libcublas.so.12": "libcublas.so.12"}
		_, err = NewBundle("alone", withPlugin)
		fixture.Fails(t, "a plugin that would find nothing", err, "-Wl,-rpath,$$ORIGIN/../lib")
	}
}

func TestABundleThatWouldNotLoadIsRefused(t *testing.T) {
	buildLibraries(t)
	linkProgram(t)
	_, err := NewBundle("app", nil)
	fixture.Fails(t, "a library that is not staged", err, "cannot-ship", "needs libcublas.so.12")
	clashing := map[string]string{staged + "libx.so": "libcublas.so.12", "ws/_solib_k8/libx.so": "main.o"}
	_, err = NewBundle("app", clashing)
	fixture.Fails(t, "two of one name", err, "Two libraries", "libx.so")
	_, err = NewBundle(os.DevNull, nil)
	fixture.Fails(t, "no program", err, "not a Linux program")
}

func TestAnExtensionSearchesTheWheelsOfWhatItLoads(t *testing.T) {
	buildLibraries(t)
	// Linkers store the symbol's name as the end of the search path.
	fixture.Compile(t, "tail.o", `extern "C" void tail() {}`)
	fixture.Run(t, "g++ -shared tail.o -Wl,--no-as-needed libcublas.so.12 libcuda.so.1 libnvrtc-builtins.so.12.4 "+
		"-o linked.so -Wl,-rpath,$ORIGIN/../mine:$ORIGIN/../_solib_k8/x:/"+strings.Repeat("x", 400)+"tail")
	const site = "$ORIGIN/../../"
	own := site + "nvidia/cublas/lib:" + site + "nvidia/cuda_nvrtc/lib:"
	for release, want := range map[int]string{
		12: "$ORIGIN:" + own + site + "nvidia/cu13/lib:" + site + "torch/lib",
		13: "$ORIGIN:" + site + "nvidia/cu13/lib:" + own + site + "torch/lib",
	} {
		content, _ := os.ReadFile("linked.so")
		extension := Extension{Depth: 2, SiteDirs: []string{"torch/lib/"}, CUDA: version.V{release}}
		if err := extension.Relocate("linked.so", content); err != nil {
			t.Fatal(err)
		}
		elf, _ := binfile.ReadELF(bytes.NewReader(content))
		fixture.Equal(t, "the search path", strings.Join(elf.SearchPath, ":"), want+":$ORIGIN/../mine")
		fixture.Equal(t, "its needs", elf.Needed[:3], strings.Fields("libcublas.so.12 libcuda.so.1 libstdc++.so.6"))
		if err := os.WriteFile("shipped.so", content, 0o666); err != nil {
			t.Fatal(err)
		}
		symbols, _ := exec.Command("nm", "-D", "shipped.so").Output()
		fixture.Contains(t, "the symbols", string(symbols), " T tail\n")
	}
}

// writeBothForms returns the directories of a bundle that was copied, and of one that went through a tar.
func writeBothForms(t *testing.T, program string, runfiles map[string]string) []string {
	t.Helper()
	bundle, err := NewBundle(program, runfiles)
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(bundle.WriteDirectory("copied"), bundle.WriteTar("app.tar")); err != nil {
		t.Fatal(err)
	}
	fixture.Run(t, "mkdir unpacked")
	fixture.Run(t, "tar -xf app.tar -C unpacked")
	return []string{"copied/", "unpacked/"}
}

func TestALibraryAtSeveralPathsIsLoadedOnceWhicheverIsOpenedFirst(t *testing.T) {
	buildLibraries(t)
	fixture.Compile(t, "plugin.o", `int Blas(); extern "C" int Next() { static int n = Blas(); return ++n; }`)
	const room = " -Wl,--enable-new-dtags,-rpath,$ORIGIN/../_solib_k8/"
	fixture.Run(t, "g++ -shared plugin.o libcublas.so.12 -o libplugin.so"+room+strings.Repeat("x", 200))
	fixture.Compile(t, "main.o", `#include <dlfcn.h>
#include <cstdio>
int main(int, char** names) {
  while (*++names) printf("%d ", ((int (*)())dlsym(dlopen(*names, RTLD_NOW), "Next"))());
}`)
	fixture.Run(t, "g++ main.o -ldl -o app"+room+"any")
	for _, dir := range writeBothForms(t, "app", map[string]string{
		staged + "libcublas.so.12":      "libcublas.so.12",
		"ws/_solib_k8/own/libplugin.so": "libplugin.so",
		"ws/a/libplugin.so":             "libplugin.so",
		"ws/deep/er/renamed.so":         "libplugin.so",
	}) {
		data := dir + "bin/app.runfiles/ws/"
		for _, names := range []string{
			data + "a/libplugin.so libplugin.so", data + "deep/er/renamed.so " + data + "a/libplugin.so",
			"libplugin.so " + data + "deep/er/renamed.so",
		} {
			fixture.Equal(t, "the calls of "+names, fixture.Run(t, dir+"bin/app "+names), "41 42 ")
		}
	}
}

func TestADirectoryInDataIsCopiedWithAllThatItHas(t *testing.T) {
	buildLibraries(t)
	fixture.Compile(t, "alone.o", "int main() {}")
	for _, command := range []string{
		"g++ alone.o -o app", "mkdir -p dir/sub dir/empty", "cp main.o dir/sub/file", "ln -s sub/file dir/inside",
		"ln -s ../private dir/outside", "ln -s dir staged",
	} {
		fixture.Run(t, command)
	}
	runfiles := map[string]string{"ws/dir": "staged"}
	for _, dir := range writeBothForms(t, "app", runfiles) {
		fixture.Run(t, "diff -r dir "+dir+"bin/app.runfiles/ws/dir")
		fixture.Equal(t, "the links in "+dir, fixture.Run(t, "find "+dir+" -type l -printf %f"), "inside")
	}
	for command, want := range map[string]string{
		"mkfifo dir/bad": "a pipe", "ln -s nowhere dir/bad": "cannot be read", "ln -s .. dir/bad": "contains it",
	} {
		fixture.Run(t, command)
		_, err := NewBundle("app", runfiles)
		fixture.Fails(t, "after "+command, err, "cannot-ship", "ws/dir/bad", want)
		fixture.Run(t, "rm dir/bad")
	}
}
