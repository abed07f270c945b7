// This file passes -D and -U through nvcc, with the results that they have under gcc.

package nvcc

import (
	"fmt"
	"slices"
	"strings"

	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/run"
)

// addMacros applies -D and -U to the source, but not again to the host code that nvcc generates from it. It returns the
// flags that must go to the host compiler.
func addMacros(job *run.Job, options []argv.Option) (forHost []string) {
	var header strings.Builder
	for _, macro := range finalMacros(options) {
		if macro.wasUndefined {
			forHost = append(forHost, "-U"+macro.name) // The host compiler sees these before nvcc's own -D.
		}
		switch {
		case macro.definition == "":
		case run.IsShellSafe(macro.definition):
			job.Add("-D" + macro.definition)
		default:
			header.WriteString(directive(macro.definition))
		}
	}
	if header.Len() == 0 {
		return forHost
	}
	// These definitions go into a header, since nvcc would pass them through a shell.
	return append(forHost, macrosOfSource(job, "#pragma GCC system_header\n"+header.String())...)
}

// macrosOfSource returns the host compiler's flags that apply preprocessor directives to the source alone. nvcc defines
// __CUDACC__ while it preprocesses the source, and not for the host code that it generates.
func macrosOfSource(job *run.Job, directives string) []string {
	return []string{"-imacros", job.File(".h", "#ifdef __CUDACC__\n"+directives+"#endif\n")}
}

// directive returns the #define for the value of a -D. Like -D, it reads only the first line. The empty comment keeps a
// trailing backslash from joining the next line.
func directive(definition string) string {
	line, _, _ := strings.Cut(definition, "\n")
	head, body, hasBody := strings.Cut(line, "=")
	if !hasBody {
		body = "1"
	}
	return fmt.Sprintf("#define %s %s /**/\n", head, body)
}

// macro is the final state of one macro after all -D and -U flags. It is worked out here, since nvcc reorders them.
type macro struct {
	name string
	// definition is empty if the macro ends up undefined.
	definition   string
	wasUndefined bool
}

func finalMacros(options []argv.Option) []macro {
	var macros []macro
	for _, option := range options {
		if !option.Is("-D", "-U") {
			continue
		}
		name := option.Value[:strings.IndexAny(option.Value+"=", "=(")]
		i := slices.IndexFunc(macros, func(m macro) bool { return m.name == name })
		if i < 0 {
			i = len(macros)
			macros = append(macros, macro{name: name})
		}
		if option.Is("-D") {
			macros[i].definition = option.Value
		} else {
			macros[i].definition, macros[i].wasUndefined = "", true
		}
	}
	return macros
}
