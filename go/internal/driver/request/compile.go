package request

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/run"
)

// Compile is a request to compile one source. The flags that name its files are taken out of HostFlags.
type Compile struct {
	*Request
	Source string
	// IsHeader is set if the source is a header, which is compiled only to check it.
	IsHeader bool
	// Piece is this action's output in a split compile, if other actions work on the same object at the same time. It
	// gives each of them its own scratch directory.
	Piece string
	// DependencyFlag is -MD or -MMD if Dependencies are wanted.
	DependencyFlag string
	Dependencies   run.DependencyFile
}

// CompileOf returns the request to compile a given source. Any other word that looks like an input stays among the
// flags, as the value of a flag that package argv does not know.
func CompileOf(r *Request, source, output string, msvc bool) (*Compile, error) {
	c := &Compile{Request: r, Source: source}
	c.Output, c.Dependencies.Extra = output, r.ExtraDependencies
	if err := c.refuseLookalikes(); err != nil {
		return nil, err
	}
	if len(r.Take(argv.Option.ChecksHeader)) > 0 {
		c.IsHeader = true
		r.Take(argv.Option.MakesNoCode)
	}
	r.Take(func(option argv.Option) bool {
		isSource := option.IsInput() && option.Value == source
		return isSource || option.Is("-o", "-c", "-x")
	})
	if !msvc { // For cl.exe, -MD and -MT choose the C runtime.
		r.HostFlags = argv.InUsualSpelling(r.HostFlags)
		c.readDependencyFlags(r.Take(argv.Option.AsksForDependencies))
		r.Take(argv.Option.OnlyLinks)
	}
	// Link-time optimisation needs a device link, which a file of device code never has.
	c.LinkTimeOpt = c.LinkTimeOpt && c.Emit == ""
	c.Relocatable = c.Relocatable || c.LinkTimeOpt
	return c, nil
}

// refuseLookalikes refuses an unknown flag that gcc would misread as -o, -u, -l or -x with a joined value.
func (c *Compile) refuseLookalikes() error {
	const fix = "Correct or remove it. `nvcc --help` lists nvcc's options; put any other behind -nvcc_options=."
	for _, option := range c.HostFlags {
		switch {
		case option.IntendedNvccOption() != "":
			return Refuse(option.String(), "no compiler has it.").WithFix("Write %s.", option.IntendedNvccOption())
		case option.Is("-o") && option.Value != c.Output:
			return Refuse(option.String(), "it would name a second output, beside %s.", c.Output).WithFix(fix)
		case option.Is("-x") && !option.ChecksHeader() && !slices.Contains([]string{"c++", "none"}, option.Value):
			return Refuse(option.String(), "it would give the CUDA source %s another language.", c.Source).WithFix(fix)
		}
	}
	return nil
}

// CompileFromCommandLine is CompileOf for a command line that names the source and the output itself.
func CompileFromCommandLine(r *Request, msvc bool) (*Compile, error) {
	source, ok := r.Source()
	if !ok {
		const format = "CUDA sources are compiled one at a time and with -c, but this command has %s."
		return nil, diag.New(diag.FlagRefused, format, strings.Join(r.Inputs, " ")).
			WithFix("Compile each to an object, and link the objects.")
	}
	if !slices.Contains([]string{"", "ptx", "cubin", "fatbin"}, r.Emit) {
		return nil, Refuse(argv.CudaccPrefix+"emit="+r.Emit, "the formats are ptx, cubin and fatbin.")
	}
	output := r.Output
	if output == "" && !r.Has("-E") {
		output = withoutExtension(path.Base(source)) + ".o"
	}
	return CompileOf(r, source, output, msvc)
}

// Source returns the one source of a compile. Bazel puts it after -c. Other words that look like inputs may be the
// values of flags that package argv does not know.
func (r *Request) Source() (source string, ok bool) {
	if r.Compiles && len(r.Inputs) == 1 {
		return r.Inputs[0], true
	}
	for i := 1; i < len(r.HostFlags); i++ {
		before, option := r.HostFlags[i-1], r.HostFlags[i]
		switch {
		case option.IsInput() && before.IsInput():
			return "", false
		case option.IsInput() && before.Is("-c"):
			source = option.Value
		}
	}
	return source, source != ""
}

func (c *Compile) readDependencyFlags(options []argv.Option) {
	for _, option := range options {
		switch option.Name {
		case "-MD", "-MMD":
			c.DependencyFlag = option.Name
		case "-MF":
			c.Dependencies.Path = option.Value
		case "-MT", "-MQ":
			c.Dependencies.Target = option.Value
		}
	}
	c.Dependencies.Path = cmp.Or(c.Dependencies.Path, c.UsualDependencyPath())
	c.Dependencies.Target = cmp.Or(c.Dependencies.Target, c.Output)
}

// UsualDependencyPath returns where a compiler writes the dependency file without -MF.
func (c *Compile) UsualDependencyPath() string { return withoutExtension(c.Output) + ".d" }

// MakesObject reports whether the output is an object file, and not device code, assembly or preprocessed text.
func (c *Compile) MakesObject() bool { return c.Emit == "" && !c.Has("-E", "-S") }

func withoutExtension(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
