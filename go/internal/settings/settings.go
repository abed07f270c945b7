// Package settings turns variables and attributes, as people type them, into values.
package settings

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"cuda_configure/go/internal/backend/cuda/capability"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/base/version"
)

// Input is what the user supplied. The repository rule writes it as JSON.
type Input struct {
	Variables  map[string]string `json:"variables"`
	Attributes map[string]string `json:"attributes"`
	// Directory is what relative paths start from.
	Directory string `json:"directory"`
	// Repository is the name by which the user's workspace knows the repository. Empty means the usual one.
	Repository string `json:"repository"`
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
}

// IsSet reports whether the user gave a value.
func (v Value) IsSet() bool { return v.Source != "" }

// String shows the setting as the user wrote it.
func (v Value) String() string { return v.Source + "=" + v.Text }

// Settings holds every value.
type Settings struct {
	input  Input
	host   *host.Machine
	values map[*Variable]Value
}

// Read parses CUDA's settings, and reports each value that cannot be read or has no effect.
func Read(h *host.Machine, input Input) (*Settings, diag.List) {
	s, problems := read(h, input, Variables)
	for _, name := range slices.Sorted(maps.Keys(Retired)) {
		if text := s.Raw(name); text != "" && text != "0" {
			problems.Add(diag.New(diag.IgnoredSetting, "%s has no effect: %s.", name, Retired[name]))
		}
	}
	problems.Add(nearMisses(h.OS, slices.Sorted(maps.Keys(input.Variables)))...)
	return s, problems
}

// ReadSycl parses SYCL's settings. A mistake in one set never affects the other.
func ReadSycl(h *host.Machine, input Input) (*Settings, diag.List) {
	return read(h, input, SyclVariables)
}

func read(h *host.Machine, input Input, variables []*Variable) (*Settings, diag.List) {
	folded := map[string]string{}
	for name, text := range input.Variables {
		folded[h.OS.Fold(name)] = text
	}
	input.Variables = folded
	s := &Settings{input: input, host: h, values: map[*Variable]Value{}}
	var problems diag.List
	for _, variable := range variables {
		value := s.lookUp(variable)
		if !value.IsSet() {
			continue
		}
		if problem := s.parse(variable.Kind, &value); problem != nil {
			problems.Add(problem)
			continue
		}
		s.values[variable] = value
	}
	return s, problems
}

// Get returns a setting's value. A nil variable is never set.
func (s *Settings) Get(variable *Variable) Value { return s.values[variable] }

// CudaLabel spells a target of CUDA's repository, such as "//:doctor", as the user would.
func (s *Settings) CudaLabel(target string) string {
	return "@" + cmp.Or(s.input.Repository, CudaRepository) + target
}

// ForCross returns the settings as the toolchain for Arm reads them. Its host compiler and sysroot are the cross
// ones, and what describes the native toolchain does not apply.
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
func (s *Settings) Raw(name string) string { return unquote(s.input.Variables[s.host.OS.Fold(name)]) }

// Hint returns any variable as a list of paths.
func (s *Settings) Hint(name string) Value {
	text := s.Raw(name)
	if text == "" {
		return Value{}
	}
	return Value{Source: name, Text: text, Paths: s.splitPaths(text)}
}

// SearchPath returns the absolute entries of PATH.
func (s *Settings) SearchPath() []string {
	var dirs []string
	for entry := range strings.SplitSeq(s.input.Variables[s.host.OS.Fold("PATH")], s.host.OS.ListSeparator()) {
		if dir := s.host.OS.Clean(unquote(entry)); s.host.OS.IsAbs(dir) && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

func (s *Settings) lookUp(variable *Variable) Value {
	for _, name := range append(slices.Clone(variable.Aliases), variable.Name) {
		if text := s.Raw(name); text != "" {
			return Value{Source: name, Text: text}
		}
	}
	if text := unquote(s.input.Attributes[variable.Attribute]); text != "" {
		return Value{Source: "attribute " + variable.Attribute, Text: text}
	}
	return Value{}
}

// MaxValueSize is the longest value that is read.
const MaxValueSize = 64 << 10

func (s *Settings) parse(kind Kind, value *Value) *diag.Diagnostic {
	if len(value.Text) > MaxValueSize {
		return diag.New(diag.BadSetting, "%s is longer than the limit of %d KiB.", value.Source, MaxValueSize>>10).WithFix("Shorten it.")
	}
	var err error
	switch kind {
	case Switch:
		value.On, err = parseSwitch(value.Text)
	case Version:
		value.Version, err = version.Parse(value.Text)
	case Paths:
		if value.Paths = s.splitPaths(value.Text); len(value.Paths) == 0 {
			*value = Value{}
		}
	case URLs:
		value.Paths, err = s.splitURLs(value.Text)
	case Path:
		value.Paths = []string{s.absolute(value.Text)}
	case Program:
		if strings.ContainsAny(value.Text, `/\`) {
			value.Paths = []string{s.absolute(value.Text)}
		}
	case Capabilities:
		var problem *diag.Diagnostic
		value.Request, problem = capability.Parse(value.Text, value.Source)
		return problem
	}
	if err != nil {
		return diag.New(diag.BadSetting, "%s: %v.", value.Source, err).WithFix("Correct it, or leave it empty.")
	}
	return nil
}

func parseSwitch(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "y", "on":
		return true, nil
	case "false", "no", "n", "off":
		return false, nil
	}
	number, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return false, fmt.Errorf("%q is neither 1 nor 0", text)
	}
	return number != 0, nil
}

// unquote removes what a .bazelrc, a batch file or a copy from a web page leaves around a value.
func unquote(text string) string {
	for {
		text = strings.TrimSpace(text)
		inner := text
		for _, pair := range [][2]string{{`"`, `"`}, {"'", "'"}, {"“", "”"}, {"‘", "’"}} {
			if rest, ok := strings.CutPrefix(text, pair[0]); ok {
				if rest, ok = strings.CutSuffix(rest, pair[1]); ok && !strings.Contains(rest, pair[1]) {
					inner = rest
				}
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
