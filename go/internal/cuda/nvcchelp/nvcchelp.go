// Package nvcchelp reads nvcc's options out of its help, so that a newer release needs no new table.
package nvcchelp

import (
	"fmt"
	"slices"
	"strings"
)

// Option is how one option is written.
type Option struct {
	Long string
	// Short may be empty.
	Short      string
	TakesValue bool
	// Allowed are the accepted values, where the help lists them.
	Allowed []string
}

// Parse returns the options in the output of `nvcc --help`.
func Parse(help string) []Option {
	var options []Option
	for _, entry := range strings.Split(help, "\n--")[1:] {
		heading, description, _ := strings.Cut("--"+entry, "\n")
		option := parseHeading(heading)
		option.Allowed = allowedIn(description)
		options = append(options, option)
	}
	return options
}

// parseHeading reads a line such as "--threads <number>   (-t)".
func parseHeading(heading string) Option {
	words := strings.Fields(strings.Replace(heading, "(-", " (-", 1))
	option := Option{Long: words[0]}
	for _, word := range words[1:] {
		switch {
		case strings.HasPrefix(word, "(-"):
			option.Short = strings.Trim(word, "()")
		case word != option.Long: // Where there is no short name, the long one is repeated.
			option.TakesValue = true
		}
	}
	return option
}

func allowedIn(description string) []string {
	_, list, _ := strings.Cut(description, "Allowed values for this option:")
	list, _, _ = strings.Cut(list, ".")
	return strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune("', \t\r\n", r) })
}

// Find returns the option of a long or short name.
func Find(options []Option, name string) (Option, bool) {
	i := slices.IndexFunc(options, func(o Option) bool { return name != "" && (o.Long == name || o.Short == name) })
	if i < 0 {
		return Option{}, false
	}
	return options[i], true
}

// MarshalText writes the names, and then any value: "--keep -keep", "--threads -t =" or "--dopt -dopt =on".
func (o Option) MarshalText() ([]byte, error) {
	text := strings.TrimSpace(o.Long + " " + o.Short)
	if o.TakesValue {
		text += " =" + strings.Join(o.Allowed, ",")
	}
	return []byte(text), nil
}

// UnmarshalText reads what MarshalText writes.
func (o *Option) UnmarshalText(text []byte) error {
	names, allowed, takesValue := strings.Cut(string(text), " =")
	if !strings.HasPrefix(names, "--") {
		return fmt.Errorf("%q is not an option of nvcc", text)
	}
	*o = Option{TakesValue: takesValue}
	o.Long, o.Short, _ = strings.Cut(names, " ")
	if allowed != "" {
		o.Allowed = strings.Split(allowed, ",")
	}
	return nil
}
