package nvcc

import (
	"fmt"
	"slices"
	"strings"

	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/run"
)

// addMacros applies -D and -U to the source, and not again to the code that nvcc makes of it. It returns the host
// compiler's share of the flags.
func addMacros(job *run.Job, options []argv.Option) (forHost []string) {
	var header strings.Builder
	for _, macro := range finalMacros(options) {
		if macro.wasUndefined {
			forHost = append(forHost, "-U"+macro.name) // These come before nvcc's own -D.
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
	// nvcc would hand these to a shell.
	return append(forHost, macrosOfSource(job, "#pragma GCC system_header\n"+header.String())...)
}

// macrosOfSource returns the host compiler's flags for some directives. nvcc defines __CUDACC__ only while it reads
// the source, so they do not apply again to the code that it makes.
func macrosOfSource(job *run.Job, directives string) []string {
	return []string{"-imacros", job.File(".h", "#ifdef __CUDACC__\n"+directives+"#endif\n")}
}

// directive does what -D does, which reads one line. The comment keeps a last backslash from joining the next.
func directive(definition string) string {
	line, _, _ := strings.Cut(definition, "\n")
	head, body, hasBody := strings.Cut(line, "=")
	if !hasBody {
		body = "1"
	}
	return fmt.Sprintf("#define %s %s /**/\n", head, body)
}

// macro is the last word on one name, since nvcc reorders -D and -U.
type macro struct {
	name string
	// definition is empty if it ends up undefined.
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
