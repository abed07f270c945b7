package bazelrc

// The names of the configs that enable a back end.
const (
	Cuda = "cuda"
	Sycl = "sycl"
)

// Text for messages that say how to choose a device compiler. It names the flag too, because a user who keeps their own
// C++ toolchain may have no configs.
const (
	WithNvcc  = "nvcc (--config=cuda, or the flag //:cuda_compiler=nvcc)"
	WithClang = "clang (--config=cuda_clang, or the flag //:cuda_compiler=clang)"
)

// The lines that do not depend on the repository's name.
var (
	// FetchCuda makes the repository rule look for a toolkit.
	FetchCuda = Line(Cuda, RepoEnv("TF_NEED_CUDA", "1"))
	// UseNvcc and UseClang choose the device compiler.
	UseNvcc = Line(Cuda,
		"--define=using_cuda=true", "--define=using_cuda_nvcc=true", "--define=using_cuda_clang=false")
	UseClang = Line("cuda_clang", "--config=cuda", "--define=using_cuda_nvcc=false", "--define=using_cuda_clang=true")

	// FetchSycl makes the repository rule look for a SYCL compiler.
	FetchSycl = Line(Sycl, RepoEnv("TF_NEED_SYCL", "1"))
)

// CudaConfig returns the lines of --config=cuda, which selects the C++ toolchain of the named repository.
func CudaConfig(repository string) []string {
	return []string{FetchCuda, Line(Cuda, selectToolchain(repository)...), UseNvcc}
}

// CudaConfigWithKeptToolchain returns the lines of --config=cuda for users who keep their own C++ toolchain.
func CudaConfigWithKeptToolchain() []string { return []string{FetchCuda, UseNvcc} }

// DebuggingConfigs returns the lines that run tests and programs under the tools of the named repository.
func DebuggingConfigs(repository string) []string {
	under := "--run_under=@" + repository + "//run:"
	var lines []string
	for _, check := range []string{"memcheck", "racecheck", "initcheck", "synccheck"} {
		// Sanitizers run side by side only if each sandbox has a network of its own.
		lines = append(lines, Line("cuda_"+check, "--features=cuda_line_info --nosandbox_default_allow_network"))
		lines = append(lines, Line("cuda_"+check, under+check))
	}
	return append(lines,
		Line("cuda_gdb", "--compilation_mode=dbg", "--features=cuda_device_debug", under+"cuda-gdb"),
		Line("cuda_ncu", "--features=cuda_line_info", under+"ncu"))
}

// Inspect applies the aspect that adds output groups for device code, such as ptx and sass.
var Inspect = Line("cuda_inspect", "--aspects=@cuda_configure//cuda:defs.bzl%cuda_inspect", "--show_result=99")

// SyclConfig returns the lines of --config=sycl, which selects the C++ toolchain of the named repository.
func SyclConfig(repository string) []string {
	return []string{FetchSycl + " --define=using_sycl=true", Line(Sycl, selectToolchain(repository)...)}
}
