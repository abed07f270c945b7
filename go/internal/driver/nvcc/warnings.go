// This file applies -Werror and -pedantic to the user's code, but not to the code that nvcc generates.

package nvcc

import (
	"bytes"
	"os"
	"regexp"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/cuda/nvcchelp"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/request"
	"cuda_configure/go/internal/driver/run"
)

// warningNumbers maps the names of gcc's warnings to the numbers of nvcc's equivalents that are on by default.
var warningNumbers = map[string]string{
	"deprecated-declarations": "1215,1444",
	"unused":                  "177,550",
	"unused-but-set-variable": "550",
	"unused-function":         "177",
	"unused-variable":         "177",
}

// promoteWarnings applies gcc's -Werror to nvcc, which alone sees device code.
func promoteWarnings(job *run.Job, tools *config.Toolchain, c *request.Compile) {
	areErrors := false
	var suppressed []string
	for _, option := range c.HostFlags {
		if option.Is("-Werror", "-Wno-error") && !option.ForHost {
			areErrors = option.Is("-Werror")
		}
		if name, ok := strings.CutPrefix(option.Name, "-Wno-"); ok {
			suppressed = append(suppressed, argv.SplitNvccList(warningNumbers[strings.TrimPrefix(name, "error=")])...)
		}
	}
	syntax, _ := nvcchelp.Find(tools.Toolkit.NvccSyntax, "--Werror")
	if !areErrors || c.Has("-w") || syntax.Allowed != nil && !slices.Contains(syntax.Allowed, "all-warnings") {
		return
	}
	job.Add("--Werror=all-warnings")
	job.Explain = explainNvccWerror
	for _, number := range suppressed {
		job.Add("-Xcudafe", "--diag_suppress="+number)
	}
}

// captured returns each distinct text that a pattern's first group matches in the messages.
func captured(pattern, messages string) (texts []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(messages, -1) {
		if !slices.Contains(texts, match[1]) {
			texts = append(texts, match[1])
		}
	}
	return texts
}

// explainNvccWerror explains the errors that -Werror made of nvcc's warnings. nvcc prints a number only for those.
func explainNvccWerror(messages string) error {
	numbers := captured(`: error #(\d+)-D: `, messages)
	if numbers == nil {
		return nil
	}
	return diag.New(diag.WarningAsError, "The flag -Werror makes errors of nvcc's warnings too.").
		WithFix("Mend the source, or add --diag-suppress=%s or -Wno-error to the target's copts. "+
			"To have -Werror for the host compiler alone, write -Xcompiler=-Werror in its place.",
			strings.Join(numbers, ","))
}

// explainHostWerror explains the host compiler's -Werror errors, which may be about code that nvcc generated.
func explainHostWerror(messages string) error {
	names := captured(`\[-Werror(?:=|,-W)([\w+-]+)=?\]`, messages)
	if names == nil {
		return nil
	}
	const problem = "The host compiler judged this source as nvcc rewrote it, " +
		"with no comments, and with casts and semicolons of nvcc's own."
	return diag.New(diag.WarningAsError, problem).
		WithFix("If the source itself is not at fault, add -Wno-%s to the target's copts.",
			strings.Join(names, " -Wno-"))
}

// werrorFlagsForHost translates the values of nvcc's --Werror into the host compiler's flags, where it has any.
func werrorFlagsForHost(c *request.Compile) []string {
	var flags []string
	for _, option := range c.DeviceFlags {
		if option.Name != "--Werror" {
			continue
		}
		for _, kind := range argv.SplitNvccList(option.Value) {
			translated, _ := argv.DeviceOption{Name: option.Name, Value: kind}.ForClang()
			flags = append(flags, translated...)
		}
	}
	return flags
}

// hasStrictHostWarnings reports whether the host compiler's warnings are so strict that nvcc's generated code could
// fail.
func hasStrictHostWarnings(c *request.Compile) bool {
	return c.MakesObject() &&
		(slices.ContainsFunc(c.HostFlags, argv.Option.MakesWarningsStrict) || werrorFlagsForHost(c) != nil)
}

// generatedCodeWarnings silences the warnings about code that nvcc inserts into the user's own lines, where it cannot
// be marked as a system header.
var generatedCodeWarnings = strings.Fields(`-Wno-psabi -Wno-redundant-decls -Wno-zero-as-null-pointer-constant`)

// generatedCodeWarningsOfClang adds the warnings that only clang gives, and those about flags that are unused by then.
var generatedCodeWarningsOfClang = strings.Fields(`-Wno-unknown-warning-option -Wno-unused-command-line-argument
	-Wno-gnu-line-marker -Wno-reserved-identifier -Wno-missing-variable-declarations -Wno-parentheses-equality`)

// noinlineForHostCode defines __noinline__, which nvcc emits under -G. nvcc defines it for -c, but not for --cuda.
const noinlineForHostCode = `#ifndef __CUDACC__
#define __noinline__ __attribute__((noinline))
#endif
`

// compileHostCodeSeparately returns two jobs. nvcc only generates the host code, and then the host compiler compiles
// it, with nvcc's additions marked as a system header so that they cause no warnings.
func compileHostCodeSeparately(job *run.Job, tools *config.Toolchain, c *request.Compile) ([]*run.Job, error) {
	hostCode := job.Scratch + "/host.ii"
	hostFlags := slices.DeleteFunc(slices.Clone(c.HostFlags), argv.Named("-D", "-U", "-include", "-imacros"))
	flags := append(werrorFlagsForHost(c), argv.Flatten(hostFlags)...)
	if c.HasDevice("--no-exceptions") {
		flags = append(flags, "-fno-exceptions")
	}
	flags = append(flags, generatedCodeWarnings...)
	if tools.HostCompiler.Kind == compilers.KindClang {
		flags = append(flags, generatedCodeWarningsOfClang...)
	}
	host := job.Next(tools.HostCompiler.Path)
	host.Explain = explainHostWerror
	host.AddForGcc(append(flags, "-x", "c++-cpp-output", "-c", hostCode, "-o", c.Output))

	// A pedantic preprocessor would warn that nvcc's line markers are an extension.
	c.Take(argv.Option.IsPedantic)
	job.Add("--cuda")
	if c.DeviceDebug {
		PassToHost(job, []string{"-include", job.File(".h", noinlineForHostCode)})
	}
	err := addGccFlags(job, tools, c)
	addFiles(job, c, hostCode)
	job.Then(func() error { return markGenerated(hostCode, job.Scratch) })
	return []*run.Job{job, host}, err
}

// markGenerated marks the lines from nvcc's generated files as lines of a system header.
func markGenerated(file, scratch string) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	ownFile := `(?:[^"\n]*\.cudafe1\.stub\.c|nvcc_internal_\w+|` + regexp.QuoteMeta(scratch) + `/[^"\n]*\.fatbin\.c)`
	marker := regexp.MustCompile(`^# \d+ "` + ownFile + `"( [12])?\n`)
	// The type of a device lambda takes the address of the enclosing function, which ISO C++ forbids for main.
	text = bytes.ReplaceAll(text, []byte("(& ::main)"), []byte("(__extension__ & ::main)"))
	var marked []byte
	for line := range bytes.Lines(text) {
		if line[0] == '#' && marker.Match(line) {
			marked = append(marked, bytes.TrimSpace(line)...)
			line = []byte(" 3\n")
		}
		marked = append(marked, line...)
	}
	return os.WriteFile(file, marked, 0o666)
}
