// Package request says what is to be compiled or linked. The rules' verbs and the command-line adapter both build
// one, and the packages of the compilers turn it into jobs.
package request

import (
	"cmp"
	"slices"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/driver/argv"
)

// Request is one compile or link, with its flags sorted by whom each is for.
type Request struct {
	// HostFlags holds all that a host compiler understands, in order. That includes the files of a command line.
	HostFlags   []argv.Option
	DeviceFlags []argv.DeviceOption
	// ClangFlags are CUDA flags that only clang has.
	ClangFlags []argv.Option
	Archs      Archs

	Inputs []string
	Output string
	// Language is what -x says of the inputs.
	Language string
	// Emit is "ptx", "cubin" or "fatbin" in place of an object.
	Emit string

	Compiles     bool
	Relocatable  bool
	LinkTimeOpt  bool
	DeviceDebug  bool
	LineInfo     bool
	ShowCommands bool
	// Keyed is set if the command line holds the identity of the toolkit and the architectures.
	Keyed bool
	// Rewritten is set once the host's share differs from the command line.
	Rewritten bool
}

// Refuse explains why a flag cannot be honoured.
func Refuse(flag, format string, args ...any) *diag.Diagnostic {
	return diag.New(diag.FlagRefused, "The flag %s was refused: "+format, append([]any{flag}, args...)...)
}

// Add sorts in options that may be for any of the compilers.
func (r *Request) Add(options []argv.Option) error {
	for _, option := range options {
		r.noteLanguage(option.Language())
		if !option.IsForCudacc() {
			r.addForHost(option)
			continue
		}
		r.Rewritten = true
		if err := r.addForCudacc(option); err != nil {
			return err
		}
	}
	return nil
}

// noteLanguage follows gcc, where -x is about the inputs after it. If none was before them, a later one counts too.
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
	if device, ok := option.AsDevice(); ok {
		r.addForDevice(device)
		return nil
	}
	switch {
	case option.NamesClangArchitecture():
		r.Archs.inClangSpelling = append(r.Archs.inClangSpelling, option)
	case option.IsClangCuda():
		r.ClangFlags = append(r.ClangFlags, option)
	case option.Is(argv.ShowCommands):
		r.ShowCommands = true
	case option.Is(argv.OwnPrefix + "archs"):
		r.Archs.OfTarget = option.Value
	case option.Is(argv.OwnPrefix + "build-archs"):
		r.Archs.OfBuild = option.Value
	case option.Is(argv.OwnPrefix + "emit"):
		r.Emit = option.Value
	case option.Is(argv.OwnPrefix + "key"):
		r.Keyed = true
	case option.Is(argv.OwnPrefix + "note"): // Its text is for the error of a compiler that is not cudacc.
	case option.Begins(argv.OwnPrefix):
		return Refuse(option.String(), "cudacc has no such flag.")
	}
	return nil
}

func (r *Request) addForDevice(option argv.DeviceOption) {
	switch option.Name {
	case "--compiler-options":
		r.HostFlags = append(r.HostFlags, argv.Split(argv.SplitNvccList(option.Value)...)...)
	case "--relocatable-device-code":
		r.Relocatable = option.Value != "false"
	case "--device-debug":
		r.DeviceDebug = true
	case "--generate-line-info":
		r.LineInfo = true
	case "--dlink-time-opt":
		r.LinkTimeOpt = true
		r.Relocatable = true
	case "--generate-code", "--gpu-architecture", "--gpu-code":
		r.Archs.InNvccSpelling = append(r.Archs.InNvccSpelling, option)
	default:
		r.DeviceFlags = append(r.DeviceFlags, option)
	}
}

// HasKernels reports whether the device compiler is to compile the inputs of a command line.
func (r *Request) HasKernels() bool {
	switch r.Language {
	case argv.CUDA:
		isCxx := func(input string) bool { return r.Compiles && !argv.IsCOrAssembly(input) }
		return slices.ContainsFunc(r.Inputs, isCxx) || slices.ContainsFunc(r.Inputs, argv.IsCudaSource)
	case "", "none":
		return slices.ContainsFunc(r.Inputs, argv.IsCudaSource)
	}
	return false // nvcc preprocesses a .cu file by giving it to its host compiler with -x c++.
}

// Take removes the host flags that a predicate accepts, and returns them.
func (r *Request) Take(accept func(argv.Option) bool) []argv.Option {
	var taken, kept []argv.Option
	for _, option := range r.HostFlags {
		if accept(option) {
			taken = append(taken, option)
		} else {
			kept = append(kept, option)
		}
	}
	r.HostFlags = kept
	return taken
}

// Has reports whether one of the host flags has a name.
func (r *Request) Has(name string) bool {
	return slices.ContainsFunc(r.HostFlags, func(option argv.Option) bool { return option.Is(name) })
}

// HasDevice reports whether one of the device flags has a name.
func (r *Request) HasDevice(name string) bool {
	return slices.ContainsFunc(r.DeviceFlags, func(option argv.DeviceOption) bool { return option.Name == name })
}
