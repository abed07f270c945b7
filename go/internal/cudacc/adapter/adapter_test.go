package adapter

import (
	"slices"
	"strings"
	"testing"

	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/capability"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/cuda/nvcchelp"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/request"
	"cuda_configure/go/internal/driver/run"
	"cuda_configure/go/internal/fixture"
)

func toolsFor(deviceCompiler string) *config.Toolchain {
	cuda := version.V{12, 9}
	compiler := config.Compiler{Path: "/bin/cc", Version: version.V{19}}
	support := capability.Support{CUDA: cuda, Archs: capability.InRelease(cuda)}
	capabilities := []capability.Capability{{Arch: capability.Arch{Number: 75}, PTX: true}}
	nvccOptions := []string{"--threads", "--frandom-seed", "--dlink-time-opt"}
	return &config.Toolchain{
		Adapter:    config.Adapter{DeviceCompiler: deviceCompiler, HostCompiler: compiler},
		Toolkit:    config.Toolkit{Support: support, NvccOptions: nvccOptions},
		Kernels:    config.Kernels{Capabilities: capabilities, ForClang: capabilities},
		Clang:      config.Clang{Compiler: compiler, Support: support},
		Repository: "R",
	}
}

// jobsOf translates a command line for tools that are complete, so that no configuration file is read.
func jobsOf(tools *config.Toolchain, args []string) ([]*run.Job, error) {
	r, err := languageOf(tools).parse(tools, args, func(*request.Request) error { return nil })
	if err != nil {
		return nil, err
	}
	return languageOf(tools).jobs(tools, r)
}

// outcome is a translated command, with the content of each response file in braces, or the error in its place.
type outcome struct {
	command string
	err     error
}

func translateLine(tools *config.Toolchain, line string) outcome {
	return translateWords(tools, argv.GccWords(line))
}

func translateWords(tools *config.Toolchain, args []string) outcome {
	jobs, err := jobsOf(tools, args)
	if err != nil {
		return outcome{err: err}
	}
	if len(jobs) == 0 {
		return outcome{command: "unchanged"}
	}
	command := jobs[0].Program + " " + strings.Join(jobs[0].Args, " ") + " "
	for name, content := range jobs[0].Files {
		command = strings.ReplaceAll(command, name, "{"+strings.Join(argv.GccWords(content), "|")+"}")
	}
	return outcome{command: strings.ReplaceAll(command, tools.ToolkitDir(), "T")}
}

// expect checks that an outcome has each of the texts that " & " separates in pieces, and lacks those that start with
// "!". If pieces starts with "error: ", the outcome must be an error.
func expect(t *testing.T, line string, got outcome, pieces string) {
	t.Helper()
	pieces, wantsError := strings.CutPrefix(pieces, "error: ")
	if wantsError != (got.err != nil) {
		t.Errorf("%s\n gives the command %q and the error %v\n want %s", line, got.command, got.err, pieces)
		return
	}
	text := got.command
	if wantsError {
		text = got.err.Error()
	}
	for piece := range strings.SplitSeq(pieces, " & ") {
		wanted, absent := strings.CutPrefix(piece, "!")
		if strings.Contains(text, wanted) == absent {
			t.Errorf("%s\n want %s\n   in %s", line, piece, text)
		}
	}
}

