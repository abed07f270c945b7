package diag

// Name identifies a kind of diagnostic. Names are stable across releases.
type Name string

// Entry documents a name; docs/diagnostics.md is generated from the entries.
type Entry struct {
	Severity Severity
	Meaning  string
}

// Catalogue lists every name.
var Catalogue = map[Name]Entry{}

func define(name Name, severity Severity, meaning string) Name {
	Catalogue[name] = Entry{severity, meaning}
	return name
}

// Settings.
var (
	CudaOff = define("cuda-off", Error,
		"A CUDA target was built with CUDA off: `TF_NEED_CUDA` did not reach the repository rule.")
	BadSetting = define("bad-setting", Error,
		"A variable or attribute has an invalid value.")
	MisspeltSetting = define("misspelt-setting", Warning,
		"A variable is set whose name looks like a misspelling of a known setting.")
	IgnoredSetting = define("ignored-setting", Warning,
		"A variable or attribute, or one entry of it, has no effect.")
	PathNotFound = define("path-not-found", Error,
		"A path that you set does not exist.")
)

// The toolkit and its components.
var (
	ToolkitNotFound = define("toolkit-not-found", Error,
		"No CUDA toolkit was found in any directory that was searched.")
	ToolkitIncomplete = define("toolkit-incomplete", Error,
		"Part of a toolkit was found, without its headers, runtime library or compiler.")
	ToolkitInTmp = define("toolkit-in-tmp", Warning,
		"The toolkit is under `/tmp`, which the sandbox of Bazel 7 and later hides.")
	VersionMismatch = define("version-mismatch", Error,
		"The installed toolkit or library is not the version that you asked for.")
	MixedVersions = define("mixed-versions", Error,
		"Headers, nvcc, nvvm and libraries come from different releases.")
	ComponentNotFound = define("component-not-found", Error,
		"A library or its headers are missing. Only its targets fail, unless you set its path or version.")
	WrongCudaMajor = define("wrong-cuda-major", Error,
		"An add-on, such as cuDNN, was built for another major release of CUDA.")
	UnreadableFile = define("unreadable-file", Note,
		"Detection skipped a dangling link, a link loop, or a file that is unreadable, too large or damaged.")
	StubOnLoaderPath = define("stub-on-loader-path", Warning,
		"`LD_LIBRARY_PATH` names a `stubs` directory, which hides the real driver from programs.")
	UnsupportedSystem = define("unsupported-system", Error,
		"CUDA does not exist for this operating system or processor.")
)

// Compilers and GPUs.
var (
	NvccNotFound = define("nvcc-not-found", Error,
		"The toolkit has no nvcc, and no other install has one of the same release.")
	ProgramFailed = define("program-failed", Error,
		"A compiler could not be run, did not answer in time, or printed something unexpected.")
	CompilerNotFound = define("compiler-not-found", Error,
		"No host compiler, or no clang, is installed.")
	HostCompilerRejected = define("host-compiler-rejected", Error,
		"The host compiler is outside the range that the toolkit accepts.")
	HostCompilerReplaced = define("host-compiler-replaced", Note,
		"The toolkit does not support the default host compiler, so another installed one is used.")
	ClangUnusable = define("clang-unusable", Error,
		"This clang cannot compile device code with this toolkit.")
	CxxLibraryUnusable = define("cxx-library-unusable", Error,
		"clang finds no C++ standard library, or only one that is too new for that clang.")
	CompilerNeedsVariables = define("compiler-needs-variables", Note,
		"A compiler needs some of your environment variables, so builds pass it their values at fetch time.")
	BadCapability = define("bad-capability", Error,
		"An entry in the list of compute capabilities is invalid.")
	UnsupportedCapability = define("unsupported-capability", Error,
		"nvcc or clang cannot compile for an architecture that you asked for.")
	NoGPU = define("no-gpu", Error,
		"The capability `native` was asked for, but no GPU is visible.")
	DriverTooOld = define("driver-too-old", Warning,
		"The installed driver cannot run programs built with this toolkit.")
	GPUNotCovered = define("gpu-not-covered", Warning,
		"A GPU of this machine cannot run code for any of the configured architectures.")
	PTXTooNew = define("ptx-too-new", Warning,
		"A GPU of this machine can run only the PTX, and the driver is too old to compile this toolkit's PTX.")
	TrialCompileFailed = define("trial-compile-failed", Error,
		"A small test kernel did not compile, or its program did not link or start.")
	TrialInconclusive = define("trial-inconclusive", Warning,
		"The test kernel failed with this machine's host compiler, which your own C++ toolchain may not use.")
)

