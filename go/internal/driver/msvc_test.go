package driver

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"cuda_configure/go/internal/fixture"
)

func TestClCommandLines(t *testing.T) {
	s := site(Nvcc)
	s.Host, s.NvccOptions = Host{Path: "C:/VC 19/cl.exe", Kind: "msvc-cl"}, []string{"--use-local-env"}
	for line, want := range map[string]string{
		`/nologo /MD /MTd /O2 /Iinc /D "A=b c" /FIx.h /std:c++17 /showIncludes /Foo\k.obj /c k.cu`: "T/cuda/bin/nvcc.exe -ccbin C:/VC 19/cl.exe & --use-local-env & -std=c++17 -Xcompiler -MTd & !-MD & " +
			"@{/nologo|/O2|/Iinc|/D|A=b c|/showIncludes|/IT/cuda/include| & -include {#include|x.h} & -x cu k.cu -o o/k.obj",
		`-x cuda --cuda-gpu-arch=sm_80 -nvcc_options=ftz=true -DG=1 /Fok.obj /c k.cc`: "code=sm_80 & --ftz=true & {-DG=1| & -x cu k.cc",
		`-x cuda -nvcc_options=ftz=true /MD /Foa.obj /c a.c`:                          "C:/VC 19/cl.exe /MD /Foa.obj /c a.c ",
		`-fgpu-rdc /Fok.obj /c k.cu`:                                                  "no device link for Windows",
		`/std:c++latest /Fok.obj /c k.cu`:                                             "/std:c++latest was refused",
	} {
		expect(t, line, translateWords(s, windowsWords(line)), want)
	}
	jobs, _ := s.Jobs(windowsWords(strings.Repeat("/Isome/long/directory ", 2000) + "/c a.cc"))
	if totalLength(jobs[0].Args) > 100 {
		t.Error("a long command stays long")
	}
}

func TestShowIncludesKeepsWhatBazelMustTrack(t *testing.T) {
	const note = "Note: including file: "
	output := "k.cu\r\n" + note + `C:\x\T\cuda\include\cuda.h` + "\r\n" + note + `C:\x\my.h` + "\r\n" + note + ` c:\X\MY.H` + "\r\n" +
		note + `C:\x\k.obj.tmp\k.stub.c` + "\r\nk.cu(3): warning in a.cc\r\n"
	if got := site(Nvcc).filterIncludes(newJob("", "k.obj"), output); got != note+`C:\x\my.h`+"\r\nk.cu(3): warning in a.cc\r\n" {
		t.Errorf("%q", got)
	}
}

func TestAnyArgumentsSurviveAWindowsResponseFile(t *testing.T) {
	fixture.Property(t, func(t *rapid.T) {
		args := rapid.SliceOf(rapid.StringMatching(`["'\\ aé]*`)).Draw(t, "args")
		if got := windowsWords(forCl(args)); !slices.Equal(got, args) {
			t.Fatalf("%q became %q", args, got)
		}
	})
	if got := windowsWords("/DA=\\\"b\\ c\\\"\nC:\\dir\\x"); !slices.Equal(got, []string{`/DA="b c"`, `C:\dir\x`}) {
		t.Errorf("Bazel 4's quoting gives %q", got)
	}
}
