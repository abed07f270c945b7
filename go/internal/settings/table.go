package settings

import (
	"fmt"
	"maps"
	"slices"
)

// Variables lists every setting of cuda_configure.
var Variables []*Variable

func define(v Variable) *Variable {
	Variables = append(Variables, &v)
	return &v
}

// versionOf defines the setting that requires a version of something.
func versionOf(name, attribute, title string) *Variable {
	return define(Variable{Name: name, Attribute: attribute, Kind: Version,
		Doc: "The " + title + " version that must be found.", Default: "any version"})
}

// The settings of cuda_configure. libraries.go adds the usual ones of each library in the catalog.
var (
	NeedCuda = define(Variable{Name: "TF_NEED_CUDA", Attribute: "enabled", Kind: Switch,
		Doc: "Turns CUDA on in the repository rule. The `cudaconf` command does not need it.", Default: "off"})
	KeepCcToolchain = define(Variable{Name: "CUDA_KEEP_CC_TOOLCHAIN", Attribute: "keep_cc_toolchain", Kind: Switch,
		Doc:     "[Keeps your C++ toolchain](toolchains.md) in place of ours. CUDA builds then need no flag.",
		Default: "off, but on with `hermetic_repositories` unless `USE_HERMETIC_CC_TOOLCHAIN` is 0"})
	HermeticRepositories = define(Variable{Attribute: "hermetic_repositories", Kind: Switch,
		Doc:     "Declares the repositories, such as `@cuda_cudart`, and the flags that [XLA and JAX](xla.md) use.",
		Default: "off"})
	NcclStub = define(Variable{Name: "TF_NCCL_USE_STUB", Attribute: "use_nccl_stub", Kind: Switch,
		Doc: "Makes `@local_config_nccl//:nccl` link [your stub](xla.md#stubs) in place of NCCL.", Default: "off"})
	NcclStubTarget = define(Variable{Attribute: "nccl_stub", Kind: Text,
		Doc: "The stub library that `use_nccl_stub` links.", Format: "a label", Default: "only NCCL's headers"})
	ToolkitPath = define(Variable{Name: "CUDA_TOOLKIT_PATH", Aliases: []string{LocalToolkitPath},
		Attribute: "toolkit_path", Kind: Paths,
		Doc:     "The toolkit's prefix, or several that make up one toolkit. No other toolkit is considered.",
		Default: "the toolkit is [searched for](detection.md#search-order)"})
	CudaPaths = define(Variable{Name: "TF_CUDA_PATHS", Attribute: "search_paths", Kind: Paths,
		Doc: "Prefixes to search for every component. `*` is a wildcard.", Default: "the standard places"})
	CudaVersion = versionOf("TF_CUDA_VERSION", "cuda_version", "CUDA")

	ComputeCapabilities = define(Variable{Name: "TF_CUDA_COMPUTE_CAPABILITIES",
		Aliases:   []string{"HERMETIC_CUDA_COMPUTE_CAPABILITIES"},
		Attribute: "compute_capabilities", Kind: Capabilities,
		Doc: "The GPU architectures to compile for.", Default: "nvcc's default architecture, with its PTX"})

	HostCompiler = define(Variable{Name: "GCC_HOST_COMPILER_PATH", Attribute: "host_compiler", Kind: Program,
		Doc:     "The compiler of our C++ toolchain, which is also nvcc's host compiler.",
		Default: "`CC` or `gcc`, or another installed compiler if the toolkit rejects that one"})
	BinutilsPath = define(Variable{Name: "GCC_HOST_COMPILER_PREFIX", Attribute: "binutils_path", Kind: Path,
		Doc: "The directory of `ar`, `ld` and the other binutils.", Default: "where the compiler finds them"})
	Sysroot = define(Variable{Name: "TF_SYSROOT", Attribute: "sysroot", Kind: Path,
		Doc: "The sysroot of the host compiler.", Default: "the compiler's own"})
	AllowUnsupported = define(Variable{Name: "CUDA_ALLOW_UNSUPPORTED_COMPILER",
		Attribute: "allow_unsupported_compiler", Kind: Switch,
		Doc: "Uses the host compiler even if the toolkit does not accept its version.", Default: "off"})
	ClangCompiler = define(Variable{Name: "CLANG_CUDA_COMPILER_PATH", Attribute: "clang", Kind: Program,
		Fallback: "CUDA_CLANG_PATH",
		Doc:      "The clang that compiles device code under `--config=cuda_clang`.",
		Default:  "the clang of a kept C++ toolchain, else `clang` or the newest `clang-N` that suits the toolkit"})
	CudaClang = define(Variable{Name: "TF_CUDA_CLANG", Attribute: "prefer_clang", Kind: Switch,
		Doc: "Makes clang the device compiler where no build flag picks one.", Default: "off"})
	NvccClang = define(Variable{Name: "TF_NVCC_CLANG", Aliases: []string{"CUDA_NVCC"},
		Attribute: "nvcc_with_clang", Kind: Switch,
		Doc: "Makes clang the host compiler of nvcc.", Default: "off"})
	VisualC = define(Variable{Name: "BAZEL_VC", Attribute: "visual_c", Kind: Path,
		Doc: "On Windows, the `VC` directory of Visual Studio.", Default: "what vswhere finds"})
	VisualStudio = define(Variable{Name: "BAZEL_VS", Attribute: "visual_studio", Kind: Path,
		Doc: "On Windows, the directory of Visual Studio, which holds `VC`.", Default: "what vswhere finds"})
	VisualCVersion    = versionOf("BAZEL_VC_FULL_VERSION", "visual_c_version", "MSVC toolset")
	WindowsSDKVersion = versionOf("BAZEL_WINSDK_FULL_VERSION", "windows_sdk_version", "Windows SDK")

	ConfigRepo = define(Variable{Name: "TF_CUDA_CONFIG_REPO", Attribute: "config_repo", Kind: Text,
		Doc:    "Uses the output of `cudaconf save` in place of detecting a toolkit.",
		Format: "the label of the repository or package that holds the file", Default: "the toolkit is detected"})
	PinnedCuda = define(Variable{Name: "HERMETIC_CUDA_VERSION", Attribute: "hermetic_cuda_version", Kind: Version,
		Doc:     "[Pins](teams.md) the toolkit: this release is downloaded, and no installed one is used.",
		Default: "the release in `lock_file`, else an installed toolkit"})
	PinnedArchives = define(Variable{Name: "CUDA_REDIST_ARCHIVES", Attribute: "hermetic_archives", Kind: Entries,
		Doc:    "[Archives or wheels](teams.md#an-archive-or-a-wheel) of a pinned toolkit's add-ons.",
		Format: "a list of entries, each with a library, its version, a URL and a sha256", Default: "none"})
	Mirrors = define(Variable{Name: "CUDA_REDIST_MIRRORS", Attribute: "mirrors", Kind: URLs,
		Doc: "Mirrors that hold `cuda/redist`, `cudnn/redist` and so on, tried in order.", Default: "NVIDIA's server"})
	DeclareToolkit = define(Variable{Name: "CUDA_DECLARE_TOOLKIT", Attribute: "declare_toolkit", Kind: Switch,
		Doc:     "Makes actions declare the toolkit's files, for remote execution.",
		Default: "on for a pinned toolkit and before Bazel 7.1, else off"})

	CrossTarget = define(Variable{Name: "CUDA_CROSS_TARGET", Attribute: "cross_target", Kind: Text,
		Doc:    "Adds a toolchain that cross-compiles for Arm.",
		Format: "`sbsa` (servers) or `jetson`", Default: "`sbsa` if `cross_compiler` is set, else no such toolchain"})
	CrossCompiler = define(Variable{Name: "CUDA_CROSS_COMPILER_PATH", Attribute: "cross_compiler", Kind: Program,
		Doc: "The host compiler of cross builds.", Default: "`" + DefaultCrossCompiler + "`"})
	CrossSysroot = define(Variable{Name: "CUDA_CROSS_SYSROOT", Attribute: "cross_sysroot", Kind: Path,
		Doc: "The sysroot of cross builds, also searched for CUDA's libraries.", Default: "the cross compiler's own"})
	CrossPaths = define(Variable{Name: "CUDA_CROSS_PATHS", Attribute: "cross_paths", Kind: Paths,
		Doc: "Prefixes with CUDA's libraries for Arm, besides the toolkit and the sysroot.", Default: "none"})

	CudaHome = define(Variable{Name: "CUDA_HOME", Attribute: "cuda_home", Kind: Paths,
		Doc: "The first hint of where the toolkit is. A hint that holds no toolkit is skipped.", Default: "none"})
	CudaPath = define(Variable{Name: "CUDA_PATH", Attribute: "cuda_path", Kind: Paths,
		Doc: "The second hint of where the toolkit is.", Default: "none"})
	CondaPrefix = define(Variable{Name: "CONDA_PREFIX", Attribute: "conda_prefix", Kind: Paths,
		Doc: "The third hint of where the toolkit is. conda sets this variable.", Default: "none"})
)

