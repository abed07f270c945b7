package settings

import (
	"fmt"
	"maps"
	"slices"
)

// Kind says how a variable's text is read.
type Kind int

// The kinds of value.
const (
	Text Kind = iota
	Switch
	Version
	Path
	Paths
	Program
	Capabilities
	URLs
	// Entries are separated by commas, semicolons or lines, and each has several words.
	Entries
)

// Variable is one setting. The repository rule's attributes and the reference page come from these rows.
type Variable struct {
	// Name is empty for a setting that is needed before any variable can be read.
	Name string
	// Aliases are other names for it. The first name that is set wins, and aliases come first.
	Aliases []string
	// Fallback is another tool's name for it, which counts only if no name and no attribute of ours is set.
	Fallback string
	// OnByAnyName is for a switch whose names are equals: it is on if one of them is.
	OnByAnyName bool
	Attribute   string
	Kind        Kind
	Doc         string
}

// Names returns the aliases and the name, in the order in which they are read.
func (v *Variable) Names() []string {
	if v.Name == "" {
		return nil
	}
	return append(slices.Clone(v.Aliases), v.Name)
}

// Variables lists every setting.
var Variables []*Variable

func define(v Variable) *Variable {
	Variables = append(Variables, &v)
	return &v
}

// versionOf defines the setting that demands a version of something.
func versionOf(name, attribute, title string) *Variable {
	return define(Variable{Name: name, Attribute: attribute, Kind: Version,
		Doc: "The " + title + " version that must be found."})
}

// The settings.
var (
	NeedCuda = define(Variable{Name: "TF_NEED_CUDA", Attribute: "enabled", Kind: Switch,
		Doc: "Switches CUDA on. Only the repository rule reads it."})
	KeepCcToolchain = define(Variable{Name: "CUDA_KEEP_CC_TOOLCHAIN", Attribute: "keep_cc_toolchain", Kind: Switch,
		Doc: "[Keeps your C++ toolchain](toolchains.md): we offer none, " +
			"and CUDA needs no build flag once it is enabled."})
	HermeticRepositories = define(Variable{Attribute: "hermetic_repositories", Kind: Switch,
		Doc: "Declares `@cuda_cudart` and its siblings, and gives the flags and variables of " +
			"[today's XLA and JAX](xla.md) their meaning."})
	NcclStub = define(Variable{Name: "TF_NCCL_USE_STUB", Attribute: "use_nccl_stub", Kind: Switch,
		Doc: "Makes `@local_config_nccl//:nccl` link [your stub](xla.md#stubs) in place of NCCL."})
	NcclStubTarget = define(Variable{Attribute: "nccl_stub", Kind: Text, Doc: "The label of that stub."})
	ToolkitPath    = define(Variable{Name: "CUDA_TOOLKIT_PATH", Aliases: []string{LocalToolkitPath},
		Attribute: "toolkit_path", Kind: Paths,
		Doc: "The toolkit's prefix, or several that make up one toolkit. No other toolkit is considered."})
	CudaPaths = define(Variable{Name: "TF_CUDA_PATHS", Attribute: "search_paths", Kind: Paths,
		Doc: "Prefixes to search for every component, in place of the standard ones. `*` matches names."})
	CudaVersion = versionOf("TF_CUDA_VERSION", "cuda_version", "CUDA")

	ComputeCapabilities = define(Variable{Name: "TF_CUDA_COMPUTE_CAPABILITIES",
		Aliases:   []string{"HERMETIC_CUDA_COMPUTE_CAPABILITIES"},
		Attribute: "compute_capabilities", Kind: Capabilities,
		Doc: "The GPU architectures to compile for. The default is nvcc's own, with its PTX."})

	NcclHeaderPath = define(Variable{Name: "NCCL_HDR_PATH", Attribute: "nccl_header_path", Kind: Paths,
		Doc: "Where `nccl.h` is, if apart from the library."})
	CompatPath = define(Variable{Name: "CUDA_COMPAT_INSTALL_PATH", Attribute: "compat_path", Kind: Paths,
		Doc: "The directory of the [forward-compatibility driver](libraries.md#the-forward-compatibility-driver), " +
			"if it is not in the toolkit."})

	HostCompiler = define(Variable{Name: "GCC_HOST_COMPILER_PATH", Attribute: "host_compiler", Kind: Program,
		Doc: "The compiler of our C++ toolchain, and so nvcc's host compiler there. " +
			"The default is `CC` or `gcc`, or another installed one if that does not fit the toolkit."})
	BinutilsPath = define(Variable{Name: "GCC_HOST_COMPILER_PREFIX", Attribute: "binutils_path", Kind: Path,
		Doc: "The directory of `ar`, `ld` and the rest. The default is where the compiler finds them."})
	Sysroot = define(Variable{Name: "TF_SYSROOT", Attribute: "sysroot", Kind: Path,
		Doc: "The sysroot of the host compiler."})
	AllowUnsupported = define(Variable{Name: "CUDA_ALLOW_UNSUPPORTED_COMPILER",
		Attribute: "allow_unsupported_compiler", Kind: Switch,
		Doc: "Uses the host compiler even if the toolkit does not accept its version."})
	ClangCompiler = define(Variable{Name: "CLANG_CUDA_COMPILER_PATH", Attribute: "clang", Kind: Program,
		Fallback: "CUDA_CLANG_PATH",
		Doc: "The clang of `--config=cuda_clang`. " +
			"The default is that of a kept C++ toolchain, else `clang`, " +
			"or the newest `clang-N` that fits the toolkit."})
	CudaClang = define(Variable{Name: "TF_CUDA_CLANG", Attribute: "prefer_clang", Kind: Switch,
		Doc: "Makes clang the device compiler where no build flag picks one."})
	NvccClang = define(Variable{Name: "TF_NVCC_CLANG", Aliases: []string{"CUDA_NVCC"},
		Attribute: "nvcc_with_clang", Kind: Switch,
		Doc: "Makes clang the host compiler of nvcc."})
	VisualC = define(Variable{Name: "BAZEL_VC", Attribute: "visual_c", Kind: Path,
		Doc: "On Windows, the `VC` directory of Visual Studio. The default is what vswhere finds."})
	VisualStudio = define(Variable{Name: "BAZEL_VS", Attribute: "visual_studio", Kind: Path,
		Doc: "On Windows, the directory that holds `VC`."})
	VisualCVersion    = versionOf("BAZEL_VC_FULL_VERSION", "visual_c_version", "MSVC toolset")
	WindowsSDKVersion = versionOf("BAZEL_WINSDK_FULL_VERSION", "windows_sdk_version", "Windows SDK")
	ConfigRepo        = define(Variable{Name: "TF_CUDA_CONFIG_REPO", Attribute: "config_repo", Kind: Text,
		Doc: "The repository or package that holds the output of `cudaconf save`. Nothing is detected."})

	PinnedCuda = define(Variable{Name: "HERMETIC_CUDA_VERSION", Attribute: "hermetic_cuda_version", Kind: Version,
		Doc: "[Pins](teams.md) the toolkit: this release is downloaded, and no installed one is used."})
	PinnedDriver = define(Variable{Name: "HERMETIC_CUDA_UMD_VERSION", Attribute: "hermetic_driver_version",
		Kind: Version,
		Doc: "The forward-compatibility driver of a pinned toolkit: a release of CUDA such as 13.0.0, " +
			"or of the driver such as 620.70.06. The default is that of the pinned CUDA."})
	PinnedArchives = define(Variable{Name: "CUDA_REDIST_ARCHIVES", Attribute: "hermetic_archives", Kind: Entries,
		Doc: "[Archives or wheels](teams.md#an-archive-or-a-wheel) of a pinned toolkit's add-ons, by URL and sha256."})
	Mirrors = define(Variable{Name: "CUDA_REDIST_MIRRORS", Attribute: "mirrors", Kind: URLs,
		Doc: "URLs or directories that hold `cuda/redist`, `cudnn/redist` and so on, " +
			"tried in order and in place of NVIDIA's server."})
	DeclareToolkit = define(Variable{Name: "CUDA_DECLARE_TOOLKIT", Attribute: "declare_toolkit", Kind: Switch,
		Doc: "Makes actions declare the toolkit's files, for remote execution. " +
			"The default is on for a pinned toolkit, and on Linux before Bazel 7.1."})
	CrossTarget = define(Variable{Name: "CUDA_CROSS_TARGET", Attribute: "cross_target", Kind: Text,
		Doc: "Adds a toolchain for Arm: `sbsa` (servers) or `jetson`."})
	CrossCompiler = define(Variable{Name: "CUDA_CROSS_COMPILER_PATH", Attribute: "cross_compiler", Kind: Program,
		Doc: "Its host compiler. The default is `aarch64-linux-gnu-gcc`."})
	CrossSysroot = define(Variable{Name: "CUDA_CROSS_SYSROOT", Attribute: "cross_sysroot", Kind: Path,
		Doc: "Its sysroot, which is also searched for CUDA's libraries."})
	CrossPaths = define(Variable{Name: "CUDA_CROSS_PATHS", Attribute: "cross_paths", Kind: Paths,
		Doc: "Further prefixes with libraries for Arm."})

	CudaHome = define(Variable{Name: "CUDA_HOME", Attribute: "cuda_home", Kind: Paths,
		Doc: "A hint: tried first, and passed over if it holds no toolkit."})
	CudaPath    = define(Variable{Name: "CUDA_PATH", Attribute: "cuda_path", Kind: Paths, Doc: "A hint, tried second."})
	CondaPrefix = define(Variable{Name: "CONDA_PREFIX", Attribute: "conda_prefix", Kind: Paths,
		Doc: "A hint, tried third."})
)

