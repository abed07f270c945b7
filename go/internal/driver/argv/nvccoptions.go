// This file lists the options that only nvcc has, with their equivalents under clang.

package argv

import "strings"

// nvccOption is an option that only nvcc has. An option that is only in the toolkit's `nvcc --help`, and in no table
// here, goes to nvcc unchanged and is refused under clang.
type nvccOption struct {
	long, short string
	takesValue  bool
	// gccHasShort is set if the short name means something else to gcc. Outside a CUDA source, gcc's meaning wins.
	gccHasShort bool
	// clang translates the option for clang. It is nil, or returns false, if clang has no equivalent.
	clang translation
}

// translation returns clang's flags for one value of an nvcc option.
type translation func(value string) (flags []string, ok bool)

func always(flags ...string) translation {
	return func(string) ([]string, bool) { return flags, true }
}

func byValue(flags map[string]string) translation {
	return func(value string) ([]string, bool) {
		text, ok := flags[value]
		return strings.Fields(text), ok
	}
}

func each(flag string) translation {
	return func(values string) (flags []string, ok bool) {
		for _, value := range SplitNvccList(values) {
			flags = append(flags, flag, value)
		}
		return flags, true
	}
}

// werrorFlags maps the values of nvcc's --Werror to clang's flags. clang always refuses a call across execution spaces.
var werrorFlags = map[string]string{
	"all-warnings":               "-Werror",
	"cross-execution-space-call": "",
	"deprecated-declarations":    "-Werror=deprecated-declarations",
	"reorder":                    "-Werror=reorder",
}

func translateWerror(kinds string) (flags []string, ok bool) {
	for _, kind := range SplitNvccList(kinds) {
		translated, ok := byValue(werrorFlags)(kind)
		if !ok {
			return nil, false
		}
		flags = append(flags, translated...)
	}
	return flags, true
}

// clangWarningFlags maps the numbers of nvcc's warnings to the flags that silence the same warnings in clang.
var clangWarningFlags = map[string]string{
	"177":  "-Wno-unused-variable -Wno-unused-function -Wno-unused-label",
	"550":  "-Wno-unused-but-set-variable",
	"1215": "-Wno-deprecated-declarations",
	"1444": "-Wno-deprecated-declarations",
}

func translateDiagSuppress(numbers string) (flags []string, ok bool) {
	for _, number := range SplitNvccList(numbers) {
		flags = append(flags, strings.Fields(clangWarningFlags[number])...)
	}
	return flags, true
}

func limitRegisters(count string) ([]string, bool) {
	return []string{"-Xcuda-ptxas", "--maxrregcount=" + count}, true
}

var nvccOptions = []nvccOption{
	// Package request turns these into fields of a Request, for both compilers.
	{long: "--compiler-options", short: "-Xcompiler", takesValue: true},
	{long: "--relocatable-device-code", short: "-rdc", takesValue: true},
	{long: "--device-c", short: "-dc"},
	{long: "--device-w", short: "-dw"},
	{long: "--device-debug", short: "-G"},
	{long: "--generate-line-info", short: "-lineinfo"},
	{long: "--dlink-time-opt", short: "-dlto"},
	{long: "--lto", short: "-lto", gccHasShort: true},
	{long: "--generate-code", short: "-gencode", takesValue: true},
	{long: "--gpu-architecture", short: "-arch", takesValue: true},
	{long: "--gpu-code", short: "-code", takesValue: true},

	// These depend on each other or on clang's release, so package clang translates them.
	{long: "--use_fast_math", short: "-use_fast_math"},
	{long: "--ftz", short: "-ftz", takesValue: true},
	{long: "--fmad", short: "-fmad", takesValue: true},
	{long: "--prec-div", short: "-prec-div", takesValue: true},
	{long: "--prec-sqrt", short: "-prec-sqrt", takesValue: true},
	{long: "--default-stream", short: "-default-stream", takesValue: true},

	// clang always allows what these three switch on.
	{long: "--expt-relaxed-constexpr", short: "-expt-relaxed-constexpr", clang: always()},
	{long: "--expt-extended-lambda", short: "-expt-extended-lambda", clang: always()},
	{long: "--extended-lambda", short: "-extended-lambda", clang: always()},

	// These concern only nvcc's own diagnostics, speed or command line.
	{long: "--allow-unsupported-compiler", short: "-allow-unsupported-compiler", clang: always()},
	{long: "--Wno-deprecated-gpu-targets", short: "-Wno-deprecated-gpu-targets", clang: always()},
	{long: "--forward-unknown-to-host-compiler", short: "-forward-unknown-to-host-compiler", clang: always()},
	{long: "--forward-unknown-to-host-linker", short: "-forward-unknown-to-host-linker", clang: always()},
	{long: "--forward-unknown-opts", short: "-forward-unknown-opts", clang: always()},
	{long: "--diag-suppress", short: "-diag-suppress", takesValue: true, clang: translateDiagSuppress},
	{long: "--threads", short: "-t", takesValue: true, gccHasShort: true, clang: always()},

	{long: "--maxrregcount", short: "-maxrregcount", takesValue: true, clang: limitRegisters},
	{long: "--resource-usage", short: "-res-usage", clang: always("-Xcuda-ptxas", "--verbose")},
	{long: "--ptxas-options", short: "-Xptxas", takesValue: true, clang: each("-Xcuda-ptxas")},
	{long: "--fatbin-options", short: "-Xfatbin", takesValue: true, clang: each("-Xcuda-fatbinary")},
	{long: "--no-exceptions", short: "-noeh", clang: always("-fno-exceptions")},
	{long: "--Werror", short: "-Werror", takesValue: true, gccHasShort: true, clang: translateWerror},

	// These are listed so that plain C++ compiles drop them, which lets users put them in --copt. The first two are
	// also missing from nvcc's help.
	{long: "--cudafe-options", short: "-Xcudafe", takesValue: true},
	{long: "--cicc-options", short: "-Xcicc", takesValue: true},
	{long: "--nvlink-options", short: "-Xnvlink", takesValue: true},
	{long: "--keep", short: "-keep"},
	{long: "--keep-dir", short: "-keep-dir", takesValue: true},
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

// lookUpNvcc returns the option with a given long or short name, or nil.
func lookUpNvcc(name string) *nvccOption {
	for i, option := range nvccOptions {
		if name == option.long || name == option.short {
			return &nvccOptions[i]
		}
	}
	return nil
}

// IntendedNvccOption returns the option of nvcc that differs from this one only in dashes and underscores, or "".
// gcc would take -use-fast-math for -u and -line-info for -l, and do nothing.
func (o Option) IntendedNvccOption() string {
	if o.ForHost || !HasAnyPrefix(o.String(), "-u", "-l") {
		return ""
	}
	letters := strings.NewReplacer("-", "", "_", "").Replace
	for _, option := range nvccOptions {
		if letters(o.String()) == letters(option.short) && o.String() != option.short {
			return option.long
		}
	}
	return ""
}

// SplitNvccList splits a list as nvcc and its shell do: at commas and blanks, unless they are escaped or quoted.
func SplitNvccList(text string) []string { return splitWords(text, ", \t") }