// The settings that the catalog names and that do not follow the patterns of DefineForLibrary.
var (
	_ = define(Variable{Name: "NCCL_HDR_PATH", Attribute: "nccl_header_path", Kind: Paths,
		Doc: "The directory of `nccl.h`, if it is apart from the library.", Default: "NCCL's include directory"})
	_ = define(Variable{Name: "CUDA_COMPAT_INSTALL_PATH", Attribute: "compat_path", Kind: Paths,
		Doc:     "The directory of the [forward-compatibility driver](libraries.md#the-forward-compatibility-driver).",
		Default: "the toolkit's `compat` directory"})
	_ = define(Variable{Name: "HERMETIC_CUDA_UMD_VERSION", Attribute: "hermetic_driver_version", Kind: Version,
		Doc:    "The forward-compatibility driver to download with a pinned toolkit.",
		Format: "a release of CUDA such as 13.0.0, or of the driver such as 620.70.06", Default: "the pinned CUDA's"})
)

// DefaultCrossCompiler is used if CrossCompiler is not set.
const DefaultCrossCompiler = "aarch64-linux-gnu-gcc"

// ToolkitHints are further variables that environment modules, Nix and CMake users point at a toolkit.
var ToolkitHints = []string{"CUDA_ROOT", "CUDAToolkit_ROOT", "EBROOTCUDA", "NVHPC_ROOT", "CUDACXX"}

