package cudaplan

// This file has the keys of users' templates.

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/capability"
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/hostcc"
	"cuda_configure/go/internal/repo"
	"cuda_configure/go/internal/repo/starlark"
)

// Key is one %{name} that users' templates may contain. docs/templates.md is generated from the keys, so they are
// public. Data that only our own packages need belongs in facts.go.
type Key struct {
	Name, Doc string
	value     func(*planner) string
}

// Keys lists every key, in the order of docs/templates.md.
var Keys = slices.Concat(libraryKeys(), []Key{
	{"cudart_static_linkopt", "`\"-lrt\",` with its quotes and comma; empty on macOS.", func(p *planner) string {
		if p.OS == host.Darwin {
			return ""
		}
		return `"-lrt",`
	}},
	{"cuda_version", "The toolkit's release: `12.9`, or `64_129` on Windows.",
		func(p *planner) string { return p.versionInFileNames(p.Version) }},
	{"cuda_release", "The toolkit's release on every system: `12.9`.",
		func(p *planner) string { return p.Version.String() }},
	{"cuda_is_configured", "`True` if `TF_NEED_CUDA` is on, else `False`.",
		func(p *planner) string { return starlark.Value(!p.off) }},
	{"toolkit_is_expected", "`False` with CUDA off, or if no toolkit is installed and no setting names one.",
		func(p *planner) string { return starlark.Value(p.isExpected()) }},
	{"toolkit_is_pinned", "`True` or `False`.", func(p *planner) string { return starlark.Value(p.IsPinned) }},
	{"platform", "`Linux`, `Darwin` or `Windows`.",
		func(p *planner) string { return strings.ToUpper(string(p.OS[:1])) + string(p.OS[1:]) }},
	{"cuda_toolkit_path", "The toolkit's prefix, escaped to stand between double quotes.",
		func(p *planner) string { return repo.Escape(p.toolkitRoot()) }},
	{"cuda_compute_capabilities", "The architectures as C integers: `80, 90`.", func(p *planner) string {
		return p.joinArchs(", ", func(a capability.Arch) string { return strconv.Itoa(a.Number) })
	}},
	{"cuda_capability_versions", "The architectures in 2016's form: `CudaVersion(\"8.0\"),CudaVersion(\"9.0\")`.",
		func(p *planner) string {
			return p.joinArchs(",", func(a capability.Arch) string { return `CudaVersion("` + a.Dotted() + `")` })
		}},
	{"cuda_gpu_architectures", "A list: `[\"sm_80\", \"compute_90\"]`.",
		func(p *planner) string { return listOnOneLine(capability.Names(p.Capabilities)) }},
	{"cuda_extra_copts", "A list of `--cuda-gpu-arch` and `--cuda-include-ptx` flags.",
		func(p *planner) string { return listOnOneLine(p.archFlags(p.DefaultCompiler)) }},
	{"cuda_config", "The dictionary of `cuda_config.py`.", (*planner).configDictionary},
	{"cub_actual", "The label of CUB: `:cuda_headers`, or `@cub_archive//:cub` below CUDA 11.",
		(*planner).cubLabel},
	{"copy_rules", "File groups named as TensorFlow's copying genrules: `cuda-include`, `cuda-lib` and the rest.",
		copyRules},
	{"cuda_include_genrules", "The same as `%{copy_rules}`.", copyRules},
	{"cuda_headers", "`\":cuda-include\", \":cudnn-include\",`", constant(`":cuda-include", ":cudnn-include",`)},
	{"remote_cuda_repo", "The value of `TF_CUDA_CONFIG_REPO`, which the repository rule fills in.", constant("")},
	{"use_hermetic_cc_toolchain",
		"`True` if `hermetic_repositories` is set and the C++ toolchain is kept. The repository rule fills it in.",
		constant("False")},
	{"nvidia_ml_lib", "NVML's stub in `lib`, as Apollo's templates name it.",
		func(p *planner) string { return p.libraryName(catalog.Named("nvml"), nil) }},
	{"hermetic_wrappers_headers", "Always empty. TensorFlow's templates have the key.", constant("")},

	{"nvcc_path", "nvcc's path, escaped.", func(p *planner) string {
		if p.Nvcc == nil {
			return ""
		}
		return repo.Escape(p.Nvcc.Path)
	}},
	{"cpu_compiler", "The path of the default device compiler's host compiler, escaped.", hostCompilerPath},
	{"host_compiler_path", "The same as `%{cpu_compiler}`.", hostCompilerPath},
	{"gcc_host_compiler_path", "The same as `%{cpu_compiler}`.", hostCompilerPath},
	{"host_compiler_prefix", "The directory of the host's binutils, escaped.",
		ofHostCompiler(func(c *hostcc.Compiler) string {
			return repo.Escape(cmp.Or(c.BinutilsDir, path.Dir(c.Tools["ar"])))
		})},
	{"builtin_sysroot", "`TF_SYSROOT`, escaped.",
		ofHostCompiler(func(c *hostcc.Compiler) string { return repo.Escape(c.Sysroot) })},
	{"cxx_builtin_include_directories", "The host compiler's own include directories, quoted and separated by commas.",
		ofHostCompiler(func(c *hostcc.Compiler) string { return starlark.Items(c.IncludeDirs) })},

	{"exe", "`.exe` on Windows, else empty.", func(p *planner) string { return p.OS.Exe("") }},
	{"cuda_configure", "This project's repository: `@cuda_configure`. The repository rule fills it in.",
		constant("@cuda_configure")},
})

func copyRules(p *planner) string { return starlark.Rules(p.fileGroups(true)...) }

func constant(text string) func(*planner) string { return func(*planner) string { return text } }

var hostCompilerPath = ofHostCompiler(func(c *hostcc.Compiler) string { return repo.Escape(c.Path) })

// ofHostCompiler computes a key from the default device compiler's host compiler. Without one, the key is empty.
func ofHostCompiler(value func(*hostcc.Compiler) string) func(*planner) string {
	return func(p *planner) string {
		compiler := p.hostCompilerOf(p.DefaultCompiler)
		if compiler == nil {
			return ""
		}
		return value(compiler)
	}
}

func listOnOneLine(items []string) string { return "[" + starlark.Items(items) + "]" }

// versionInFileNames spells a version as file names have it: 12.9, or 64_129 on Windows.
func (p *planner) versionInFileNames(v version.V) string {
	if p.OS == host.Windows && v != nil {
		return catalog.WindowsSuffix(v)
	}
	return v.String()
}

// joinArchs formats each architecture, drops repeats, and joins the results.
func (p *planner) joinArchs(separator string, format func(capability.Arch) string) string {
	var items []string
	for _, c := range p.Capabilities {
		item := format(c.Arch)
		if !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return strings.Join(items, separator)
}

// archFlags returns the flags with which TensorFlow names the architectures to a device compiler.
func (p *planner) archFlags(deviceCompiler string) []string {
	device := p.Compilers[deviceCompiler]
	if device == nil {
		return nil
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
	return flags
}

func (p *planner) configDictionary() string {
	if p.hasNoToolkit() {
		return "{}"
	}
	return starlark.Value(starlark.Dict{
		"cuda_version":              p.versionInFileNames(p.Version),
		"cudnn_version":             p.sonameVersion(catalog.Named("cudnn")),
		"cuda_compute_capabilities": capability.Names(p.Capabilities),
		"cpu_compiler":              ofHostCompiler(func(c *hostcc.Compiler) string { return c.Path })(p),
	})
}
