package cudaplan

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"cuda_configure/go/internal/base/bazelrc"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/capability"
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/hostcc"
	"cuda_configure/go/internal/repo"
	"cuda_configure/go/internal/repo/cctoolchain"
	"cuda_configure/go/internal/repo/starlark"
)

// Key is one %{name} of the templates. docs/templates.md is generated from the keys.
type Key struct {
	Name, Doc string
	value     func(*planner) string
}

// Keys lists every key.
var Keys = slices.Concat(libraryKeys(), []Key{
	{"cudart_static_linkopt", "`\"-lrt\",` with its quotes and comma; empty on macOS.", func(p *planner) string {
		if p.OS == host.Darwin {
			return ""
		}
		return `"-lrt",`
	}},
	{"cuda_version", "The toolkit's release: `12.9`, or `64_129` on Windows.",
		func(p *planner) string { return p.decorate(p.Version) }},
	{"cuda_release", "The toolkit's release on every system: `12.9`.",
		func(p *planner) string { return p.Version.String() }},
	{"cuda_is_configured", "`True` if `TF_NEED_CUDA` is on, else `False`.",
		func(p *planner) string { return starlark.Value(!p.off) }},
	{"toolkit_is_expected", "`False` with CUDA off, or if no toolkit is installed and no setting names one.",
		func(p *planner) string { return starlark.Value(!p.off && !p.IsAbsent) }},
	{"toolkit_is_pinned", "`True` or `False`.", func(p *planner) string { return starlark.Value(p.IsPinned) }},
	{"platform", "`Linux`, `Darwin` or `Windows`.",
		func(p *planner) string { return strings.ToUpper(string(p.OS[:1])) + string(p.OS[1:]) }},
	{"cuda_toolkit_path", "The toolkit's prefix, escaped to stand between double quotes.",
		func(p *planner) string { return repo.Escape(p.wholeRoot()) }},
	{"cuda_compute_capabilities", "The architectures as C integers: `80, 90`.", func(p *planner) string {
		return p.eachArch(", ", func(a capability.Arch) string { return strconv.Itoa(a.Number) })
	}},
	{"cuda_capability_versions", "The architectures as in 2016: `CudaVersion(\"8.0\"),CudaVersion(\"9.0\")`.",
		func(p *planner) string {
			return p.eachArch(",", func(a capability.Arch) string { return `CudaVersion("` + a.Dotted() + `")` })
		}},
	{"cuda_gpu_architectures", "A list: `[\"sm_80\", \"compute_90\"]`.",
		func(p *planner) string { return inline(capability.Names(p.Capabilities)) }},
	{"cuda_extra_copts", "A list of `--cuda-gpu-arch` and `--cuda-include-ptx` flags.",
		func(p *planner) string { return p.archFlags(p.DefaultCompiler) }},
	{"cuda_config", "The dictionary of `cuda_config.py`.", (*planner).configDictionary},
	{"cub_actual", "The label of CUB: `:cuda_headers`, or `@cub_archive//:cub` below CUDA 11.",
		func(p *planner) string {
			if p.Version != nil && !p.Version.AtLeast(11) {
				return "@cub_archive//:cub"
			}
			return ":cuda_headers"
		}},
	{"copy_rules", "File groups named as TensorFlow's copying genrules: `cuda-include`, `cuda-lib` and the rest.",
		func(p *planner) string { return p.fileGroups(true) }},
	{"cuda_include_genrules", "The same.", func(p *planner) string { return p.fileGroups(true) }},
	{"cuda_headers", "`\":cuda-include\", \":cudnn-include\",`", constant(`":cuda-include", ":cudnn-include",`)},
	{"remote_cuda_repo", "The value of `TF_CUDA_CONFIG_REPO`, which the repository rule fills in.", constant("")},
	{"use_hermetic_cc_toolchain",
		"`True` if `hermetic_repositories` is set and the C++ toolchain is kept. The repository rule fills it in.",
		constant("False")},
	{"nvidia_ml_lib", "NVML's stub in `lib`, as Apollo's templates name it.",
		func(p *planner) string { return p.libraryName(catalog.Named("nvml"), nil) }},
	{"hermetic_wrappers_headers", "Empty.", constant("")},

	{"nvcc_path", "nvcc's path, escaped.", func(p *planner) string {
		if p.Nvcc == nil {
			return ""
		}
		return repo.Escape(p.Nvcc.Path)
	}},
	{"cpu_compiler", "The default device compiler's host compiler, escaped.", hostCompilerPath},
	{"host_compiler_path", "The same.", hostCompilerPath},
	{"gcc_host_compiler_path", "The same.", hostCompilerPath},
	{"host_compiler_prefix", "The directory of its binutils, escaped.", ofHostCompiler(func(c *hostcc.Compiler) string {
		return repo.Escape(cmp.Or(c.BinutilsDir, path.Dir(c.Tools["ar"])))
	})},
	{"builtin_sysroot", "`TF_SYSROOT`, escaped.",
		ofHostCompiler(func(c *hostcc.Compiler) string { return repo.Escape(c.Sysroot) })},
	{"cxx_builtin_include_directories", "Its built-in include directories, quoted and separated by commas.",
		ofHostCompiler(func(c *hostcc.Compiler) string {
			return starlark.Line(c.IncludeDirs)
		})},

	{"default_compiler", "`nvcc` or `clang`: the device compiler where no flag picks one.",
		func(p *planner) string { return p.DefaultCompiler }},
	{"nvcc_arch_copts", "`%{cuda_extra_copts}` for nvcc.", func(p *planner) string { return p.archFlags(compilers.Nvcc) }},
	{"clang_arch_copts", "`%{cuda_extra_copts}` for clang, which may have fewer architectures under `all`.",
		func(p *planner) string { return p.archFlags(compilers.Clang) }},
	{"exe", "`.exe` on Windows, else empty.", func(p *planner) string { return p.OS.Exe("") }},
	{"component_targets", "A `cuda_component` for each library and set of headers.", (*planner).componentTargets},
	{"file_groups", "`%{copy_rules}` as the stock template has them.",
		func(p *planner) string { return p.fileGroups(false) }},
	{"exported_files", "A list of the files of `//cuda` that can be named by label.",
		func(p *planner) string { return starlark.Value(p.exportedFiles()) }},
	{"installed_headers", "A list of the header targets of the components that were found.",
		func(p *planner) string { return starlark.Value(p.installedHeaders()) }},
	{"installed_libraries", "A list of those libraries of `//cuda:cuda` that were found.", func(p *planner) string {
		return starlark.Value(p.installedLibraries())
	}},
	{"cccl_files", "The files of Thrust, CUB and libcu++.",
		func(p *planner) string { return starlark.Value(p.headerFiles(catalog.CCCL, declaredRoot+"/include")) }},
	{"cccl_problem", "A string: why CCCL is missing, or empty.",
		func(p *planner) string { return starlark.Value(p.problem(catalog.Named(catalog.CCCL))) }},
	{"cudaconf", "A string: the label of the helper, or `None`. The repository rule fills it in.", constant("None")},
	{"cuda_configure", "The start of this project's labels: `@cuda_configure`. The repository rule fills it in.",
		constant("@cuda_configure")},
	{"keep_cc_toolchain", "`True` or `False`, as that setting says. The repository rule fills it in.",
		constant("False")},
	{"hermetic_repositories", "`True` or `False`, as that attribute says. The repository rule fills it in.",
		constant("False")},
	{"enabled_by_default", "`True` if CUDA needs no build flag. The repository rule fills it in.", constant("False")},
	{"saved_configuration", "A string: the place of the saved configuration, or empty. The rule fills it in.",
		constant(`""`)},
	{"is_spared", "`True` if rules_cuda's default switched CUDA on, and there is no toolkit. The rule fills it in.",
		constant("False")},
	{"ml_toolchain", "The start of rules_ml_toolchain's labels, or empty. The repository rule fills it in.",
		constant("")},
	{"skylib", "The start of skylib's labels. The repository rule fills it in.", constant("@bazel_skylib")},
	{"nccl_or_stub", "A list: what stands for NCCL without `include_cuda_libs`. The repository rule fills it in.",
		constant(`[":nccl"]`)},
	{"siblings_to_override", "A list: the siblings that rules_ml_toolchain imports. The repository rule fills it in.",
		constant("[]")},
	{"debugger_prefixes", "A list: where an installed toolkit's debuggers may be.", (*planner).debuggerPrefixes},
	{"debugger_downloads", "A dictionary: a file of each pinned debugger's repository.", (*planner).debuggerDownloads},
	{"library_majors", "A dictionary: the major version of each library that was found.", (*planner).libraryMajors},
	{"wheel_dirs", "A dictionary: where, below `site-packages`, NVIDIA's wheels have each library that was found.",
		(*planner).wheelDirs},
	{"has_own_crosstool", "`True` if `crosstool/BUILD` is your template. The repository rule fills it in.",
		constant("False")},
	{"repository", "`@local_config_cuda`, as the root module spells it. The repository rule fills it in.",
		func(p *planner) string { return "@" + p.NameForUsers }},
	{"device_runtime", "A list with the label of the device runtime, if a device link can use it.",
		(*planner).deviceRuntime},
	{"cxx_runtime_dirs", "A dictionary: where each compiler has a C++ library that is newer than the system's.",
		(*planner).cxxRuntimeDirs},
	{"doctor_arguments", "A list of further arguments of the doctor. The repository rule fills it in.", constant("[]")},
	{"failure", "A string: why no CUDA build can work, or empty.",
		func(p *planner) string { return starlark.Value(p.failure) }},
	{"bazelrc_lines",
		"A string: the indented lines of `--config=cuda` for this repository, or with CUDA off for the usual one.",
		func(p *planner) string {
			return starlark.Value(bazelrc.Indent(bazelrc.CudaConfig(p.NameForUsers)...))
		}},
	{"off_message", "A string: what to do about a CUDA build with CUDA off.", constant(starlark.Value(OffMessage))},
	{"toolchains", "A dictionary that describes the C++ toolchain of each device compiler.", (*planner).toolchains},
	{"declared_for_nvcc", "The files of `//toolkit` that nvcc reads; empty unless actions declare the toolkit.",
		func(p *planner) string { return p.declaredFiles(compilers.Nvcc) }},
	{"declared_for_clang", "The same for clang.", func(p *planner) string { return p.declaredFiles(compilers.Clang) }},
	{"declared_for_link", "The same for the device link.",
		func(p *planner) string { return p.declaredFiles(deviceLink) }},
	{"driver_platform", "The machine that runs the compilers, as Go names it: `linux_amd64`. Empty with CUDA off.",
		func(p *planner) string {
			if p.CPU == "" {
				return ""
			}
			return string(p.OS) + "_" + strings.NewReplacer("x86_64", "amd64", "aarch64", "arm64").Replace(p.CPU)
		}},
	{"cross_constraints", "A list: the platform of the toolchain for Arm, which is empty if there is none.",
		func(p *planner) string {
			if p.Cross == nil {
				return "[]"
			}
			return inline(cctoolchain.Constraints(host.Linux, "aarch64"))
		}},
	{"toolchain_constraints", "A list: the platform of the toolchain.",
		func(p *planner) string { return inline(cctoolchain.Constraints(p.OS, p.CPU)) }},
})

