package driver

import "strings"

// nvccOption is an option of nvcc that users write in copts, directly or after -nvcc_options.
type nvccOption struct {
	long, short string
	takesValue  bool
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
		for _, value := range splitNvccList(values) {
			flags = append(flags, flag, value)
		}
		return flags, true
	}
}

var nvccOptions = []nvccOption{
	// The request takes these in itself, for both compilers.
	{long: "--compiler-options", short: "-Xcompiler", takesValue: true},
	{long: "--relocatable-device-code", short: "-rdc", takesValue: true},
	{long: "--device-debug", short: "-G"},
	{long: "--generate-line-info", short: "-lineinfo"},
	{long: "--dlink-time-opt", short: "-dlto"},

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

	{"--use_fast_math", "-use_fast_math", false, always("-Xarch_device", "-ffast-math", "-fcuda-flush-denormals-to-zero", "-fcuda-approx-transcendentals")},
	{"--ftz", "-ftz", true, byValue(map[string]string{"true": "-fcuda-flush-denormals-to-zero", "false": "-fno-cuda-flush-denormals-to-zero"})},
	{"--fmad", "-fmad", true, byValue(map[string]string{"true": "-Xarch_device -ffp-contract=fast", "false": "-Xarch_device -ffp-contract=off -Xcuda-ptxas --fmad=false"})},
	{"--prec-div", "-prec-div", true, byValue(map[string]string{"true": ""})},
	{"--prec-sqrt", "-prec-sqrt", true, nil},
	{"--default-stream", "-default-stream", true, byValue(map[string]string{"legacy": "", "null": "", "per-thread": "-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1"})},
	{"--maxrregcount", "-maxrregcount", true, func(count string) ([]string, bool) { return []string{"-Xcuda-ptxas", "--maxrregcount=" + count}, true }},
	{"--resource-usage", "-res-usage", false, always("-Xcuda-ptxas", "--verbose")},
	{"--ptxas-options", "-Xptxas", true, each("-Xcuda-ptxas")},
	{"--fatbin-options", "-Xfatbin", true, each("-Xcuda-fatbinary")},

	// The request reads architectures out of these.
	{long: "--generate-code", short: "-gencode", takesValue: true},
	{long: "--gpu-architecture", short: "-arch", takesValue: true},

	{long: "--gpu-code", short: "-code", takesValue: true},
	{long: "--cudafe-options", short: "-Xcudafe", takesValue: true},
	{long: "--cicc-options", short: "-Xcicc", takesValue: true},
	{long: "--nvlink-options", short: "-Xnvlink", takesValue: true},
	{long: "--Werror", takesValue: true},
	{long: "--diag-error", short: "-diag-error", takesValue: true},
	{long: "--diag-warn", short: "-diag-warn", takesValue: true},
	{long: "--dopt", short: "-dopt", takesValue: true},
	{long: "--split-compile", short: "-split-compile", takesValue: true},
	{long: "--compress-mode", short: "-compress-mode", takesValue: true},
	{long: "--static-global-template-stub", short: "-static-global-template-stub", takesValue: true},
	{long: "--device-entity-has-hidden-visibility", short: "-device-entity-has-hidden-visibility", takesValue: true},
	{long: "--extra-device-vectorization", short: "-extra-device-vectorization"},
	{long: "--source-in-ptx", short: "-src-in-ptx"},
	{long: "--restrict", short: "-restrict"},
	{long: "--no-compress", short: "-no-compress"},
	{long: "--display-error-number", short: "-err-no"},
}

func lookUpNvcc(name string) *nvccOption {
	for i := range nvccOptions {
		if o := &nvccOptions[i]; name == o.long || name == o.short && name != "" {
			return o
		}
	}
	return nil
}

// splitNvccList reads a value as nvcc and then its shell do: commas and blanks separate, unless escaped or quoted.
func splitNvccList(text string) []string {
	return splitWords(text, ", \t")
}

// deviceOption is an option for the device compiler, in nvcc's long spelling.
type deviceOption struct {
	name, value string
	// written is how the user wrote it, for messages.
	written string
}

func (d deviceOption) word() string {
	if d.value == "" {
		return d.name
	}
	return d.name + "=" + d.value
}

// fromTensorFlow reads the value of -nvcc_options: an option of nvcc without its dashes.
func fromTensorFlow(o option) deviceOption {
	name, value, _ := strings.Cut(strings.TrimLeft(o.value, "-"), "=")
	if name == "relaxed-constexpr" {
		name = "expt-relaxed-constexpr"
	}
	if known := lookUpNvcc("-" + name); known != nil {
		return deviceOption{known.long, value, o.String()}
	}
	return deviceOption{"--" + name, value, o.String()}
}
