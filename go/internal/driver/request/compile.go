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

// Compile is a request to compile one source, without the flags that name its files.
type Compile struct {
	*Request
	Source string
	// IsHeader is set if the source is a header, which is compiled only to check it.
	IsHeader bool
	// DependencyFlag is -MD or -MMD if Dependencies are wanted.
	DependencyFlag string
	Dependencies   run.DependencyFile
}

// CompileOf returns the request to compile a source that the caller knows. Other words that are no flags stay where
// they are: they are values of flags that the grammar does not know.
func CompileOf(r *Request, source, output string, msvc bool) *Compile {
	c := &Compile{Request: r, Source: source}
	c.Output = output
	r.Take(func(option argv.Option) bool {
		isSource := option.IsInput() && option.Value == source
		return isSource || option.Is("-o", "-c", "-x") || !msvc && option.AsksForDependencies()
	})
	return c
}

// NewCompile takes the files out of a request's host flags.
func NewCompile(r *Request, msvc bool) (*Compile, error) {
	if len(r.Inputs) != 1 || !r.Compiles {
		const format = "CUDA sources are compiled one at a time and with -c, but this command has %s."
		return nil, diag.New(diag.FlagRefused, format, strings.Join(r.Inputs, " ")).
			WithFix("Compile each to an object, and link the objects.")
	}
	if !slices.Contains([]string{"", "ptx", "cubin", "fatbin"}, r.Emit) {
		return nil, Refuse(argv.OwnPrefix+"emit="+r.Emit, "the formats are ptx, cubin and fatbin.")
	}
	c := &Compile{Request: r, Source: r.Inputs[0]}
	if c.Output == "" && !r.Has("-E") {
		c.Output = withoutExtension(path.Base(c.Source)) + ".o"
	}
	if len(r.Take(argv.Option.ChecksHeader)) > 0 {
		c.IsHeader = true
		r.Take(argv.Option.MakesNoCode)
	}
	r.Take(func(option argv.Option) bool { return option.IsInput() || option.Is("-o", "-c", "-x") })
	if !msvc { // There -MD and -MT choose the C runtime.
		c.readDependencyFlags(r.Take(argv.Option.AsksForDependencies))
	}
	return c, nil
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

// UsualDependencyPath returns where a compiler writes the dependency file if it is told no place.
func (c *Compile) UsualDependencyPath() string { return withoutExtension(c.Output) + ".d" }

func withoutExtension(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