func constant(text string) func(*planner) string { return func(*planner) string { return text } }

var hostCompilerPath = ofHostCompiler(func(c *hostcc.Compiler) string { return repo.Escape(c.Path) })

// ofHostCompiler makes a key of the default device compiler's host compiler. It is empty if there is none.
func ofHostCompiler(value func(*hostcc.Compiler) string) func(*planner) string {
	return func(p *planner) string {
		compiler := p.hostOf(p.DefaultCompiler)
		if compiler == nil {
			return ""
		}
		return value(compiler)
	}
}

func inline(items []string) string { return "[" + starlark.Line(items) + "]" }

// decorate spells a version as file names have it: 12.9, or 64_129 on Windows.
func (p *planner) decorate(v version.V) string {
	if p.OS == host.Windows && v != nil {
		return catalog.WindowsSuffix(v)
	}
	return v.String()
}

func (p *planner) eachArch(separator string, format func(capability.Arch) string) string {
	var items []string
	for _, c := range p.Capabilities {
		item := format(c.Arch)
		if !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return strings.Join(items, separator)
}

func (p *planner) archFlags(deviceCompiler string) string {
	device := p.Compilers[deviceCompiler]
	if device == nil {
		return "[]"
	}
	var flags []string
	if deviceCompiler == compilers.Clang {
		flags = append(flags, "--no-cuda-include-ptx=all")
	}
	for _, c := range device.Capabilities {
		if c.PTX {
			flags = append(flags, "--cuda-include-ptx="+c.Arch.String())
		}
		flags = append(flags, "--cuda-gpu-arch="+c.Arch.String())
	}
	return inline(flags)
}

func (p *planner) configDictionary() string {
	if p.empty() {
		return "{}"
	}
	return starlark.Value(starlark.Dict{
		"cuda_version":              p.decorate(p.Version),
		"cudnn_version":             p.suffix(catalog.Named("cudnn")),
		"cuda_compute_capabilities": capability.Names(p.Capabilities),
		"cpu_compiler":              ofHostCompiler(func(c *hostcc.Compiler) string { return c.Path })(p),
	})
}
