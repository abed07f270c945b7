package argv

import "strings"

// NvccOption is an option of nvcc that users write in copts, directly or after -nvcc_options.
type NvccOption struct {
	// Long is its name in a DeviceOption.
	Long       string
	short      string
	takesValue bool
	// clang gives the same effect under clang. It is nil, or returns false, where there is no such flag.
	clang func(value string) ([]string, bool)
}

func always(flags ...string) func(string) ([]string, bool) {
	return func(string) ([]string, bool) { return flags, true }
}

func byValue(flags map[string]string) func(string) ([]string, bool) {
	return func(value string) ([]string, bool) {
		text, ok := flags[value]
		return strings.Fields(text), ok
	}
}

func each(flag string) func(string) ([]string, bool) {
	return func(values string) (flags []string, ok bool) {
		for _, value := range SplitNvccList(values) {
			flags = append(flags, flag, value)
		}
		return flags, true
	}
}

var nvccOptions = []NvccOption{
	// The request takes these in itself, for both compilers.
	{Long: "--compiler-options", short: "-Xcompiler", takesValue: true},
	{Long: "--relocatable-device-code", short: "-rdc", takesValue: true},
	{Long: "--device-debug", short: "-G"},
	{Long: "--generate-line-info", short: "-lineinfo"},
	{Long: "--dlink-time-opt", short: "-dlto"},

	// clang always allows what these three switch on.
	{"--expt-relaxed-constexpr", "-expt-relaxed-constexpr", false, always()},
	{"--expt-extended-lambda", "-expt-extended-lambda", false, always()},
	{"--extended-lambda", "-extended-lambda", false, always()},

	// These concern only nvcc's own diagnostics or speed.
	{"--allow-unsupported-compiler", "-allow-unsupported-compiler", false, always()},
	{"--Wno-deprecated-gpu-targets", "-Wno-deprecated-gpu-targets", false, always()},
	{"--forward-unknown-to-host-compiler", "-forward-unknown-to-host-compiler", false, always()},
	{"--diag-suppress", "-diag-suppress", true, always()},
	{"--threads", "", true, always()},

	{"--use_fast_math", "-use_fast_math", false,
		always("-Xarch_device", "-ffast-math", "-fcuda-flush-denormals-to-zero", "-fcuda-approx-transcendentals")},
	{"--ftz", "-ftz", true, byValue(map[string]string{
		"true":  "-fcuda-flush-denormals-to-zero",
		"false": "-fno-cuda-flush-denormals-to-zero",
	})},
	{"--fmad", "-fmad", true, byValue(map[string]string{
		"true":  "-Xarch_device -ffp-contract=fast",
		"false": "-Xarch_device -ffp-contract=off -Xcuda-ptxas --fmad=false",
	})},
	{"--prec-div", "-prec-div", true, byValue(map[string]string{"true": ""})},
	{"--prec-sqrt", "-prec-sqrt", true, nil},
	{"--default-stream", "-default-stream", true, byValue(map[string]string{
		"legacy":     "",
		"null":       "",
		"per-thread": "-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1",
	})},
	{"--maxrregcount", "-maxrregcount", true, func(count string) ([]string, bool) {
		return []string{"-Xcuda-ptxas", "--maxrregcount=" + count}, true
	}},
	{"--resource-usage", "-res-usage", false, always("-Xcuda-ptxas", "--verbose")},
	{"--ptxas-options", "-Xptxas", true, each("-Xcuda-ptxas")},
	{"--fatbin-options", "-Xfatbin", true, each("-Xcuda-fatbinary")},

	// The request reads architectures out of these.
	{Long: "--generate-code", short: "-gencode", takesValue: true},
	{Long: "--gpu-architecture", short: "-arch", takesValue: true},

	{Long: "--gpu-code", short: "-code", takesValue: true},
	{Long: "--cudafe-options", short: "-Xcudafe", takesValue: true},
	{Long: "--cicc-options", short: "-Xcicc", takesValue: true},
	{Long: "--nvlink-options", short: "-Xnvlink", takesValue: true},
	{Long: "--Werror", takesValue: true},
	{Long: "--diag-error", short: "-diag-error", takesValue: true},
	{Long: "--diag-warn", short: "-diag-warn", takesValue: true},
	{Long: "--dopt", short: "-dopt", takesValue: true},
	{Long: "--split-compile", short: "-split-compile", takesValue: true},
	{Long: "--compress-mode", short: "-compress-mode", takesValue: true},
	{Long: "--static-global-template-stub", short: "-static-global-template-stub", takesValue: true},
	{Long: "--device-entity-has-hidden-visibility", short: "-device-entity-has-hidden-visibility", takesValue: true},
	{Long: "--extra-device-vectorization", short: "-extra-device-vectorization"},
	{Long: "--source-in-ptx", short: "-src-in-ptx"},
	{Long: "--restrict", short: "-restrict"},
	{Long: "--no-compress", short: "-no-compress"},
	{Long: "--display-error-number", short: "-err-no"},
}

// LookUpNvcc returns the option of a long or short name, or nil.
func LookUpNvcc(name string) *NvccOption {
	for i := range nvccOptions {
		o := &nvccOptions[i]
		if name == o.Long || name == o.short && name != "" {
			return o
		}
	}
	return nil
}

// SplitNvccList reads a value as nvcc and then its shell do: commas and blanks separate, unless escaped or quoted.
func SplitNvccList(text string) []string { return splitWords(text, ", \t") }
