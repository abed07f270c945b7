package link

import (
	"os"
	"strings"
	"testing"

	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/capability"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/request"
	"cuda_configure/go/internal/driver/run"
	"cuda_configure/go/internal/fixture"
)

// enterEmptyDirectory changes to a new directory, and returns the tools of an action that runs there.
func enterEmptyDirectory(t *testing.T) *config.Toolchain {
	t.Chdir(t.TempDir())
	return &config.Toolchain{
		Adapter:    config.Adapter{DeviceCompiler: compilers.Nvcc, HostCompiler: config.Compiler{Path: "/bin/cc"}},
		Toolkit:    config.Toolkit{Support: capability.Support{CUDA: version.V{12, 9}}},
		Repository: "R",
	}
}

func requestOf(t *testing.T, flags string) *request.Request {
	t.Helper()
	r := &request.Request{}
	if err := r.Add(argv.Split(argv.GccWords(flags)...)); err != nil {
		t.Fatal(err)
	}
	return r
}

func commandOf(job *run.Job) string {
	return strings.ReplaceAll(job.Program+" "+strings.Join(job.Args, " "), "R/toolkit", "T")
}

// deviceLinkCommand fails the test unless there is something to link.
func deviceLinkCommand(t *testing.T, tools *config.Toolchain, flags string, files ...string) string {
	t.Helper()
	job, err := Device(tools, requestOf(t, flags+" -o out"), files)
	if err != nil || job == nil {
		t.Fatalf("%s gives no job: %v", files, err)
	}
	return commandOf(job)
}

