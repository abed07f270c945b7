package probe

import (
	"testing"

	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/capability"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/fixture"
)

// toolsWith joins a compiler to a toolkit that accepts gcc 6 to 14, clang up to 19 and no libc++.
func toolsWith(cuda, program string, info compilers.Info) *config.Toolchain {
	tools := &config.Toolchain{}
	tools.HostCompiler = config.Compiler{Path: program, Kind: info.Kind, Version: info.Version, Triple: info.Triple}
	tools.Toolkit.Support.CUDA = version.OrUnknown(cuda)
	tools.Toolkit.HostLimits = compilers.HostLimits{
		Compilers: map[compilers.Kind]compilers.Range{
			compilers.KindGCC:   {Oldest: 6, Newest: 14},
			compilers.KindClang: {Newest: 19},
			compilers.KindMSVC:  {Oldest: 1910, Newest: 1949},
		},
		RefusesLibcxx: true,
	}
	return tools
}

// expectVerdict expects an error that contains want, or no error if want is empty.
func expectVerdict(t *testing.T, what string, err error, want string) {
	t.Helper()
	if want != "" {
		fixture.Fails(t, what, err, want, "Fix: ")
	} else if err != nil {
		t.Errorf("%s is refused: %v", what, err)
	}
}

func TestNvccsLimitsApplyToTheToolchainsCompiler(t *testing.T) {
	for _, c := range []struct{ compiler, want string }{
		{"gcc 6.1", ""},
		{"gcc 14.3", ""},
		{"gcc 15.1", "nvcc of CUDA 12.9 accepts gcc up to 14, but the compiler of the C++ toolchain is gcc 15.1.0"},
		{"gcc 5.4", "accepts gcc from 6"},
		{"clang 19.1", ""},
		{"clang 20.1", "accepts clang up to 19"},
	} {
		program := fixture.Build(t, "bin/cc: "+c.compiler).Root + "/bin/cc"
		info := describe(t, program)
		tools := toolsWith("12.9", program, info)
		expectVerdict(t, c.compiler, JudgeForNvcc(tools, info), c.want)
		tools.Toolkit.AllowUnsupported = true
		expectVerdict(t, c.compiler+", allowed", JudgeForNvcc(tools, info), "")
	}
	for release, want := range map[string]string{"19.49": "", "19.50": "accepts _MSC_VER up to 1949"} {
		info := compilers.Info{Kind: compilers.KindMSVC, Version: version.OrUnknown(release)}
		expectVerdict(t, "cl "+release, JudgeForNvcc(toolsWith("12.9", "cl.exe", info), info), want)
	}
}

func TestLibcxxIsRefusedOnlyWhereTheToolkitRefusesIt(t *testing.T) {
	const libcxx, x86, arm = "-D_LIBCPP_VERSION=190000", "x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu"
	for name, c := range map[string]struct {
		flags   []string
		triple  string
		refuses bool
		want    string
	}{
		"libc++":                {[]string{libcxx}, x86, true, "refuses libc++ on x86"},
		"libstdc++":             {nil, x86, true, ""},
		"on Arm":                {[]string{libcxx}, arm, true, ""},
		"with NVIDIA's macro":   {[]string{libcxx, "-D" + compilers.AllowLibcxx}, x86, true, ""},
		"with a lenient header": {[]string{libcxx}, x86, false, ""},
	} {
		info := describe(t, fixture.Gxx(t), c.flags...)
		info.Triple = c.triple
		tools := toolsWith("12.9", "cc", info)
		tools.Toolkit.HostLimits = compilers.HostLimits{RefusesLibcxx: c.refuses}
		expectVerdict(t, name, JudgeForNvcc(tools, info), c.want)
	}
}

// chooseClang starts from a C++ toolchain's compiler, as a fixture describes it, and the clang that cudaconf found.
func chooseClang(t *testing.T, cuda, compiler string, found config.Clang) (*config.Toolchain, error) {
	program := fixture.Build(t, "bin/cc: "+compiler).Root + "/bin/cc"
	info := describe(t, program)
	tools := toolsWith(cuda, program, info)
	tools.Clang = found
	return tools, ChooseClang(tools, info)
}

func TestTheToolchainsClangCompilesDeviceCode(t *testing.T) {
	machines := config.Clang{Compiler: config.Compiler{Path: "/machine/clang"}, Problem: "No clang is installed."}
	tools, err := chooseClang(t, "12.4", "clang 19.1 sm_35 sm_80 sm_90 ptx80 ptx84 ptx85", machines)
	if err != nil {
		t.Fatal(err)
	}
	fixture.Equal(t, "the clang", tools.Clang, config.Clang{
		Compiler: tools.HostCompiler,
		Flags:    []string{"--cuda-feature=+ptx84"},
		Support: capability.Support{
			CUDA: version.V{12, 4}, Clang: version.V{19}, Archs: []capability.Arch{{Number: 80}, {Number: 90}},
		},
	})
}

func TestASeparateClangServesGccOrWhenNamed(t *testing.T) {
	found := config.Clang{Compiler: config.Compiler{Path: "/machine/clang"}}
	named := config.Clang{Compiler: config.Compiler{Path: "/named/clang"}, Named: true}
	for compiler, want := range map[string]config.Clang{"gcc 12.2": found, "clang 19.1 sm_80": named} {
		tools, err := chooseClang(t, "12.4", compiler, want)
		want.DiffersFromHost = true
		expectVerdict(t, compiler, err, "")
		fixture.Equal(t, "the clang beside "+compiler, tools.Clang, want)
	}
	_, err := chooseClang(t, "12.4", "gcc 12.2", config.Clang{Problem: "No clang is installed."})
	fixture.Fails(t, "gcc without any clang", err, "No clang is installed.")
}

func TestAToolchainsClangThatDoesNotFitIsExplained(t *testing.T) {
	for _, c := range []struct{ cuda, compiler, want string }{
		{"12.4", "clang 19.1", "without the NVPTX back end"},
		{"12.4", "clang 15.0 sm_80", "clang 16 and later"},
		{"13.0", "clang 19.1 sm_80", "clang 22 and later"},
		{"13.0", "clang 22.1 sm_80", ""},
	} {
		_, err := chooseClang(t, c.cuda, c.compiler, config.Clang{})
		expectVerdict(t, c.compiler+" with CUDA "+c.cuda, err, c.want)
	}
}
