// Package request describes one compile or link. cudacc's verbs and its adapter both build a Request, and the packages
// nvcc, clang, sycl and link turn it into jobs.
package request

import (
	"cmp"
	"slices"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/driver/argv"
)

// OptixIR is the format that OptiX loads.
const OptixIR = "optixir"

// Request is one compile or link, with its flags sorted by the compiler that each is for.
type Request struct {
	// HostFlags has the options for the host compiler, in order. They include the input files of a command line.
	HostFlags   []argv.Option
	DeviceFlags []argv.DeviceOption
	// ClangFlags are CUDA flags that only clang has.
	ClangFlags []argv.Option
	Archs      Archs

	// Options is the whole command line, before sorting. ResponseFiles were read to expand it.
	Options       []argv.Option
	ResponseFiles []string
	// ExtraDependencies are files that cudacc read itself, and that a CUDA source's dependency file must list.
	ExtraDependencies []string

	Inputs []string
	Output string
	// Language is the value of -x.
	Language string
	// Emit is "ptx", "cubin", "fatbin" or OptixIR in place of an object.
	Emit string

	// Compiles is false for a link.
	Compiles     bool
	Relocatable  bool
	LinkTimeOpt  bool
	DeviceDebug  bool
	LineInfo     bool
	ShowCommands bool
	// TensorFlowDefaults asks for the flags that TensorFlow's wrapper gives nvcc, except those of FeaturesOff.
	TensorFlowDefaults bool
	FeaturesOff        []string
	// HasCacheKey is set if the command line has a digest of the toolkit and the architectures, for Bazel's cache key.
	HasCacheKey bool
	// Rewritten is set if HostFlags differ from the command line, which the host compiler then cannot take unchanged.
	Rewritten bool
}

// Refuse returns the error for a flag that cannot be honoured. The format gives the reason.
func Refuse(flag, format string, args ...any) *diag.Diagnostic {
	return diag.New(diag.FlagRefused, "The flag %s was refused: "+format, append([]any{flag}, args...)...)
}

// Parse expands the response files in a command line, and sorts its options.
func Parse(dialect argv.Dialect, args []string) (*Request, error) {
	words, files, err := dialect.Expand(args)
	if err != nil {
		return nil, err
	}
	r := &Request{Options: dialect.Split(words...), ResponseFiles: files}
	return r, r.Add(r.Options)
}

// Add puts each option into the field for its compiler.
func (r *Request) Add(options []argv.Option) error {
	for len(options) > 0 {
		forHost, count := compilerOptions(options)
		if count > 0 {
			r.HostFlags = append(r.HostFlags, forHost...)
			r.Rewritten = true
			options = options[count:]
			continue
		}
		option := options[0]
		options = options[1:]
		r.noteLanguage(option.Language())
		if !option.IsForCudacc() {
			r.addForHost(option)
		} else if err := r.addForCudacc(option); err != nil {
			return err
		}
	}
	return nil
}

// compilerOptions parses the leading -Xcompiler options together, since one may hold a flag and the next its value.
func compilerOptions(options []argv.Option) (forHost []argv.Option, count int) {
	var words []string
	for _, option := range options {
		device, _ := option.AsDevice()
		if device.Name != "--compiler-options" {
			break
		}
		words = append(words, argv.SplitNvccList(device.Value)...)
		count++
	}
	forHost = argv.SplitGcc(words...)
	for i := range forHost {
		forHost[i].ForHost = true
	}
	return forHost, count
}

// noteLanguage records a -x. As in gcc it applies to the inputs after it, but one that follows the inputs also counts
// if none came before them.
func (r *Request) noteLanguage(language string) {
	if len(r.Inputs) == 0 {
		r.Language = cmp.Or(language, r.Language)
	} else {
		r.Language = cmp.Or(r.Language, language)
	}
}

func (r *Request) addForHost(option argv.Option) {
	r.HostFlags = append(r.HostFlags, option)
	switch {
	case option.IsInput():
		r.Inputs = append(r.Inputs, option.Value)
	case option.Is("-o"):
		r.Output = option.Value
	case option.StopsBeforeLinking():
		r.Compiles = true
	}
}

