package verbs

import (
	"io"
	"strings"
	"testing"

	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/fixture"
)

func TestADeviceLinkOfNothingIsAnObjectThatLinks(t *testing.T) {
	root := enterExecRoot(t, "")
	root.mustProbe(fixture.Gxx(t))
	fixture.Compile(t, "main.o", "int main() {}")
	root.mustRun("device-link --input=main.o --output=link.o")
	fixture.Run(t, "g++ link.o main.o -o program")
	fixture.Equal(t, "whether nvcc ran", config.Exists("nvcc.log"), false)
}

func TestADeviceLinkIsNvccsObject(t *testing.T) {
	root := enterExecRoot(t, "")
	root.mustProbe(fixture.Gxx(t))
	fixture.Compile(t, "k.o", fixture.RelocatableModule("k", "sm_86"))
	fixture.Compile(t, "linked.o", fixture.DeviceLink("k"))
	root.mustRun("device-link --input=k.o --device-debug --output=link.o")
	fixture.Contains(t, "the command", root.read("nvcc.log"), " -dlink ", "code=sm_86 ", " -G ")
	fixture.Equal(t, "the object", root.read("link.o"), root.read("linked.o"))
}

func TestTheGuardCoversEachInput(t *testing.T) {
	root := enterExecRoot(t, "")
	root.mustProbe(fixture.Gxx(t))
	fixture.Compile(t, "a.o", fixture.RelocatableModule("a", "sm_80"))
	fixture.Compile(t, "b.o", fixture.RelocatableModule("b", "sm_80"))
	root.mustRun("link-guard --input=a.o --input=b.o --output=guard.a")
	fixture.Contains(t, "the symbols", fixture.Run(t, "nm guard.a"), "LinkedBinary_a\n", "LinkedBinary_b\n")
}

func TestASharedLibraryOfAnUnhiddenArchiveExportsItsFunctions(t *testing.T) {
	t.Chdir(t.TempDir())
	fixture.Compile(t, "runtime.o", `extern "C" __attribute__((visibility("hidden"))) int cudaHidden() { return 0; }`)
	fixture.Compile(t, "main.o", `extern "C" int cudaHidden(); int main() { return cudaHidden(); }`)
	fixture.Run(t, "ar rcs libruntime.a runtime.o")
	if _, err := Run(strings.Fields("unhide --input=libruntime.a --output=visible.a"), io.Discard); err != nil {
		t.Fatal(err)
	}
	fixture.Run(t, "g++ -shared -Wl,--whole-archive visible.a -Wl,--no-whole-archive -o libruntime.so")
	fixture.Run(t, "g++ main.o ./libruntime.so -o program")
	fixture.Run(t, "./program")
}
