package adapter

import (
	"strings"
	"testing"

	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/fixture"
)

func syclCommands(t *testing.T, device, line string) string {
	tools := toolsFor(device)
	tools.HostCompiler.Kind = "gcc"
	tools.Sycl = &config.Sycl{
		Compiler:   "/sycl/cc",
		CCompiler:  "/bin/c",
		IncludeDir: "/sycl/include",
		Targets:    []string{"spir64"},
	}
	jobs, err := jobsOf(tools, argv.GccWords(line))
	if err != nil {
		t.Fatal(err)
	}
	var commands []string
	for _, job := range jobs {
		commands = append(commands, job.Program+" "+strings.Join(job.Args, " "))
	}
	return strings.Join(commands, "; ")
}

func TestComputeCppMakesTwoPasses(t *testing.T) {
	const line = "-x sycl -O2 -mavx -fsanitize=address -fsanitize-coverage=3 -MD -MF k.d -c k.cc -o k.o"
	got := syclCommands(t, config.ComputeCpp, line)
	const defines = "-DEIGEN_USE_SYCL=1 -DTENSORFLOW_USE_SYCL -DEIGEN_HAS_C99_MATH"
	want := "/sycl/cc -sycl -emit-llvm -sycl-compress-name -no-serial-memop -isystem /sycl/include " +
		"-sycl-target spir64 -std=c++11 -O2 " + defines + " -c k.cc -o k.o.cudacc.tmp/kernels.sycl; " +
		"/bin/cc -O2 -mavx -fsanitize=address " + defines + " -include k.cc -x c++ " +
		"-fno-canonical-system-headers -MD -MF k.o.cudacc.tmp/host.d -c k.o.cudacc.tmp/kernels.sycl -o k.o"
	fixture.Equal(t, "the commands", got, want)
}

func TestWhichCompilerGetsASyclCommand(t *testing.T) {
	for _, c := range []struct{ line, want string }{
		{
			"-sycl_compile -fsanitize=address -fno-canonical-system-headers -c k.cc -o k.o",
			"/sycl/cc -fsycl & -fsycl-targets=spir64 -Xarch_host -fsanitize=address -c k.cc",
		},
		{"-c plain.cc -o k.o", "/bin/cc -c plain.cc"},
		{"-x sycl -c plain.c", "/bin/c -c plain.c"},
		{"k.o /x/libsycl.so -o k", "/sycl/cc -fsycl"},
		{"plain.o -o k", "/bin/cc plain.o -o k"},
	} {
		expect(t, c.line, outcome{command: syclCommands(t, config.DPCpp, c.line)}, c.want)
	}
}
