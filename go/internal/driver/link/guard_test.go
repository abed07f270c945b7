package link

import (
	"testing"

	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/run"
	"cuda_configure/go/internal/fixture"
)

// makeGuard writes guard.a with the real g++.
func makeGuard(t *testing.T, tools *config.Toolchain, objects ...string) {
	t.Helper()
	tools.HostCompiler.Path = fixture.Gxx(t)
	job, err := Guard(tools, requestOf(t, "-o guard.a"), objects)
	if err != nil {
		t.Fatal(err)
	}
	if status, err := run.Jobs([]*run.Job{job}, false); status != 0 || err != nil {
		t.Fatal(status, err)
	}
}

func TestBinutilsReadTheGuard(t *testing.T) {
	// The archive's index has an odd length with one of these, and an even one with the other.
	for _, id := range []string{"k", "kk"} {
		tools := enterEmptyDirectory(t)
		fixture.Compile(t, "a.o", fixture.RelocatableModule("a", "sm_80"))
		fixture.Compile(t, "k.o", fixture.RelocatableModule(id, "sm_80"))
		fixture.Compile(t, "whole.o", fixture.WholeModule("whole", "sm_80"))
		makeGuard(t, tools, "a.o", "whole.o", "k.o")
		fixture.Equal(t, "the members", fixture.Run(t, "ar t guard.a"), "guard.o\n")
		symbols := fixture.Run(t, "nm --print-armap guard.a")
		for _, registration := range []string{"__cudaRegisterLinkedBinary_a", "__cudaRegisterLinkedBinary_" + id} {
			fixture.Contains(t, "the symbols", symbols, registration+" in guard.o\n", " W "+registration+"\n")
		}
		fixture.Contains(t, "the symbols", symbols, " U "+missingLink)
		fixture.Lacks(t, "the symbols", symbols, "whole")
	}
}

func TestTheGuardFailsALinkOnlyIfTheDeviceLinkIsMissing(t *testing.T) {
	tools := enterEmptyDirectory(t)
	fixture.Compile(t, "main.o", `extern "C" int k(); int main() { return k(); }`)
	fixture.Compile(t, "unrelated.o", "int main() {}")
	fixture.Compile(t, "k.o", fixture.RelocatableModule("k", "sm_80"))
	fixture.Compile(t, "linked.o", fixture.DeviceLink("k"))
	fixture.Run(t, "ar rcs libk.a k.o")
	makeGuard(t, tools, "k.o")
	for _, inputs := range []string{"main.o libk.a", "-shared k.o"} {
		output, err := fixture.Try("g++ -o out " + inputs + " guard.a")
		fixture.Fails(t, "linking "+inputs, err)
		fixture.Contains(t, "the linker's message", output, "cuda_device_link")
	}
	for _, inputs := range []string{"linked.o main.o libk.a", "unrelated.o libk.a"} {
		fixture.Run(t, "g++ -o out "+inputs+" guard.a")
		fixture.Run(t, "./out")
	}
}

func TestAGuardOfNoDeviceCodeLinks(t *testing.T) {
	tools := enterEmptyDirectory(t)
	fixture.Compile(t, "main.o", "int main() {}")
	makeGuard(t, tools, "main.o")
	fixture.Run(t, "g++ -o out main.o guard.a")
	fixture.Lacks(t, "the symbols", fixture.Run(t, "nm guard.a"), missingLink)
}

func TestGeneratedCodeGetsOnlyTheFlagsThatDescribeTheTarget(t *testing.T) {
	tools := enterEmptyDirectory(t)
	r := requestOf(t, "--sysroot=root -Werror -include x.h --target=aarch64-linux-gnu -flto --coverage -B bin -o out")
	const want = "/bin/cc -fPIC --sysroot=root --target=aarch64-linux-gnu -B bin " +
		"-w -c out.cudacc.tmp/0.cc -o out.cudacc.tmp/device_link.o"
	fixture.Equal(t, "the command", commandOf(CompileGenerated(tools, r, "")), want)
}
