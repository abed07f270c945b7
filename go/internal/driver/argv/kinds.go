// This file classifies host compiler flags and source files.

package argv

import "strings"

// StopsBeforeLinking reports whether the option makes a command a compile.
func (o Option) StopsBeforeLinking() bool {
	return o.Is("-c", "-S", "-E", "-M", "-MM", "-fsyntax-only")
}

// MakesNoCode reports whether the option only checks a source, or lists its headers.
func (o Option) MakesNoCode() bool { return o.Is("-M", "-MM", "-fsyntax-only") }

// AsksForDependencies reports whether the option is about the dependency file, which lists the headers read.
func (o Option) AsksForDependencies() bool { return o.Is("-MD", "-MMD", "-MF", "-MT", "-MQ") }

// IsIncludeDir reports whether the value is searched for headers in angle brackets.
func (o Option) IsIncludeDir() bool { return o.Is("-isystem", "-I") }

// IsSanitizer reports whether the option switches a sanitizer on or off.
func (o Option) IsSanitizer() bool { return o.Begins("-fsanitize", "-fno-sanitize") }

// IsCoverage reports whether the option is for coverage or for profile-guided optimisation.
func (o Option) IsCoverage() bool {
	return o.Begins("--coverage", "-ftest-coverage", "-fprofile-", "-fcoverage-mapping")
}

// UsesOutputName reports whether the option makes the compiler record its output's name, or name other files after it.
func (o Option) UsesOutputName() bool {
	return o.IsCoverage() || o.Begins("-fbranch-probabilities", "-fcs-profile", "-fauto-profile", "-gsplit-dwarf")
}

// MeasuresCoverage is IsCoverage without the options for profile-guided optimisation.
func (o Option) MeasuresCoverage() bool {
	return o.Is("--coverage", "-ftest-coverage", "-fprofile-arcs")
}

// IsHostOnly reports whether the option instruments or hardens code in a way that a GPU back end rejects or warns of.
func (o Option) IsHostOnly() bool {
	hardens := o.Begins("-fstack-protector", "-fstack-clash-protection", "-fcf-protection")
	return hardens || o.IsSanitizer() || o.IsCoverage() || o.Begins("-pg", "-gsplit-dwarf", "-flto")
}

// IsGccOnly reports whether Bazel's toolchain gives the option to gcc, and clang has no use for it.
func (o Option) IsGccOnly() bool {
	return o.Is(KeepLinksInHeaderPaths, "-Wno-free-nonheap-object", "-Wunused-but-set-parameter")
}

// KeepLinksInHeaderPaths stops gcc from resolving the sandbox's links, and reporting headers that Bazel does not know.
const KeepLinksInHeaderPaths = "-fno-canonical-system-headers"

// ChecksLayering reports whether the option is part of Bazel's layering_check.
func (o Option) ChecksLayering() bool {
	return o.Begins("-fmodule-name=", "-fmodule-map-file=", "-fmodules-strict-decluse")
}

// AsksForThinLinkBitcode reports whether the option names the second output of a compile under Bazel's thin_lto.
func (o Option) AsksForThinLinkBitcode() bool {
	return o.Is("-Xclang") && strings.HasPrefix(o.Value, "-fthin-link-bitcode=")
}

// DescribesTarget reports whether the option selects the target machine, or the location of its headers and tools. A
// compile of code that cudacc generates needs only these options.
func (o Option) DescribesTarget() bool {
	isMachineFlag := o.Begins("-m") && !o.Is("-mllvm")
	return isMachineFlag ||
		o.Is("--sysroot", "-isysroot", "-B", "-target", "-isystem", "-idirafter", "-cxx-isystem", "-resource-dir") ||
		o.Is("-no-canonical-prefixes", "-gcc-toolchain") ||
		o.Begins("--target=", "--gcc-", "-nostdinc", "-nostdlibinc", "-stdlib")
}

// NamesPathToRead reports whether the option's value is a header, or a directory that is searched for headers.
func (o Option) NamesPathToRead() bool {
	return o.IsIncludeDir() || o.Is("-iquote", "-idirafter", "-isysroot", "--sysroot", "-stdlib++-isystem", "-F",
		"-resource-dir", "-include", "-imacros")
}

