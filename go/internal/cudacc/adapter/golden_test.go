package adapter

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/fixture"
)

// bazelFlags are those of a fastbuild compile under Bazel 7.
const bazelFlags = `-U_FORTIFY_SOURCE -fstack-protector -Wall -fno-omit-frame-pointer -MD -MF out/k.pic.d ` +
	`-frandom-seed=out/k.pic.o -fPIC -iquote . -iquote out -isystem cuda/third_party/gpus/cuda/include ` +
	`-Wno-builtin-macro-redefined '-D__DATE__="redacted"' `

var unixCommandLines = []string{
	bazelFlags + "-c k.cu -o out/k.pic.o",
	bazelFlags + "-x cuda -DGOOGLE_CUDA=1 --cuda-gpu-arch=sm_80 --cuda-include-ptx=sm_90 --cuda-gpu-arch=sm_90 " +
		"-Xcuda-fatbinary=--compress-all -nvcc_options=expt-relaxed-constexpr -c k.cc -o out/k.pic.o",
	"-g0 -O2 -DNDEBUG -std=gnu++17 -fgpu-rdc --cudacc-archs=sm_86 --use_fast_math -Xptxas -v -c k.cu -o k.o",
	"-g --device-debug -fsanitize=address --coverage -include forced.h -c k.cu -o k.o",
	"--dlink-time-opt --cudacc-build-archs=compute_80 -c k.cu -o k.o",
	"--cudacc-emit=ptx -c k.cu -o k.ptx",
	"--cudacc-emit=fatbin --cudacc-archs=8.0,9.0 -c k.cu -o k.fatbin",
	"-c 'odd name, $x.cu' -o 'odd name, $x.o'",
	"-E k.cu",
	"-x cuda -G -O2 -c plain.c -o plain.o",
	"-o a a.o x/libcudart_static.a -Ls/cuda_libraries -l:libcudart.so.12 -l:libcudnn.so.9 -lcudnn",
}

var windowsCommandLines = []string{
	`/nologo /MD /O2 /Iinc /D "A=b c" /FIx.h /std:c++17 /showIncludes -x cuda /Foo\k.obj /c k.cc`,
	`-x cuda -nvcc_options=ftz=true /MD /Foa.obj /c a.c`,
}

func describeJobs(tools *config.Toolchain, args []string) string {
	jobs, err := jobsOf(tools, args)
	if err != nil {
		return "  refused: " + err.Error() + "\n"
	}
	var text strings.Builder
	for _, job := range jobs {
		fmt.Fprintf(&text, "  %s\n    %s\n", job.Program, strings.Join(job.Args, "\n    "))
		for _, name := range slices.Sorted(maps.Keys(job.Files)) {
			fmt.Fprintf(&text, "  file %s: %q\n", name, job.Files[name])
		}
	}
	return strings.ReplaceAll(text.String(), tools.ToolkitDir(), "T")
}

func TestWholeCommandLines(t *testing.T) {
	for _, device := range []string{compilers.Nvcc, compilers.Clang} {
		var text strings.Builder
		for _, line := range unixCommandLines {
			fmt.Fprintf(&text, "$ %s\n%s\n", line, describeJobs(toolsFor(device), argv.GccWords(line)))
		}
		fixture.Golden(t, "commands-"+device+".txt", text.String())
	}
	windows := toolsFor(compilers.Nvcc)
	windows.HostCompiler = config.Compiler{Path: "C:/VC 19/cl.exe", Kind: "msvc-cl"}
	var text strings.Builder
	for _, line := range windowsCommandLines {
		fmt.Fprintf(&text, "$ %s\n%s\n", line, describeJobs(windows, argv.WindowsWords(line)))
	}
	fixture.Golden(t, "commands-msvc.txt", text.String())
}