// DefaultCrossCompiler serves where CrossCompiler is not set.
const DefaultCrossCompiler = "aarch64-linux-gnu-gcc"

// ToolkitHints are further variables that environment modules, Nix and CMake users point at a toolkit.
var ToolkitHints = []string{"CUDA_ROOT", "CUDAToolkit_ROOT", "EBROOTCUDA", "NVHPC_ROOT", "CUDACXX"}

// AddOnHints are the same for libraries that are installed apart from the toolkit.
var AddOnHints = []string{
	"CUDNN_ROOT", "CUDNN_HOME", "CUDNN_PATH", "EBROOTCUDNN",
	"NCCL_ROOT", "NCCL_HOME", "EBROOTNCCL", "TENSORRT_ROOT",
	"NVSHMEM_HOME", "NVSHMEM_ROOT", "CUTENSOR_ROOT", "CUSPARSELT_ROOT", "CUDSS_ROOT", "LD_LIBRARY_PATH",
}

// Ambient variables are read without being settings of ours.
var Ambient = []string{
	"PATH", "HOME", "NETRC", "CC", "ProgramFiles", "ProgramFiles(x86)", "SystemRoot", "TMP", "WindowsSdkDir",
}

// Declared returns every variable that is read, so that a change to one refetches the repository.
func Declared() []string {
	names := append(namesOf(Variables), hermeticCcToolchain)
	names = slices.AppendSeq(names, maps.Keys(ignored))
	names = slices.Concat(names, ToolkitHints, AddOnHints, Ambient, OfBazelToolchain, VersionedHints())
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
