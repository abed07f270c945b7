package cudaconf

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"cuda_configure/go/internal/backend/cuda/configure"
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/fixture"
	"cuda_configure/go/internal/settings"
)

// layoutCase is one case of a fixture. testdata/layouts/README.md describes its lines.
type layoutCase struct {
	environ, command []string
	live             bool
	status           int
	expectations     []expectation
}

// subject is what an expectation is about.
type subject int

const (
	aboutOutput subject = iota
	aboutLink
	aboutFact
	aboutSubstitution
	aboutJSON
)

type expectation struct {
	line                 string
	subject              subject
	name, relation, want string
}

// relations has the words that a fixture may use for each subject.
var relations = map[subject][]string{
	aboutOutput:       {"says", "never"},
	aboutLink:         {"="},
	aboutFact:         {"has"},
	aboutSubstitution: {"=", "has"},
	aboutJSON:         {"=", "has"},
}

func (e expectation) holdsFor(actual string) bool {
	switch e.relation {
	case "=":
		return actual == e.want
	case "never":
		return !strings.Contains(actual, e.want)
	}
	return actual != noValue && strings.Contains(actual, e.want)
}

func parseCase(text string) (layoutCase, error) {
	c := layoutCase{command: []string{"detect"}}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if err := c.addLine(line); err != nil {
			return c, fmt.Errorf("%q: %w", line, err)
		}
	}
	if len(c.expectations) == 0 {
		return c, errors.New("the case expects nothing")
	}
	return c, nil
}

func (c *layoutCase) addLine(line string) (err error) {
	first, rest, _ := strings.Cut(line, " ")
	switch {
	case line == "" || first == "#":
	case line == "live":
		c.live = true
	case first == "$":
		c.command = strings.Fields(rest)
	case first == "status":
		c.status, err = strconv.Atoi(rest)
	case setsVariable(first):
		c.environ = append(c.environ, line)
	default:
		var e expectation
		e, err = parseExpectation(line)
		c.expectations = append(c.expectations, e)
	}
	return err
}

// setsVariable takes a name in lower case only for one of our variables, as it may be written on Windows.
func setsVariable(word string) bool {
	name, _, hasValue := strings.Cut(word, "=")
	return hasValue && (name != strings.ToLower(name) || slices.Contains(settings.Declared(), strings.ToUpper(name)))
}

func parseExpectation(line string) (expectation, error) {
	first, rest, _ := strings.Cut(line, " ")
	e := expectation{line: line, subject: aboutJSON, name: first}
	switch {
	case slices.Contains(relations[aboutOutput], first):
		e.subject, e.name, rest = aboutOutput, "", line
	case first == "link":
		e.subject = aboutLink
		e.name, rest, _ = strings.Cut(rest, " ")
	case first == "fact":
		e.subject = aboutFact
		e.name, rest, _ = strings.Cut(rest, " ")
	case strings.HasPrefix(first, "%{"):
		e.subject = aboutSubstitution
	}
	e.relation, e.want, _ = strings.Cut(rest, " ")
	switch {
	case !slices.Contains(relations[e.subject], e.relation):
		return e, fmt.Errorf("the relation %q is not one of %q", e.relation, relations[e.subject])
	case e.relation != "=" && e.want == "":
		return e, errors.New("there is no text to look for")
	case e.want == noValue && !e.canHaveValue():
		return e, errors.New("it never has a value")
	}
	return e, nil
}

// canHaveValue tells a key that is absent from one that is mistyped.
func (e expectation) canHaveValue() bool {
	if e.subject != aboutJSON {
		return e.subject != aboutSubstitution // Every key is always filled in.
	}
	keys := strings.Split(e.name, ".")
	if keys[0] == "components" && len(keys) > 1 && catalog.Named(keys[1]) == nil {
		return false
	}
	return hasJSONPath(reflect.TypeFor[configure.Configuration](), keys)
}

func hasJSONPath(of reflect.Type, keys []string) bool {
	switch {
	case len(keys) == 0:
		return true
	case of.Kind() == reflect.Pointer:
		return hasJSONPath(of.Elem(), keys)
	case of.Kind() == reflect.Map:
		return hasJSONPath(of.Elem(), keys[1:])
	case of.Kind() != reflect.Struct:
		return false
	}
	return slices.ContainsFunc(reflect.VisibleFields(of), func(field reflect.StructField) bool {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		return key == keys[0] && hasJSONPath(field.Type, keys[1:])
	})
}

func TestAMistypedCaseIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"cuda_version == 12.4":             `the relation "=="`,
		"cuda_version hsa 12":              `the relation "hsa"`,
		"cuda_version 12.4":                `the relation "12.4"`,
		"cuda_version=12.4":                `the relation ""`,
		"%{cudart_lib} != x":               `the relation "!="`,
		"link include/cuda.h has cuda":     `the relation "has"`,
		"sayz No CUDA":                     `the relation "No"`,
		"cuda_version has":                 "no text",
		"says":                             "no text",
		"status one\nsays x":               "invalid syntax",
		"components.cuftt = (none)":        "never has a value",
		"components.cufft.sonam = (none)":  "never has a value",
		"component.cufft = (none)":         "never has a value",
		"%{cufft_lbi} = (none)":            "never has a value",
		"CUDA_HOME=/x\n# only a variable.": "expects nothing",
	} {
		_, err := parseCase(text)
		fixture.Fails(t, text, err, want)
	}
}

func TestAnExpectationCanFail(t *testing.T) {
	for _, c := range []struct{ line, holds, fails string }{
		{"cuda_version = 12.4", "12.4", "12.4.1"},
		{"chosen_by has on", "nvcc on PATH", noValue},
		{"components.cufft.soname = (none)", noValue, ""},
		{"link lib/a = /x/a", "/x/a", noValue},
		{"says No CUDA", "error: No CUDA toolkit", "CUDA"},
		{"never warning", "", "a warning"},
	} {
		e, err := parseExpectation(c.line)
		if err != nil || !e.holdsFor(c.holds) || e.holdsFor(c.fails) {
			t.Errorf("%q must hold for %q and not for %q (%v)", c.line, c.holds, c.fails, err)
		}
	}
}
