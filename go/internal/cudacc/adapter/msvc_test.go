package adapter

import (
	"strings"
	"testing"

	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/fixture"
)

func TestClCommandLines(t *testing.T) {
	tools := toolsFor(compilers.Nvcc)
	tools.HostCompiler = config.Compiler{Path: "C:/VC 19/cl.exe", Kind: "msvc-cl"}
	tools.Toolkit.NvccOptions = []string{"--use-local-env"}
	for _, c := range []struct{ line, want string }{
		{
			`/nologo /MD /MTd /O2 /Iinc /D "A=b c" /FIx.h /std:c++17 /showIncludes /Foo\k.obj /c k.cu`,
			"T/cuda/bin/nvcc.exe -ccbin C:/VC 19/cl.exe & --use-local-env & -std=c++17 -Xcompiler -MTd & !-MD & " +
				"@{/nologo|/O2|/Iinc|/D|A=b c|/showIncludes|/IT/cuda/include| & " +
				"-include {#include|x.h} & -x cu k.cu -o o/k.obj",
		},
		{
			`-x cuda --cuda-gpu-arch=sm_80 -nvcc_options=ftz=true -DG=1 /Fok.obj /c k.cc`,
			"code=sm_80 & --ftz=true & |-DG=1| & -x cu k.cc",
		},
		{`-x cuda -nvcc_options=ftz=true /MD /Foa.obj /c a.c`, "C:/VC 19/cl.exe /MD /Foa.obj /c a.c "},
		{`/Zc:preprocessor /Fok.obj /c k.cu`, "@{/Zc:preprocessor|/IT/cuda/include|"},
		{`-fgpu-rdc /Fok.obj /c k.cu`, "error: no device link for Windows"},
		{`/std:c++latest /Fok.obj /c k.cu`, "error: /std:c++latest was refused"},
	} {
		expect(t, c.line, translateWords(tools, argv.WindowsWords(c.line)), c.want)
	}
	root := fixture.Build(t, "long: text "+strings.Repeat("/Isome/long/directory ", 2000)+"/c a.cc").Root
	jobs, err := jobsOf(tools, []string{"@" + root + "/long"})
	if err != nil || argv.TotalLength(jobs[0].Args) > 100 {
		t.Error("a long command stays long")
	}
}