func TestKernelFlags(t *testing.T) {
	for _, c := range []struct{ flags, nvcc, clang string }{
		{
			"",
			"T/cuda/bin/nvcc -ccbin /bin/cc & code=sm_75 & code=compute_75 & -x cu k.cu -o k.o",
			"--cuda-path=T/cuda & --cuda-include-ptx=sm_75 & -x cuda k.cu -o k.o",
		},
		{
			"-O0 -O2 -Os -mavx -Wall -fPIC",
			"-Xcompiler -O0,-O2,-Os,-mavx,-Wall,-fPIC,",
			"-O0 -O2 -Os -mavx -Wall -fPIC -Xarch_device -O3",
		},
		{"-std=c++11 -std=gnu++2a", " -std=c++20 & -std=gnu++2a & !c++11", "-std=gnu++2a"},
		{
			"-include a.h -I inc -isystem sys",
			" -include a.h & -I,inc,-isystem,sys,-isystem,T/cuda/include",
			"-include a.h -I inc -isystem sys",
		},
		{
			`-DA=1 '-DB=x, "y" $z' -UA -UC -DC`,
			`#define|B|x,|y|$z & -UA,-UC,-imacros & -DC  & !-DA`,
			`-DA=1 -DB=x, "y" $z -UA -UC -DC`,
		},
		{
			"-Wa,--noexecstack -fsanitize=address,undefined",
			"@{-Wa,--noexecstack|-fsanitize=address,undefined}",
			"-Xarch_host -fsanitize=address,undefined",
		},
		{"--coverage -g", "--coverage,-g & !-G", "-Xarch_host --coverage -g & -Xarch_device -g0"},
		{"-G", " -G ", "-Xarch_device -O0 -Xarch_device -g -D__CUDACC_DEBUG__"},
		{"-lineinfo", " -lineinfo ", "-Xarch_device -gline-directives-only"},
		{
			"-nvcc_options=relaxed-constexpr -nvcc_options ftz=true",
			"--expt-relaxed-constexpr --ftz=true",
			"-fcuda-flush-denormals-to-zero & !relaxed",
		},
		{"-nvcc_options=restrict", " --restrict ", "error: -nvcc_options=restrict was refused"},
		{"-nvcc_options=of-tomorrow=1", "--of-tomorrow=1", "error: -nvcc_options=of-tomorrow=1 was refused"},
		{
			"-Xptxas -v,-O1 -maxrregcount 32",
			"--ptxas-options=-v,-O1 --maxrregcount=32",
			"-Xcuda-ptxas -v -Xcuda-ptxas -O1 -Xcuda-ptxas --maxrregcount=32",
		},
		{"-Xcuda-fatbinary=--compress-all", "--fatbin-options=--compress-all", "-Xcuda-fatbinary --compress-all"},
		{"-Xcompiler=-fopenmp,-DX", " -DX  & -fopenmp", " -fopenmp -DX "},
		{"-fcuda-short-ptr", "error: -fcuda-short-ptr was refused", " -fcuda-short-ptr "},
		{"-fshort-enums", "error: -fshort-enums was refused", " -fshort-enums "},
		{"--short-enums", "error: --short-enums was refused", " -fshort-enums "},
		{"-fshort-enums --no-short-enums", "-fshort-enums,-fno-short-enums", "-fshort-enums -fno-short-enums"},
		{"-Xclang -fshort-enums", "error: -fshort-enums was refused", " -Xclang -fshort-enums "},
		{"-fexec-charset=UTF-8", "-fexec-charset=UTF-8", "-fexec-charset=UTF-8"},
		{"--optimize --debug=3 --def A", " -DA  & -O,-g3,", " -O -g3 -D A "},
		{"-Wp,-DA=1,-P -UA -DA=2", " -DA=1  & @{-Wp,-P} & !A=2", "-Wp,-DA=1,-P -UA -DA=2"},
		{"-std=c++17 -Wp,-std=c++20", " -std=c++17  & !c++20", "-Wp,-std=c++20"},
		{"-flto -fwhole-program -ffat-lto-objects", "!lto & !whole", "-Xarch_host -flto"},
		{"-flto -fsanitize=null,cfi", "error: needs link-time optimisation & Fix", "-flto & !-Xarch_host -flto"},
		{"-flto -fsanitize=cfi-icall -fno-sanitize=cfi", "!-flto", "-Xarch_host -flto"},
		{"-flto -fwhole-program-vtables -dc", "error: needs link-time optimisation", "error: a device link"},
		{"", "!constexpr & !lambda & !FORCE_INLINES", "!constexpr"},
		{"-x cuda", "--expt-relaxed-constexpr --expt-extended-lambda & -D_FORCE_INLINES & !stub", "!FORCE_INLINES"},
		{
			"-x cuda --cudacc-feature-off=nvcc_relaxed_constexpr -nvcc_options=expt-relaxed-constexpr",
			"!constexpr & lambda",
			"!constexpr",
		},
		{"-x cuda --cudacc-feature-off=nvcc_relaxed_constexpr --expt-relaxed-constexpr", "constexpr", "!constexpr"},
		{"'-Xptxas=$(id)'", "error: would hand its value to a shell", "-Xcuda-ptxas $(id)"},
		{"-rdc=true", " -rdc=true ", " -fcuda-rdc "},
		{"-dc -dw", "!rdc", "!rdc"},
		{
			"-O 2 -std c++20 --define-macro A,B -I=inc",
			"-DA -DB & -std=c++20 & -O2,-I,inc",
			"-O2 -std=c++20 -DA -DB -I inc",
		},
		{"--sysroot=root -I=/usr/include", "-I=/usr/include", "-I=/usr/include"},
		{"-Xcompiler -isystem -Xcompiler dir", "-isystem,dir", "-isystem dir"},
		{"-Werror -Werror=return-type", "--Werror=all-warnings & --cuda ", "-Werror -Werror=return-type"},
		{"-Xcompiler=-Werror", "!all-warnings & --cuda ", " -Werror "},
		{"-arch=native", "error: must not depend on the machine", "error: must not depend on the machine"},
		{"-ccbin g++", "error: -ccbin was refused", "error: -ccbin was refused"},
		{"-gencode arch=compute_80,code=sm_86", "code=sm_86", "error: clang has no flag with that meaning"},
		{"-dlto", "code=lto_75 & -rdc=true", "error: only nvcc has device link-time optimisation"},
		{
			"--cuda-gpu-arch=sm_90 --cuda-include-ptx=sm_90 --cuda-gpu-arch=sm_80",
			"compute_80,code=sm_80 -gencode=arch=compute_90,code=sm_90 & " +
				"code=compute_90 & --threads=2 & !75",
			"arch=sm_80 --cuda-gpu-arch=sm_90 --cuda-include-ptx=sm_90",
		},
		{"--cuda-gpu-arch=sm_80 --cuda-gpu-arch=sm_86 --no-cuda-gpu-arch=sm_80", "sm_86 & !sm_80", "sm_86 & !sm_80"},
		{
			"--cudacc-archs=sm_89 --cudacc-build-archs=sm_86 --cuda-gpu-arch=sm_80",
			"sm_89 & !sm_86 & !sm_80",
			"sm_89 & !sm_86 & !sm_80",
		},
		{
			"-gencode arch=compute_86,code=sm_86",
			"--generate-code=arch=compute_86,code=sm_86 & !75",
			"--cuda-gpu-arch=sm_86 & !75 & !ptx=sm_86",
		},
		{"--cudacc-archs=native", "error: must not depend on the machine", "error: must not depend on the machine"},
		{
			"--cudacc-archs=sm_30",
			"error: The last CUDA that has sm_30 is 10.2",
			"error: The last CUDA that has sm_30 is 10.2",
		},
		{"--cudacc-emit=ptx --cudacc-archs=8.0,9.0", "--ptx & code=compute_80 & !90", "--cuda-device-only -S & !sm_90"},
		{
			"--cudacc-emit=cubin --cudacc-archs=8.0,9.0",
			"error: a cubin holds one architecture",
			"error: a cubin holds one architecture",
		},
	} {
		line := c.flags + " -c k.cu -o k.o"
		expect(t, line, translateLine(toolsFor(compilers.Nvcc), line), c.nvcc)
		expect(t, line, translateLine(toolsFor(compilers.Clang), line), c.clang)
	}
}