// AddOnHints are variables that other tools point at libraries such as cuDNN.
// DefineForLibrary adds NAME_ROOT for each add-on that is not listed.
var AddOnHints = []string{
	"CUDNN_ROOT", "CUDNN_HOME", "CUDNN_PATH", "EBROOTCUDNN", "NCCL_ROOT", "NCCL_HOME", "EBROOTNCCL", "TENSORRT_ROOT",
	"NVSHMEM_HOME", "LD_LIBRARY_PATH",
}

// systemVariables are the general environment variables that detection reads.
var systemVariables = []string{
	"PATH", "HOME", "NETRC", "CC", "ProgramFiles", "ProgramFiles(x86)", "SystemRoot", "TMP", "WindowsSdkDir",
}

// Declared returns every variable that is read, so that a change to one refetches the repository.
func Declared() []string {
	names := append(namesOf(Variables), hermeticCcToolchain)
	names = slices.AppendSeq(names, maps.Keys(ignored))
	names = slices.Concat(names, ToolkitHints, AddOnHints, systemVariables, OfBazelToolchain, VersionedHints())
	return sortedSet(names)
}

// VersionedHints returns the variables that Windows installers set, one for each release.
func VersionedHints() []string {
	var names []string
	for major := 8; major <= 14; major++ {
		for minor := range 10 {
			names = append(names, fmt.Sprintf("CUDA_PATH_V%d_%d", major, minor))
		}
	}
	return names
}

func namesOf(variables []*Variable) (names []string) {
	for _, v := range variables {
		names = append(names, v.Names()...)
		if v.Fallback != "" {
			names = append(names, v.Fallback)
		}
	}
	return names
}