func TestWhichInputsNeedADeviceLink(t *testing.T) {
	enterEmptyDirectory(t)
	fixture.Compile(t, "plain.o", "int plain;")
	fixture.Compile(t, "whole.o", fixture.WholeModule("whole", "sm_80"))
	fixture.Compile(t, "a.o", fixture.RelocatableModule("a", "sm_80"))
	fixture.Compile(t, "b_with_a_name_too_long_for_ar.o", fixture.RelocatableModule("b", "sm_80"))
	fixture.Compile(t, "runtime.o", fixture.RelocatableModule("runtime", "sm_80"))
	fixture.Compile(t, "link_of_a.o", fixture.DeviceLink("a"))
	for _, command := range []string{
		"ar rcs libplain.a plain.o whole.o",
		"ar rcs liba.a plain.o a.o",
		"ar rcs libb.lo b_with_a_name_too_long_for_ar.o",
		"ar rcS libunindexed.a plain.o a.o",
		"ar rcs libprebuilt.a a.o link_of_a.o",
		"ar rcs libboth.a a.o b_with_a_name_too_long_for_ar.o",
		"ar rcsT libthin.a plain.o b_with_a_name_too_long_for_ar.o",
		"ar rcs libcudadevrt.a a.o",
		"mkdir toolkit",
		"ar rcs toolkit/libcudadevrt.a runtime.o",
		"cp toolkit/libcudadevrt.a librenamed.a",
		"ar rcs libempty.a",
		"g++ -shared a.o link_of_a.o -o liblinked.so",
		"g++ -shared -s a.o link_of_a.o -o libstripped.so",
		"g++ -shared a.o -o libunlinked.so",
	} {
		fixture.Run(t, command)
	}
	if err := os.WriteFile("script.a", []byte("INPUT(-lm)\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	for files, want := range map[string]string{
		"plain.o whole.o libplain.a libempty.a": "",
		"script.a missing.o":                    "",
		"librenamed.a":                          "",
		"libcudadevrt.a":                        "libcudadevrt.a",
		"libthin.a":                             "./b_with_a_name_too_long_for_ar.o",
		"a.o liba.a":                            "a.o",
		"a.o libboth.a":                         "a.o libboth.a:b_with_a_name_too_long_for_ar.o",
		"libunlinked.so":                        "",
		"plain.o a.o":                           "a.o",
		"libb.lo libplain.a liba.a":             "libb.lo liba.a",
		"libunindexed.a":                        "libunindexed.a",
		// A device link covers its modules wherever it stands, and no others.
		"a.o link_of_a.o":            "",
		"link_of_a.o liba.a":         "",
		"libprebuilt.a":              "",
		"liba.a liblinked.so":        "",
		"liba.a libstripped.so":      "",
		"liba.a libunlinked.so":      "liba.a",
		"link_of_a.o liba.a libb.lo": "libb.lo",
	} {
		inputs, _, err := findRelocatable(strings.Fields(files), "toolkit")
		if err != nil {
			t.Errorf("%s: %v", files, err)
		}
		var got []string
		for _, input := range inputs {
			got = append(got, input.title())
		}
		fixture.Equal(t, "what needs a link of "+files, got, strings.Fields(want))
	}
}

func TestADamagedArchiveIsNamed(t *testing.T) {
	tools := enterEmptyDirectory(t)
	if err := os.WriteFile("libbad.a", []byte("!<arch>\n"+strings.Repeat("x", 80)), 0o666); err != nil {
		t.Fatal(err)
	}
	_, err := Device(tools, requestOf(t, "-o out"), []string{"libbad.a"})
	fixture.Fails(t, "the link", err, "libbad.a", "damaged archive")
}

func TestTheCommandOfADeviceLink(t *testing.T) {
	tools := enterEmptyDirectory(t)
	fixture.Compile(t, "a.pic.o", fixture.RelocatableModule("a", "sm_80", "sm_90a"))
	fixture.Compile(t, "b.o", fixture.RelocatableModule("b", "sm_80", "sm_90a"))
	fixture.Run(t, "ar rcs odd,$name.lo b.o")
	flags := "-O2 -lm -Wall --sysroot=root -m64 -Xptxas -v -maxrregcount 32 -Xnvlink -w -o out"
	job, err := Device(tools, requestOf(t, flags), []string{"a.pic.o", "odd,$name.lo"})
	if err != nil {
		t.Fatal(err)
	}
	fixture.Equal(t, "the command", strings.Fields(commandOf(job)), strings.Fields(`
		T/cuda/bin/nvcc -ccbin /bin/cc --keep --keep-dir out.cudacc.tmp
		-dlink -o out.cudacc.tmp/device_link.o -LT/cuda/lib
		-gencode=arch=compute_80,code=sm_80 -gencode=arch=compute_90a,code=sm_90a
		--ptxas-options=-v --maxrregcount=32 --nvlink-options=-w -Xcompiler
		-fPIC,--sysroot=root,-m64,-fvisibility=protected,-include,out.cudacc.tmp/0.h,`+
		`-isystem,T/cuda/include,-isystem,T,-isystem,T/fallback
		out.cudacc.tmp/0.o out.cudacc.tmp/1.a`))
	links := map[string]string{"out.cudacc.tmp/0.o": "a.pic.o", "out.cudacc.tmp/1.a": "odd,$name.lo"}
	fixture.Equal(t, "the links", job.Links, links)
}

func TestWhatChangesADeviceLink(t *testing.T) {
	tools := enterEmptyDirectory(t)
	fixture.Compile(t, "a.o", fixture.RelocatableModule("a", "sm_80"))
	fixture.Compile(t, "lto.o", fixture.RelocatableModule("lto", "lto_80"))
	fixture.Compile(t, "old.o", fixture.RelocatableModule("old", "sm_75"))
	fixture.Lacks(t, "a plain link", deviceLinkCommand(t, tools, "-g", "a.o"), " -dlto ", " -G ")
	fixture.Contains(t, "a link with LTO", deviceLinkCommand(t, tools, "", "a.o", "lto.o"), " -dlto ", "code=sm_80")
	fixture.Contains(t, "a link to debug", deviceLinkCommand(t, tools, "-G", "a.o"), " -G ")

	_, err := Device(tools, requestOf(t, "-o out"), []string{"a.o", "old.o"})
	fixture.Fails(t, "mixed architectures", err, "no architecture in common", "a.o: sm_80", "old.o: sm_75")
	_, err = Device(tools, requestOf(t, "'-Xnvlink=$x' -o out"), []string{"a.o"})
	fixture.Fails(t, "a flag for the shell", err, "would hand its value to a shell")

	tools.LibraryRoot = config.CrossRoot
	fixture.Contains(t, "a link for Arm", deviceLinkCommand(t, tools, "", "a.o"), " -LT/aarch64/lib ")
}