func TestAnOptionThatOnlyTheToolkitKnowsGoesToNvcc(t *testing.T) {
	const line = "-otw 3 -c k.cu -o k.o"
	for device, want := range map[string]string{
		compilers.Nvcc:  " --of-tomorrow=3 & -x cu k.cu -o k.o",
		compilers.Clang: "error: -otw 3 was refused",
	} {
		tools := toolsFor(device)
		tools.Toolkit.NvccSyntax = nvcchelp.Parse("\n--of-tomorrow <number>   (-otw)\n")
		expect(t, line, translateLine(tools, line), want)
	}
}

func TestClangWithoutTheOldDriverMakesNvccsRelocatableCode(t *testing.T) {
	const line = "-dc -c k.cu -o k.o"
	tools := toolsFor(compilers.Clang)
	expect(t, line, translateLine(tools, line), "--no-offload-new-driver & !nvcc-abi")
	tools.Clang.Version = version.V{24}
	expect(t, line, translateLine(tools, line), "--cuda-emit-nvcc-abi & !new-driver")
}

func TestTheValueOfAFlagForSyclIsNotCudas(t *testing.T) {
	const flags = "-Xsycl-target-backend --cuda-gpu-arch=sm_80 -Xarch_host -g --offload-arch=sm_80"
	tools := toolsFor(compilers.Clang)
	tools.HostCompiler.Kind = compilers.KindClang
	expect(t, flags, translateLine(tools, flags+" -c a.cc"), flags)
}

