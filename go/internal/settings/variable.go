package settings

import (
	"cmp"
	"fmt"
	"slices"
)

// Kind says how a variable's text is read.
type Kind int

// The kinds of value.
const (
	Text Kind = iota
	Switch
	Version
	Path
	Paths
	Program
	Capabilities
	URLs
	// Entries are separated by commas, semicolons or lines, and each has several words.
	Entries
)

// Variable is one setting. The repository rule's attributes and the reference page come from these rows.
type Variable struct {
	// Name is the environment variable. It is empty for a setting that is only an attribute.
	Name string
	// Aliases are other names of the variable. The first name that is set wins, and aliases come first.
	Aliases []string
	// Fallback is another tool's variable, which is read only if the names above and the attribute are unset.
	Fallback string
	// OnByAnyName makes a switch on if any of its names is on, in place of letting the first name win.
	OnByAnyName bool
	Attribute   string
	Kind        Kind
	// Doc gives the meaning in sentences. Format, if set, replaces the description of Kind. Default says what applies
	// when the setting is unset.
	Doc, Format, Default string
}

// Names returns the aliases and the name, in the order in which they are read.
func (v *Variable) Names() []string {
	if v.Name == "" {
		return nil
	}
	return append(slices.Clone(v.Aliases), v.Name)
}

// formats describes each kind. A variable of the kind Text or Entries needs its own Format.
var formats = map[Kind]string{
	Switch:       "on or off",
	Version:      "a version",
	Path:         "a path",
	Paths:        "a list of paths",
	Program:      "a program's path, or its name on `PATH`",
	Capabilities: "a list such as `sm_80,compute_90`",
	URLs:         "a list of URLs or directories",
}

// ValueFormat describes the values that the setting takes.
func (v *Variable) ValueFormat() string { return cmp.Or(v.Format, formats[v.Kind]) }

// Help returns the documentation of the setting's attribute.
func (v *Variable) Help() string {
	return fmt.Sprintf("%s Format: %s. Default: %s.", v.Doc, v.ValueFormat(), v.Default)
}
