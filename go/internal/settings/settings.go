// Package settings lists the environment variables and attributes that configure a repository, and parses them.
package settings

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/address"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/capability"
)

// Input is what the user supplied. The repository rule writes it as JSON.
type Input struct {
	Variables  map[string]string `json:"variables"`
	Attributes map[string]string `json:"attributes"`
	// Directory is what relative paths start from.
	Directory string `json:"directory"`
	// Repository is the name, after one @, by which the user's command line reaches the repository.
	// Empty means CudaRepository or SyclRepository.
	Repository string `json:"repository"`
	// Decided holds, by variable name, the switches that the repository rule had to read before it could run cudaconf.
	// They are used as they are. cuda/private/repo/switches.bzl writes them, and PrefersLocalToolkit.
	Decided map[string]Value `json:"decided"`
	// PrefersLocalToolkit is set if the repository rule chose an installed toolkit over a pinned one.
	PrefersLocalToolkit bool `json:"prefers_local_toolkit"`
}

// The usual names of the repositories.
const (
	CudaRepository = "local_config_cuda"
	SyclRepository = "local_config_sycl"
)

// Value is one setting. The zero Value is an unset one.
type Value struct {
	// Source names the variable or attribute for messages.
	Source  string
	Text    string
	On      bool
	Version version.V
	Paths   []string
	Request capability.Request
	// Entries holds the words of each entry, for a value of the kind Entries.
	Entries [][]string
	// Addresses holds a value of the kind URLs.
	Addresses []address.Address
}

// IsSet reports whether the user gave a value.
func (v Value) IsSet() bool { return v.Source != "" }

// IsVariable reports whether the user gave the value as a variable, rather than as an attribute.
func (v Value) IsVariable() bool { return v.IsSet() && !strings.HasPrefix(v.Source, attributePrefix) }

// attributePrefix starts the Source of an attribute's value.
const attributePrefix = "attribute "

// String shows the setting as the user wrote it.
func (v Value) String() string { return v.Source + "=" + v.Text }

// Settings holds the parsed value of every setting.
type Settings struct {
	input  Input
	host   *host.Machine
	values map[*Variable]Value
}

// Read parses CUDA's settings, and reports each value that cannot be read or has no effect.
func Read(machine *host.Machine, input Input) (*Settings, diag.List) {
	input.Repository = cmp.Or(input.Repository, CudaRepository)
	s, problems := read(machine, input, Variables)
	problems.Add(s.reportIgnored()...)
	if s.Get(KeepCcToolchain).On {
		problems.Add(s.ignoreOurToolchain()...)
	}
	problems.Add(misspeltNames(machine.OS, slices.Sorted(maps.Keys(input.Variables)))...)
	return s, problems
}

// ReadSycl parses SYCL's settings. A mistake in CUDA's settings does not affect them.
func ReadSycl(machine *host.Machine, input Input) (*Settings, diag.List) {
	input.Repository = cmp.Or(input.Repository, SyclRepository)
	return read(machine, input, SyclVariables)
}

func read(machine *host.Machine, input Input, variables []*Variable) (*Settings, diag.List) {
	folded := map[string]string{}
	for name, text := range input.Variables {
		folded[machine.OS.FoldCase(name)] = text
	}
	input.Variables = folded
	s := &Settings{input: input, host: machine, values: map[*Variable]Value{}}
	var problems diag.List
	for _, variable := range variables {
		if decided, ok := input.Decided[variable.Name]; ok {
			s.values[variable] = decided
			continue
		}
		value := s.lookUp(variable)
		if !value.IsSet() {
			continue
		}
		problem := s.parse(variable.Kind, &value)
		if problem != nil {
			problems.Add(problem)
			continue
		}
		s.values[variable] = value
	}
	return s, problems
}

// Get returns a setting's value. A nil variable is never set.
func (s *Settings) Get(variable *Variable) Value { return s.values[variable] }

// Repository returns the repository's name for messages, without its first @.
func (s *Settings) Repository() string { return s.input.Repository }

