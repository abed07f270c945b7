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

// numbersOf has nvcc's numbers for those of gcc's warnings that nvcc gives unasked.
var numbersOf = map[string]string{
	"deprecated-declarations": "1215,1444",
	"unused":                  "177,550",
	"unused-but-set-variable": "550",
	"unused-function":         "177",
	"unused-variable":         "177",
}

// promoteWarnings applies gcc's -Werror to nvcc, which alone sees device code.
func promoteWarnings(job *run.Job, tools *config.Toolchain, c *request.Compile) {
	areErrors := false
	var excused []string
	for _, option := range c.HostFlags {
		if option.Is("-Werror", "-Wno-error") && !option.ForHost {
			areErrors = option.Is("-Werror")
		}
		if name, ok := strings.CutPrefix(option.Name, "-Wno-"); ok {
			excused = append(excused, argv.SplitNvccList(numbersOf[strings.TrimPrefix(name, "error=")])...)
		}
	}
	syntax, _ := nvcchelp.Find(tools.Toolkit.NvccSyntax, "--Werror")
	if !areErrors || c.Has("-w") || syntax.Allowed != nil && !slices.Contains(syntax.Allowed, "all-warnings") {
		return
	}
	job.Add("--Werror=all-warnings")
	job.Explain = explainPromoted
	for _, number := range excused {
		job.Add("-Xcudafe", "--diag_suppress="+number)
	}
}

// captured returns each text that a pattern's group matches in some messages, once.
func captured(pattern, messages string) (texts []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(messages, -1) {
		if !slices.Contains(texts, match[1]) {
			texts = append(texts, match[1])
		}
	}
	return texts
}

// explainPromoted goes by nvcc's habit of printing a number only for what could be a warning.
func explainPromoted(messages string) error {
	numbers := captured(`: error #(\d+)-D: `, messages)
	if numbers == nil {
		return nil
	}
	return diag.New(diag.WarningAsError, "The flag -Werror makes errors of nvcc's warnings too.").
		WithFix("Mend the source, or add --diag-suppress=%s or -Wno-error to the target's copts. "+
			"To have -Werror for the host compiler alone, write -Xcompiler=-Werror in its place.",
			strings.Join(numbers, ","))
}

// explainRewritten reads the names of warnings in the form of gcc and in that of clang.
func explainRewritten(messages string) error {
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

// fatalKindsForHost returns gcc's flags for the kinds of nvcc's --Werror that it has.
func fatalKindsForHost(c *request.Compile) []string {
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

// judgesHostCode reports whether the host compiler would object to code that nvcc generates.
func judgesHostCode(c *request.Compile) bool {
	return c.MakesObject() &&
		(slices.ContainsFunc(c.HostFlags, argv.Option.MakesWarningsStrict) || fatalKindsForHost(c) != nil)
}

// amongUsersLines are the warnings about what nvcc writes into the user's own lines, where it cannot be set apart.
var amongUsersLines = strings.Fields(`-Wno-psabi -Wno-redundant-decls -Wno-zero-as-null-pointer-constant`)

// amongUsersLinesForClang has those that only clang gives, and those about the flags that have no work left.
var amongUsersLinesForClang = strings.Fields(`-Wno-unknown-warning-option -Wno-unused-command-line-argument
	-Wno-gnu-line-marker -Wno-reserved-identifier -Wno-missing-variable-declarations -Wno-parentheses-equality`)

// noinlineForHostCode defines a word that nvcc writes under -G, and that it defines for -c and not for --cuda.
const noinlineForHostCode = `#ifndef __CUDACC__
#define __noinline__ __attribute__((noinline))
#endif
`

// compileHostCodeApart has nvcc stop at the host code, and compiles that with nvcc's share marked as a system header.
func compileHostCodeApart(job *run.Job, tools *config.Toolchain, c *request.Compile) ([]*run.Job, error) {
	hostCode := job.Scratch + "/host.ii"
	hostFlags := slices.DeleteFunc(slices.Clone(c.HostFlags), argv.Named("-D", "-U", "-include", "-imacros"))
	flags := append(fatalKindsForHost(c), argv.Flatten(hostFlags)...)
	if c.HasDevice("--no-exceptions") {
		flags = append(flags, "-fno-exceptions")
	}
	flags = append(flags, amongUsersLines...)
	if tools.HostCompiler.Kind == compilers.KindClang {
		flags = append(flags, amongUsersLinesForClang...)
	}
	host := job.Next(tools.HostCompiler.Path)
	host.Explain = explainRewritten
	host.AddForGcc(append(flags, "-x", "c++-cpp-output", "-c", hostCode, "-o", c.Output))

	// To a pedantic preprocessor, nvcc's line markers are an extension.
	c.Take(argv.Option.IsPedantic)
	job.Add("--cuda")
	if c.DeviceDebug {
		PassToHost(job, []string{"-include", job.File(".h", noinlineForHostCode)})
	}
	err := addGccSide(job, tools, c)
	addFiles(job, c, hostCode)
	job.Then(markGenerated{file: hostCode, scratch: job.Scratch})
	return []*run.Job{job, host}, err
}

// markGenerated flags the line markers of nvcc's own files as those of a system header.
type markGenerated struct{ file, scratch string }

func (m markGenerated) Do() error {
	text, err := os.ReadFile(m.file)
	if err != nil {
		return err
	}
	ownFile := `(?:[^"\n]*\.cudafe1\.stub\.c|nvcc_internal_\w+|` + regexp.QuoteMeta(m.scratch) + `/[^"\n]*\.fatbin\.c)`
	marker := regexp.MustCompile(`^# \d+ "` + ownFile + `"( [12])?\n`)
	// A lambda's type names the function that it is in, and ISO C++ forbids that of main.
	text = bytes.ReplaceAll(text, []byte("(& ::main)"), []byte("(__extension__ & ::main)"))
	var marked []byte
	for line := range bytes.Lines(text) {
		if line[0] == '#' && marker.Match(line) {
			marked = append(marked, bytes.TrimSpace(line)...)
			line = []byte(" 3\n")
		}
		marked = append(marked, line...)
	}
	return os.WriteFile(m.file, marked, 0o666)
}