func (r *Request) addForCudacc(option argv.Option) error {
	r.Rewritten = true
	if device, ok := option.AsDevice(); ok {
		return r.addForDevice(device)
	}
	switch {
	case option.NamesClangArchitecture():
		r.Archs.clangOptions = append(r.Archs.clangOptions, option)
	case option.IsClangCuda():
		r.ClangFlags = append(r.ClangFlags, option)
	case option.Is(argv.ShowCommands):
		r.ShowCommands = true
	case option.Is(argv.CudaccPrefix + "archs"):
		r.Archs.FromTarget = option.Value
	case option.Is(argv.CudaccPrefix + "build-archs"):
		r.Archs.FromBuildFlag = option.Value
	case option.Is(argv.CudaccPrefix + "no-build-archs"):
		r.Archs.IgnoresBuildFlag = true
	case option.Is(argv.CudaccPrefix + "emit"):
		r.Emit = option.Value
	case option.Is(argv.CudaccPrefix + "like-tensorflow"):
		r.TensorFlowDefaults = true
	case option.Is(argv.CudaccPrefix + "feature-off"):
		r.FeaturesOff = append(r.FeaturesOff, option.Value)
	case option.Is(argv.CudaccPrefix + "key"):
		r.HasCacheKey = true
	case option.Is(argv.CudaccPrefix + "note"): // Any other compiler fails at this flag, and so shows its text.
	case option.Begins(argv.CudaccPrefix):
		return Refuse(option.String(), "cudacc has no such flag.")
	}
	return nil
}

func (r *Request) addForDevice(option argv.DeviceOption) error {
	if refusal, ok := option.Refusal(); ok {
		return Refuse(option.Written, "%s", refusal.Reason).WithFix("%s", refusal.Fix)
	}
	if option.IsSwitch() && option.Value != "true" && option.Value != "false" {
		return Refuse(option.Written, "its value is true or false.").WithFix("Write %s=true or =false.", option.Name)
	}
	switch option.Name {
	case "--relocatable-device-code":
		r.Relocatable = option.Value == "true"
	case "--device-c":
		r.Relocatable = true
	case "--device-w":
		r.Relocatable = false
	case "--device-debug":
		r.DeviceDebug = true
	case "--generate-line-info":
		r.LineInfo = true
	case "--dlink-time-opt", "--lto":
		r.LinkTimeOpt = true
	case "--generate-code", "--gpu-architecture", "--gpu-code":
		r.Archs.NvccOptions = append(r.Archs.NvccOptions, option)
	default:
		r.DeviceFlags = append(r.DeviceFlags, option)
	}
	return nil
}

// IsCudaCommand reports whether a command line may have nvcc's flags. A C source in a CUDA target gets them too.
func (r *Request) IsCudaCommand() bool {
	return r.HasKernels() || r.Compiles && r.Language == argv.CUDA
}

// HasKernels reports whether the device compiler is to compile the inputs of a command line.
func (r *Request) HasKernels() bool {
	switch r.Language {
	case argv.CUDA:
		if source, ok := r.Source(); ok {
			return !argv.IsCOrAssembly(source)
		}
		isCxx := func(input string) bool { return r.Compiles && !argv.IsCOrAssembly(input) }
		return slices.ContainsFunc(r.Inputs, isCxx) || slices.ContainsFunc(r.Inputs, argv.IsCudaSource)
	case "", "none":
		return slices.ContainsFunc(r.Inputs, argv.IsCudaSource)
	}
	return false // nvcc preprocesses a .cu file by giving it to its host compiler with -x c++.
}

// Select returns the host flags that a predicate accepts.
func (r *Request) Select(accept func(argv.Option) bool) []argv.Option {
	return slices.DeleteFunc(slices.Clone(r.HostFlags), func(option argv.Option) bool { return !accept(option) })
}

// Take removes the host flags that a predicate accepts, and returns them.
func (r *Request) Take(accept func(argv.Option) bool) []argv.Option {
	taken := r.Select(accept)
	r.HostFlags = slices.DeleteFunc(slices.Clone(r.HostFlags), accept)
	return taken
}

// Has reports whether the host flags include one of the named ones.
func (r *Request) Has(names ...string) bool {
	return slices.ContainsFunc(r.HostFlags, argv.Named(names...))
}

// OnlyChecksSyntax reports whether a command names an output that the compiler does not write, as the commands of
// Bazel's parse_headers do.
func (r *Request) OnlyChecksSyntax() bool { return r.Output != "" && r.Has("-fsyntax-only") }

// LastDevice returns the last value of one of nvcc's options, or "".
func (r *Request) LastDevice(name string) string {
	value := ""
	for _, option := range r.DeviceFlags {
		if option.Name == name {
			value = option.Value
		}
	}
	return value
}

// TakeDevice removes the named device flags.
func (r *Request) TakeDevice(names ...string) {
	isNamed := func(option argv.DeviceOption) bool { return slices.Contains(names, option.Name) }
	r.DeviceFlags = slices.DeleteFunc(r.DeviceFlags, isNamed)
}

// HasDevice reports whether the device flags include the named one.
func (r *Request) HasDevice(name string) bool {
	return slices.ContainsFunc(r.DeviceFlags, func(option argv.DeviceOption) bool { return option.Name == name })
}