// Pinned toolkits.
var (
	UnknownRelease = define("unknown-release", Error,
		"No mirror has a manifest for the pinned version, or the manifest has no archive for this CUDA release.")
	ManifestNotFetched = define("manifest-not-fetched", Error,
		"No mirror served a valid manifest, and at least one failed with an error other than a missing file.")
	ArchiveNotFound = define("archive-not-found", Error,
		"No mirror served an archive that the manifest or the lock file names.")
	WrongChecksum = define("wrong-checksum", Error,
		"An archive's sha256 differs from the manifest's, or the manifest's differs from the lock file's.")
	MirrorPassedOver = define("mirror-passed-over", Warning,
		"One mirror's copy of an archive has a wrong checksum, or no mirror has an optional archive.")
	StaleLock = define("stale-lock", Error,
		"The lock file and the settings pin different versions or archives.")
)

// SYCL.
var (
	SyclOff = define("sycl-off", Error,
		"A SYCL target was built with SYCL off: `TF_NEED_SYCL` did not reach the repository rule.")
	SyclNotFound = define("sycl-not-found", Error,
		"Neither DPC++ nor ComputeCpp was found. Only SYCL builds stop.")
	NoSyclDevice = define("no-sycl-device", Warning,
		"The SYCL runtime sees no device.")
)

// Diagnostics that only Starlark reports. They are listed so that the documentation includes them.
var (
	_ = define("go-not-found", Error,
		"cuda_configure is used from source, and Go, which compiles its helper programs, is not installed.")
	_ = define("helper-not-built", Error,
		"Bazel could not download the Go modules of cudaconf and cudacc, or Go could not compile the two.")
	_ = define("bad-template", Error,
		"One of your templates has an unknown key, is not UTF-8, or has a path outside the repository.")
	_ = define("left-out", Error,
		"A target uses a feature of rules_cuda that [the stand-in](rules_cuda.md#left-out) does not have.")
	_ = define("bad-attribute", Error,
		"An attribute of a cuda_configure rule has an invalid value.")
	_ = define("cc-feature-refused", Error,
		"A feature or build flag of Bazel's C++ rules cannot be applied to a CUDA source.")
	_ = define("cuda-toolchain-not-selected", Error,
		"TensorFlow's macros were built without the generated C++ toolchain, or no flag has switched CUDA on.")
)

// Builds and stored files.
var (
	FlagRefused = define("flag-refused", Error,
		"A compiler flag has no meaning for the chosen device compiler, or cannot be passed to it intact.")
	WarningAsError = define("warning-as-error", Error,
		"`-Werror` turned a warning into an error: one from nvcc, or one about host code that nvcc generated.")
	DeviceLinkFailed = define("device-link-failed", Error,
		"The relocatable objects of one program have no architecture or code format in common.")
	MixedToolkits = define("mixed-toolkits", Error,
		"One target would be built from the compiler, headers or libraries of two CUDA repositories or two CCCLs.")
	CannotShip = define("cannot-ship", Error,
		"A bundle or an extension would not load on another machine.")
	UndeclaredHeader = define("undeclared-header", Error,
		"A source includes a file that neither its target nor a dependency declares.")
	UndeclaredKernel = define("undeclared-kernel", Error,
		"A plain `cc_library` contains a kernel, but has neither `-x cuda` nor a dependency on CUDA.")
	GPUsLacking = define("gpus-lacking", Error,
		"A test needs more GPUs, or more GPU memory, than it can see.")
	GPUsUnreadable = define("gpus-unreadable", Error,
		"The machine has an NVIDIA driver or GPU, but `nvidia-smi` is missing or cannot list the GPUs.")
	ToolNotFound = define("tool-not-found", Error,
		"A command needs compute-sanitizer, cuda-gdb or ncu, and the toolkit does not have that tool.")
	BadStoredFile = define("bad-stored-file", Error,
		"A saved configuration, lock file or manifest is damaged, or comes from a newer release.")
)
