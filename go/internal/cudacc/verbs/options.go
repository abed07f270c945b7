package verbs

import (
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
)

// options declares, parses and documents the options of one verb.
type options struct {
	flags    flag.FlagSet
	declared []option
}

// option is one entry of a verb's help. The spelling is "name=FORMAT", or "name" for a switch.
type option struct{ spelling, help string }

// add declares an option whose value goes to target. The help of a switch or a list gets its default added here.
// Any other help must end with "Required." or with "Default: ...".
func (o *options) add(target any, spelling, help string) {
	name, _, _ := strings.Cut(spelling, "=")
	switch target := target.(type) {
	case *string:
		o.flags.StringVar(target, name, "", "")
	case *int:
		o.flags.IntVar(target, name, 0, "")
	case *version.V:
		o.flags.TextVar(target, name, *target, "")
	case *bool:
		o.flags.BoolVar(target, name, false, "")
		help += " Default: off."
	case *[]string:
		o.flags.Func(name, "", func(value string) error {
			*target = append(*target, value)
			return nil
		})
		help += " May be repeated. Default: none."
	}
	o.declared = append(o.declared, option{spelling, help})
}

// text declares an option with one string value, and returns where that value will be.
func (o *options) text(spelling, help string) *string {
	value := new(string)
	o.add(value, spelling, help)
	return value
}

func (o *options) help() (text string) {
	for _, each := range o.declared {
		text += fmt.Sprintf("\n  --%s\n      %s", each.spelling, strings.ReplaceAll(each.help, "\n", "\n      "))
	}
	return text + "\n  @FILE\n      Reads more options from FILE, one on each line.\n"
}

// parse also reads each @FILE, into which Bazel moves a long command line.
func (o *options) parse(args []string) error {
	var all []string
	for _, arg := range expandFlagBlock(args) {
		file, isFile := strings.CutPrefix(arg, "@")
		if !isFile {
			all = append(all, arg)
			continue
		}
		lines, err := config.ReadLines(file)
		if err != nil {
			return err
		}
		all = append(all, expandFlagBlock(lines)...)
	}
	o.flags.SetOutput(io.Discard)
	if err := o.flags.Parse(all); err != nil {
		return err
	}
	if rest := o.flags.Args(); slices.Index(rest, "--print-missing-file-dependencies") > 0 {
		// hedron_compile_commands takes the command from aquery, which prints the lists of files inline. Only the two
		// flags that it appends to them matter.
		return o.flags.Parse(rest[len(rest)-2:])
	}
	if o.flags.NArg() > 0 {
		const format = "%q is not an option; a flag of a long command must not have a line break"
		return fmt.Errorf(format, o.flags.Arg(0))
	}
	return nil
}

// expandFlagBlock turns each word between --cudacc-begin-flags and --cudacc-end-flags into a --flag. The rules pass
// compiler flags in that form so that tools which read Bazel's actions, as editors do, see them unchanged.
func expandFlagBlock(args []string) []string {
	before, flags, after := cutBlock(args, "flags")
	expanded := slices.Clone(before)
	for _, word := range flags {
		expanded = append(expanded, "--flag="+word)
	}
	return append(expanded, after...)
}

// cutBlock splits words around --cudacc-begin-NAME and --cudacc-end-NAME. Without those, all words are before.
func cutBlock(words []string, name string) (before, inside, after []string) {
	begin := slices.Index(words, argv.CudaccPrefix+"begin-"+name)
	end := slices.Index(words, argv.CudaccPrefix+"end-"+name)
	if begin < 0 || end < begin {
		return words, nil, nil
	}
	return words[:begin], words[begin+1 : end], words[end+1:]
}
