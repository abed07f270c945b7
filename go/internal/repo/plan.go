// Package repo describes the links and files of a generated repository, for any back end, and writes them.
package repo

import (
	"fmt"
	"strings"

	"cuda_configure/go/internal/repo/starlark"
)

// FactsFile is the data file that the macros of cuda/private/packages read. It defines one struct, TOOLKIT.
const FactsFile = "private/toolkit.bzl"

// Plan is the content of a repository, apart from its templates. Paths are relative to the repository's root.
type Plan struct {
	// Links maps each symbolic link to a file or directory of the machine.
	Links map[string]string `json:"-"`
	// Aliases maps each symbolic link to another directory of the repository.
	Aliases map[string]string `json:"aliases"`
	// Files maps each regular file to its content.
	Files map[string]string `json:"files"`
	// Substitutions maps each "%{key}" of the templates to its text.
	Substitutions map[string]string `json:"substitutions"`
	// DriverPlatform is the machine that runs cudacc, such as "linux_amd64". If empty, it is the one that fetches.
	DriverPlatform string `json:"-"`
	// WatchedVariables are the environment variables, other than settings, whose values the plan depends on.
	WatchedVariables []string `json:"-"`
	// LinkedRoot is a directory from which Write first removes all links, which an earlier plan may have left.
	LinkedRoot string `json:"-"`
}

// SetFacts plans FactsFile.
func (p *Plan) SetFacts(facts starlark.Struct) {
	const docstring = `"""What cudaconf found out about the toolkit."""`
	p.Files[FactsFile] = docstring + "\n\nTOOLKIT = " + starlark.Value(facts) + "\n"
}

// NewPlan returns an empty plan.
func NewPlan(linkedRoot string) *Plan {
	return &Plan{
		Links:         map[string]string{},
		Aliases:       map[string]string{},
		Files:         map[string]string{},
		Substitutions: map[string]string{},
		LinkedRoot:    linkedRoot,
	}
}

// Escape makes text safe between double quotes in C, Python and Starlark alike.
func Escape(text string) string {
	var escaped strings.Builder
	for _, b := range []byte(text) {
		switch {
		case b == '"' || b == '\\':
			escaped.WriteString(`\` + string(b))
		case b < ' ' || b == 0x7f || b == '?': // Two question marks could start a trigraph.
			fmt.Fprintf(&escaped, `\%03o`, b)
		default:
			escaped.WriteByte(b)
		}
	}
	return escaped.String()
}
