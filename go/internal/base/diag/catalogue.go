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
		"A CUDA build was asked for, but `TF_NEED_CUDA` did not reach the repository rule.")
	BadSetting = define("bad-setting", Error,
		"A variable or attribute has a value that cannot be read.")
	MisspeltSetting = define("misspelt-setting", Warning,
		"A variable is set whose name is close to one that is read.")
	IgnoredSetting = define("ignored-setting", Warning,
		"A variable or attribute, or one entry of it, has no effect.")
	PathNotFound = define("path-not-found", Error,
		"A path that you set does not exist.")
)

// The toolkit and its components.
var (
	ToolkitNotFound = define("toolkit-not-found", Error,
		"No place that was searched holds a CUDA toolkit.")
	ToolkitIncomplete = define("toolkit-incomplete", Error,
		"Part of a toolkit was found, without its headers, runtime library or compiler.")
	ToolkitInTmp = define("toolkit-in-tmp", Warning,
		"The toolkit is under `/tmp`, which the sandbox of Bazel 7 and later hides.")
	VersionMismatch = define("version-mismatch", Error,
		"What is installed is not the version that you asked for.")
	MixedVersions = define("mixed-versions", Error,
		"Headers, nvcc, nvvm and libraries come from different releases.")
	ComponentNotFound = define("component-not-found", Error,
		"A library or its headers are not installed. Only its own targets fail, unless you set its path or version.")
	WrongCudaMajor = define("wrong-cuda-major", Error,
		"An add-on, such as cuDNN, was built for another major release of CUDA.")
	UnreadableFile = define("unreadable-file", Note,
		"A dangling link, a link loop, or a file that is unreadable, too large or damaged was passed over.")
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
		"The default host compiler does not fit the toolkit, so another installed one is used.")
	ClangUnusable = define("clang-unusable", Error,
		"This clang cannot compile device code with this toolkit.")
	CxxLibraryUnusable = define("cxx-library-unusable", Error,
		"clang has no C++ library, or one that is too new for it.")
	CompilerNeedsVariables = define("compiler-needs-variables", Note,
		"A compiler runs only with some of your variables, so builds give it the values that they have now.")
	BadCapability = define("bad-capability", Error,
		"An entry of the compute capabilities cannot be read.")
	UnsupportedCapability = define("unsupported-capability", Error,
		"nvcc or clang cannot compile for an architecture that you asked for.")
	NoGPU = define("no-gpu", Error,
		"The capability `native` was asked for, but no GPU is visible.")
	DriverTooOld = define("driver-too-old", Warning,
		"The installed driver cannot run programs built with this toolkit.")
	GPUNotCovered = define("gpu-not-covered", Warning,
		"A GPU of this machine can run none of the configured capabilities.")
	PTXTooNew = define("ptx-too-new", Warning,
		"A GPU of this machine can run only the PTX, and its driver is older than the toolkit that made that.")
	TrialCompileFailed = define("trial-compile-failed", Error,
		"A small kernel did not compile, or its program did not link or start.")
	TrialInconclusive = define("trial-inconclusive", Warning,
		"A trial failed with this machine's compiler, which your kept C++ toolchain may not use.")
)

// Pinned toolkits.
var (
	UnknownRelease = define("unknown-release", Error,
		"No mirror has a manifest for the pinned version, or the manifest has nothing for this CUDA.")
	ManifestNotFetched = define("manifest-not-fetched", Error,
		"No mirror served a whole manifest, and one failed for another reason than not having it.")
	ArchiveNotFound = define("archive-not-found", Error,
		"No mirror served an archive that the manifest or the lock file names, with its checksum.")
	WrongChecksum = define("wrong-checksum", Error,
		"An archive's sha256 is not the manifest's, or the manifest's is not the lock file's.")
	MirrorPassedOver = define("mirror-passed-over", Warning,
		"A mirror has an archive with a wrong checksum, or none has one that only some builds use.")
	StaleLock = define("stale-lock", Error,
		"The lock file pins another version than the settings do.")
)

// SYCL.
var (
	SyclOff = define("sycl-off", Error,
		"A SYCL build was asked for, but `TF_NEED_SYCL` did not reach the repository rule.")
	SyclNotFound = define("sycl-not-found", Error,
		"Neither DPC++ nor ComputeCpp was found. Only SYCL builds stop.")
	NoSyclDevice = define("no-sycl-device", Warning,
		"The SYCL runtime sees no device.")
)

// Starlark reports these itself. They are here for the documentation.
var (
	_ = define("go-not-found", Error,
		"cuda_configure is pinned by its source, and there is no Go to compile its helper.")
	_ = define("helper-not-built", Error,
		"Go could not compile the helper.")
	_ = define("bad-template", Error,
		"One of your templates has an unknown key, is not UTF-8, or has a path outside the repository.")
	_ = define("left-out", Error,
		"A name of rules_cuda was used that [our stand-in](rules_cuda.md#left-out) does not have.")
	_ = define("bad-attribute", Error,
		"An attribute of one of our rules has a value that the rule cannot use.")
	_ = define("cc-feature-refused", Error,
		"A feature or build flag of Bazel's C++ rules cannot be applied to a CUDA source.")
	_ = define("cuda-toolchain-not-selected", Error,
		"TensorFlow's macros met a C++ toolchain that is not ours, or no flag has switched CUDA on.")
)

// Builds and stored files.
var (
	FlagRefused = define("flag-refused", Error,
		"A compiler flag has no meaning for the chosen device compiler, or cannot be passed to it intact.")
	WarningAsError = define("warning-as-error", Error,
		"`-Werror` stopped a CUDA source at a warning of nvcc, or at one about the host code that nvcc rewrote.")
	DeviceLinkFailed = define("device-link-failed", Error,
		"The relocatable device code of one program has no architecture or format in common.")
	MixedToolkits = define("mixed-toolkits", Error,
		"One target would be built from the compiler, headers or libraries of two CUDA repositories.")
	CannotShip = define("cannot-ship", Error,
		"A bundle or an extension would not load on another machine.")
	UndeclaredHeader = define("undeclared-header", Error,
		"A source includes a file that neither its target nor a dependency declares.")
	UndeclaredKernel = define("undeclared-kernel", Error,
		"A plain `cc_library` has a kernel, and neither `-x cuda` nor a dependency on CUDA.")
	GPUsLacking = define("gpus-lacking", Error,
		"A test asks for more GPUs, or larger ones, than it can see.")
	GPUsUnreadable = define("gpus-unreadable", Error,
		"The machine has NVIDIA's driver or a GPU, and its GPUs could not be listed.")
	ToolNotFound = define("tool-not-found", Error,
		"The toolkit lacks compute-sanitizer, cuda-gdb or ncu, and a command asks for it.")
	BadStoredFile = define("bad-stored-file", Error,
		"A saved configuration, lock file or manifest is damaged, or comes from a newer release.")
)