func TestOnlyNvccIsHeldToTheToolkitsRefusalOfLibcxx(t *testing.T) {
	const macro = compilers.AllowLibcxx
	for device, want := range map[string]string{compilers.Nvcc: "!" + macro, compilers.Clang: " -D" + macro} {
		tools := toolsFor(device)
		tools.Toolkit.HostLimits.RefusesLibcxx = true
		expect(t, device, translateLine(tools, "-stdlib=libc++ -c k.cu -o k.o"), want)
	}
}

func TestWhichCompilerGetsACommand(t *testing.T) {
	for _, c := range []struct{ line, want string }{
		{"-c a.cc -o a.o -include x.cu", "unchanged"},
		{"a.o -o a -lm", "unchanged"},
		{"--version", "unchanged"},
		{"-arch x86_64 -c a.cc", "unchanged"},
		{"-c a.cu.cc -o a.o", "nvcc"},
		{"-x cuda -c a.cc -o a.o", "nvcc"},
		{"-x cuda -G -nvcc_options=ftz=true -t 2 --std c11 -O2 -c a.c", "/bin/cc -x c -std=c11 -O2 -c a.c "},
		{"-t a.o -lto -e start -o a", "unchanged"},
		{"-of-tomorrow value -c a.cu -o a.o", "error: -of-tomorrow was refused"},
		{"-fnew value -c a.cu -o a.o", "-fnew,value & -x cu a.cu"},
		{"--dlink-time-opt a.o -o a", "/bin/cc a.o -o a "},
		{"a.cu b.cu -o a", "error: one at a time"},
		{"-c 'a $b.cu' -o 'a $b.o'", "-x cu {#include|a $b.cu} -o cudacc- & !$b.o"},
		{
			"a.o x/libcudart_static.a -l:libcudart.so.12 -o a",
			"libcudart_static.a -o a -Wl,--push-state,--as-needed -l:libcudart.so.12 -Wl,--pop-state",
		},
		{"a.o -Ls/cuda_libraries -l:libcudnn.so.9 -lcudnn -lcurl -o a", "-l:libcudnn.so.9 -l:libcudnn.so.9 -lcurl"},
		{"-static a.o -l:libcudart.so.12 x/libcudart_static.a -o a", "libcudart_static.a & !libcudart.so"},
		{"-static a.o -l:libcudart.so.12 -o a", "error: this program has the shared CUDA runtime"},
	} {
		expect(t, c.line, translateLine(toolsFor(compilers.Nvcc), c.line), c.want)
	}
}

func TestResponseFilesAreReadAndWritten(t *testing.T) {
	root := fixture.Build(t, `
outer: text -c k.cu @$ROOT/inner
inner: text "-DA=b c"
loop: text @$ROOT/loop`).Root
	for _, flags := range []string{"-Xcompiler @FILE", "--compiler-options=-O2,@FILE", "-Wp,@FILE"} {
		line := strings.Replace(flags, "FILE", root+"/inner", 1) + " -c k.cu -o k.o"
		expect(t, line, translateLine(toolsFor(compilers.Nvcc), line), "#define|A|b|c| & !inner")
	}
	expect(t, "outer", translateLine(toolsFor(compilers.Clang), "@"+root+"/outer"), " -DA=b c ")
	expect(t, "loop", translateLine(toolsFor(compilers.Clang), "@"+root+"/loop"), "error: in a loop")
	for _, device := range []string{compilers.Nvcc, compilers.Clang} {
		line := strings.Repeat("-Isome/long/directory ", 10_000) + "-c k.cu -o k.o"
		jobs, err := jobsOf(toolsFor(device), argv.GccWords(line))
		if err != nil || argv.TotalLength(jobs[0].Args) > 1000 {
			t.Errorf("%s: a long command stays long (%v)", device, err)
		}
	}
}

func FuzzCommandLine(f *testing.F) {
	f.Add(`-x cuda -DA="b c" -nvcc_options=ftz=true --cuda-gpu-arch=sm_80 -MD -MF k.d -c k.cc -o k.o`)
	f.Fuzz(func(t *testing.T, line string) {
		args := argv.GccWords(strings.ReplaceAll(line, "@", ""))
		if !slices.Equal(argv.Flatten(argv.Split(args...)), args) {
			t.Errorf("splitting %q loses something", args)
		}
		words := argv.WindowsWords(line)
		if !slices.Equal(argv.Flatten(argv.SplitCl(words...)), words) {
			t.Errorf("splitting %q as cl.exe would loses something", words)
		}
		for _, device := range []string{compilers.Nvcc, compilers.Clang} {
			_, _ = jobsOf(toolsFor(device), append(args, "-c"))
		}
	})
}
