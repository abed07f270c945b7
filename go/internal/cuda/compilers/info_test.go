package compilers

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"cuda_configure/go/internal/fixture"
)

const appleClangOutput = "#define __GNUC__ 4\n#define __clang_major__ 8\n#define __clang_minor__ 1\n#define " +
	"__clang_patchlevel__ 0\r\n" +
	"Target: x86_64-apple-darwin16\n#include \"...\" search starts here:\n /quoted\n#include <...> search " +
	"starts here:\n" +
	" /My Tools/include\n /Library/Frameworks (framework directory)\nEnd of search list.\n /after\n"

func TestParseInfo(t *testing.T) {
	r := ParseInfo(appleClangOutput)
	if r.Kind != KindClang || r.Version.String() != "8.1.0" || r.Triple != "x86_64-apple-darwin16" ||
		!slices.Equal(r.IncludeDirs, []string{"/My Tools/include", "/Library/Frameworks"}) {
		t.Errorf("%+v", r)
	}
}

func TestClangIsRecognisedWithoutItsMacros(t *testing.T) {
	const text = "Target: x86_64-pc-linux-gnu\n \"/bin/clang\" -cc1 -O0\nclang -cc1 version 23.0.1git based upon " +
		"LLVM\n#include <...> search starts here:\n /inc\n"
	r := ParseInfo(text)
	if r.Kind != KindClang || r.Version.String() != "23.0.1" || r.Triple != "x86_64-pc-linux-gnu" ||
		!slices.Equal(r.IncludeDirs, []string{"/inc"}) {
		t.Errorf("%+v", r)
	}
	if r.Identity == ParseInfo(strings.Replace(text, "-O0", "-O0 -fwrapv", 1)).Identity {
		t.Error("a flag from a configuration file leaves the identity unchanged")
	}
}

func FuzzParseInfo(f *testing.F) {
	f.Add(appleClangOutput)
	f.Fuzz(func(t *testing.T, output string) {
		for _, dir := range ParseInfo(output).IncludeDirs {
			if !strings.Contains(output, dir) {
				t.Errorf("%q was made up", dir)
			}
		}
	})
}

func TestTheProgramsBehindAWrapperAreRead(t *testing.T) {
	const output = "COLLECT_GCC=gcc\n /lib/gcc 12/cc1plus -E -quiet -v\n \"/llvm/bin/clang\" -cc1 -triple x\n"
	want := []string{"gcc", "/lib/gcc 12/cc1plus", "/llvm/bin/clang"}
	fixture.Equal(t, "the programs", ParseInfo(output).Programs, want)
}

func TestAnArchitectureThatClangsDriverLacksIsLeftOut(t *testing.T) {
	runner := Runner{Run: func(args ...string) (string, error) {
		if slices.ContainsFunc(args, func(arg string) bool { return strings.HasSuffix(arg, "0f") }) {
			return "", errors.New("unsupported architecture")
		}
		return "sm_80 sm_100 sm_100a sm_100f sm_120 sm_120f", nil
	}}
	clang := runner.DescribeDeviceClang(Info{Kind: KindClang}, "", nil)
	fixture.Equal(t, "the architectures", fmt.Sprint(clang.archs), "[sm_80 sm_100 sm_100a sm_120]")
}

func TestProcessorsAreNamedAsToolkitsNameThem(t *testing.T) {
	for triple, want := range map[string]string{
		"x86_64-conda-linux-gnu": "x86_64",
		"amd64-unknown-freebsd":  "x86_64",
		"arm64-apple-darwin":     "aarch64",
		"aarch64-linux-gnu":      "aarch64",
		"powerpc64le-linux-gnu":  "ppc64le",
		"":                       "",
	} {
		fixture.Equal(t, "the processor of "+triple, CPU(triple), want)
	}
}

func TestClangNamesTheGCCWhoseLibraryItUses(t *testing.T) {
	const dir = "/usr/lib/gcc/x86_64-linux-gnu/12"
	if info := ParseInfo("Selected GCC installation: " + dir + "\n"); info.GCCInstallation != dir {
		t.Errorf("the installation is %q", info.GCCInstallation)
	}
}
