// Package repo holds what the repositories of all back ends share: the plan, and writing it.
package repo

import (
	"fmt"
	"strings"
)

// Plan is a repository, apart from its templates. Paths start at the repository's root.
type Plan struct {
	// Links lead to the toolkit's files and directories.
	Links map[string]string `json:"-"`
	// Aliases lead to other directories of the repository.
	Aliases       map[string]string `json:"aliases"`
	Files         map[string]string `json:"files"`
	Substitutions map[string]string `json:"substitutions"`
	// LinkedRoot is the directory whose links all belong to the plan, so that an earlier plan's are removed.
	LinkedRoot string `json:"-"`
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