// ForCross returns the settings for probing the cross compiler. HostCompiler and Sysroot have the values of
// CrossCompiler and CrossSysroot, and the other settings of the native toolchain are unset.
func (s *Settings) ForCross() *Settings {
	cross := *s
	cross.values = maps.Clone(s.values)
	cross.values[HostCompiler] = s.Get(CrossCompiler)
	if !s.Get(CrossCompiler).IsSet() {
		cross.values[HostCompiler] = Value{Source: CrossCompiler.Name, Text: DefaultCrossCompiler}
	}
	cross.values[Sysroot] = s.Get(CrossSysroot)
	delete(cross.values, BinutilsPath)
	delete(cross.values, NvccClang)
	return &cross
}

// Raw returns any variable without the blanks and quotes around it.
func (s *Settings) Raw(name string) string {
	return unquote(s.input.Variables[s.host.OS.FoldCase(name)])
}

// Hint returns any variable as a list of paths.
func (s *Settings) Hint(name string) Value {
	text := s.Raw(name)
	if text == "" || refuseURL(text) != nil {
		return Value{}
	}
	return Value{Source: name, Text: text, Paths: s.splitPaths(text)}
}

// SearchPath returns the absolute entries of PATH.
func (s *Settings) SearchPath() []string {
	var dirs []string
	system := s.host.OS
	for entry := range strings.SplitSeq(s.input.Variables[system.FoldCase("PATH")], system.ListSeparator()) {
		dir := system.Clean(unquote(entry))
		if system.IsAbs(dir) && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// lookUp returns a setting's text and source.
func (s *Settings) lookUp(variable *Variable) Value {
	var off Value
	for _, name := range variable.Names() {
		value := Value{Source: name, Text: s.Raw(name)}
		switch {
		case value.Text == "":
		case variable.OnByAnyName && isPlainlyOff(value.Text):
			off = value
		default:
			return value
		}
	}
	if off.IsSet() {
		return off
	}
	text := s.attribute(variable)
	if text != "" {
		return Value{Source: attributePrefix + variable.Attribute, Text: text}
	}
	if variable.Fallback != "" && s.Raw(variable.Fallback) != "" {
		return Value{Source: variable.Fallback, Text: s.Raw(variable.Fallback)}
	}
	return Value{}
}

func (s *Settings) attribute(variable *Variable) string {
	return unquote(s.input.Attributes[variable.Attribute])
}

// MaxValueSize is the longest value that is read.
const MaxValueSize = 64 << 10

func (s *Settings) parse(kind Kind, value *Value) *diag.Diagnostic {
	if len(value.Text) > MaxValueSize {
		return diag.New(diag.BadSetting, "%s is longer than the limit of %d KiB.", value.Source, MaxValueSize>>10).
			WithFix("Shorten it.")
	}
	if err := refuseURL(value.Text); err != nil && kind != URLs && kind != Entries {
		return unreadable(*value, err)
	}
	var err error
	switch kind {
	case Switch:
		value.On, err = parseSwitch(value.Text)
	case Version:
		value.Version, err = version.Parse(value.Text)
	case Paths:
		value.Paths = s.splitPaths(value.Text)
		if len(value.Paths) == 0 {
			*value = Value{}
		}
	case URLs, Entries:
		err = s.parseWithURLs(kind, value)
	case Path:
		value.Paths = []string{s.Absolute(value.Text)}
	case Program:
		if strings.ContainsAny(value.Text, `/\`) {
			value.Paths = []string{s.Absolute(value.Text)}
		}
	case Capabilities:
		var problem *diag.Diagnostic
		value.Request, problem = capability.Parse(value.Text, value.Source)
		return problem
	}
	if err != nil {
		return unreadable(*value, err)
	}
	return nil
}

func unreadable(value Value, err error) *diag.Diagnostic {
	return diag.New(diag.BadSetting, "%s: %v.", value.Source, err).WithFix("Correct it, or leave it empty.")
}

// unquote removes the blanks and quotes that a .bazelrc, a batch file or a copy from a web page leaves around a value.
func unquote(text string) string {
	for {
		text = strings.TrimSpace(text)
		inner := text
		for _, pair := range [][2]string{{`"`, `"`}, {"'", "'"}, {"“", "”"}, {"‘", "’"}} {
			rest, opened := strings.CutPrefix(text, pair[0])
			rest, closed := strings.CutSuffix(rest, pair[1])
			if opened && closed && !strings.Contains(rest, pair[1]) {
				inner = rest
			}
		}
		if inner == text {
			return text
		}
		text = inner
	}
}

func sortedSet(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}