// SelectsHeaders reports whether the option selects the C++ standard library or the compiler's built-in headers. Such
// an option must not reach a different compiler.
func (o Option) SelectsHeaders() bool { return o.Is("-resource-dir") || o.Begins("-stdlib=") }

// ChoosesProcessor reports whether the option names the host's instruction set.
func (o Option) ChoosesProcessor() bool {
	return o.Begins("-march", "-mtune", "-mavx", "-msse", "-mfma")
}

// IsSharedWithNvcc reports whether nvcc takes the option as gcc spells it, and applies it to host and device code.
func (o Option) IsSharedWithNvcc() bool {
	isShared := o.Is("-w", "-m64", "-Wno-deprecated-declarations", "-Wreorder", "-v") ||
		o.Begins("-ftemplate-depth=", "-ftemplate-backtrace-limit=")
	return isShared && !o.ForHost
}

// OnlyLinks reports whether a compile has no use for the option.
func (o Option) OnlyLinks() bool { return o.Is("-l", "-L", "-Xlinker", "-shared") }

// ChangesArithmetic reports whether the option changes how floating-point expressions are rounded or simplified.
func (o Option) ChangesArithmetic() bool {
	name := strings.Replace(o.Name, "-fno-", "-f", 1)
	return HasAnyPrefix(name, "-ffast-math", "-funsafe-math", "-ffinite-math", "-fassociative-math",
		"-freciprocal-math", "-fsigned-zeros", "-fhonor-", "-fapprox-func", "-ffp-", "-fdenormal-fp-math",
		"-frounding-math", "-ftrapping-math", "-fcx-", "-fcomplex-arithmetic", "-fexcess-precision")
}

// MakesWarningsStrict reports whether the option turns warnings into errors, or warns of GNU extensions.
func (o Option) MakesWarningsStrict() bool { return o.Begins("-Werror") || o.IsPedantic() }

// IsPedantic reports whether the option warns of GNU's extensions.
func (o Option) IsPedantic() bool {
	return o.Is("-Wpedantic", "-Werror=pedantic", "-Weverything") || o.Begins("-pedantic", "-Wgnu")
}

// IsForOffloading reports whether the option is one of clang's for any accelerator. Such an option is valid outside
// CUDA too, as with OpenMP.
func (o Option) IsForOffloading() bool { return o.Begins("-Xarch_") || o.Is("--offload-arch") }

// ChecksHeader reports whether the option makes the input a header, as Bazel's parse_headers does.
func (o Option) ChecksHeader() bool { return o.Is("-x") && strings.HasSuffix(o.Value, "-header") }

// IsClangCuda reports whether the option is one of clang's for CUDA.
func (o Option) IsClangCuda() bool {
	return o.Begins("--cuda-", "--no-cuda-", "-fcuda-", "-fno-cuda-", "-fgpu-", "-fno-gpu-", "-nocuda", "-nogpu",
		"-Xarch_", "--ptxas-path")
}

// NamesClangArchitecture reports whether the option is one of clang's that add or remove a GPU architecture or its PTX.
func (o Option) NamesClangArchitecture() bool {
	return o.Is("--cuda-gpu-arch", "--offload-arch", "--no-cuda-gpu-arch",
		"--cuda-include-ptx", "--no-cuda-include-ptx")
}

// LastStandard returns the value of the last -std= option, or "".
func LastStandard(options []Option) string {
	standard := ""
	for _, option := range options {
		if value, ok := strings.CutPrefix(option.Name, "-std="); ok {
			standard = value
		}
	}
	return standard
}

// IsCudaSource reports whether a file's name marks it as CUDA.
func IsCudaSource(file string) bool { return HasAnySuffix(file, ".cu", ".cu.cc", ".cu.cpp", ".cu.cxx") }

// IsC reports whether a file's name marks it as C.
func IsC(file string) bool { return strings.HasSuffix(file, ".c") }

// IsCOrAssembly reports whether a file is C or assembly. Such a source is never compiled as CUDA or SYCL, even if its
// whole target is marked so.
func IsCOrAssembly(file string) bool { return HasAnySuffix(file, ".c", ".s", ".S", ".asm") }

// NeedsWholeCompile reports whether the option rules out a split compile: it reports on the steps of the compile, or
// stops the compile before there is an object.
func (o Option) NeedsWholeCompile() bool {
	return o.Is("-E", "-S", "-v") || o.Begins("-save-temps", "-ftime-trace", "-ftime-report")
}
