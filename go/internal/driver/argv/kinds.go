package argv

import "strings"

// StopsBeforeLinking reports whether the option makes a command a compile.
func (o Option) StopsBeforeLinking() bool {
	return o.Is("-c", "-S", "-E", "-M", "-MM", "-fsyntax-only")
}

// MakesNoCode reports whether the option only checks a source, or lists its headers.
func (o Option) MakesNoCode() bool { return o.Is("-M", "-MM", "-fsyntax-only") }

// AsksForDependencies reports whether the option has to do with the list of headers that a compile read.
func (o Option) AsksForDependencies() bool { return o.Is("-MD", "-MMD", "-MF", "-MT", "-MQ") }

// IsIncludeDir reports whether the value is searched for headers in angle brackets.
func (o Option) IsIncludeDir() bool { return o.Is("-isystem", "-I") }

// IsSanitizer reports whether the option switches a sanitizer on or off.
func (o Option) IsSanitizer() bool { return o.Begins("-fsanitize", "-fno-sanitize") }

// IsCoverage reports whether the option makes the program count what it executes.
func (o Option) IsCoverage() bool {
	return o.Begins("--coverage", "-ftest-coverage", "-fprofile-", "-fcoverage-mapping")
}

// MeasuresCoverage reports whether the option is for a report of coverage, and not only for a faster program.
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

// DescribesTarget reports whether the option says which machine code is for, or where its headers and tools are.
// That is all that a compile of generated glue code needs.
func (o Option) DescribesTarget() bool {
	isMachineFlag := o.Begins("-m") && !o.Is("-mllvm")
	return isMachineFlag ||
		o.Is("--sysroot", "-isysroot", "-B", "-target", "-isystem", "-idirafter", "-cxx-isystem", "-resource-dir") ||
		o.Is("-no-canonical-prefixes", "-gcc-toolchain") ||
		o.Begins("--target=", "--gcc-", "-nostdinc", "-nostdlibinc", "-stdlib")
}

// NamesPathToRead reports whether the option's value is a header, or a directory that the compiler finds some in.
func (o Option) NamesPathToRead() bool {
	return o.IsIncludeDir() || o.Is("-iquote", "-idirafter", "-isysroot", "--sysroot", "-stdlib++-isystem", "-F",
		"-resource-dir", "-include", "-imacros")
}

// SelectsHeaders reports whether the option chooses a C++ library or built-in headers, which belong to one compiler.
func (o Option) SelectsHeaders() bool { return o.Is("-resource-dir") || o.Begins("-stdlib=") }

// ChoosesProcessor reports whether the option names the host's instruction set.
func (o Option) ChoosesProcessor() bool {
	return o.Begins("-march", "-mtune", "-mavx", "-msse", "-mfma")
}

// IsSharedWithNvcc reports whether nvcc has the option in gcc's spelling, and gives it to both sides.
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

// MakesWarningsStrict reports whether the option turns warnings into errors, or warns of GNU's extensions.
func (o Option) MakesWarningsStrict() bool { return o.Begins("-Werror") || o.IsPedantic() }

// IsPedantic reports whether the option warns of GNU's extensions.
func (o Option) IsPedantic() bool {
	return o.Is("-Wpedantic", "-Werror=pedantic", "-Weverything") || o.Begins("-pedantic", "-Wgnu")
}

// IsForOffloading reports whether the option is clang's for any kind of accelerator, and so has a use in plain C++.
func (o Option) IsForOffloading() bool { return o.Begins("-Xarch_") || o.Is("--offload-arch") }

// ChecksHeader reports whether the option makes the input a header, as Bazel's parse_headers does.
func (o Option) ChecksHeader() bool { return o.Is("-x") && strings.HasSuffix(o.Value, "-header") }

// IsClangCuda reports whether the option is one of clang's for CUDA.
func (o Option) IsClangCuda() bool {
	return o.Begins("--cuda-", "--no-cuda-", "-fcuda-", "-fno-cuda-", "-fgpu-", "-fno-gpu-", "-nocuda", "-nogpu",
		"-Xarch_", "--ptxas-path")
}

// NamesClangArchitecture reports whether the option adds or removes a GPU architecture, or its PTX, in clang's way.
func (o Option) NamesClangArchitecture() bool {
	return o.Is("--cuda-gpu-arch", "--offload-arch", "--no-cuda-gpu-arch",
		"--cuda-include-ptx", "--no-cuda-include-ptx")
}

// LastStandard returns the language standard that some options end up with, or "".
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

// IsC reports whether a compiler driver for C takes a source for C.
func IsC(file string) bool { return strings.HasSuffix(file, ".c") }

// IsCOrAssembly reports whether a source stays what it is when its whole target is marked as CUDA or SYCL.
func IsCOrAssembly(file string) bool { return HasAnySuffix(file, ".c", ".s", ".S", ".asm") }

// NeedsWholeCompile reports whether the option is about the steps of a compile, or stops it before the object.
func (o Option) NeedsWholeCompile() bool {
	return o.Is("-E", "-S", "-v") || o.Begins("-save-temps", "-ftime-trace", "-ftime-report")
}
