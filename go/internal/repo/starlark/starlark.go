// Package starlark writes Go values as Starlark source. It uses buildtools, so that no string can turn into code.
package starlark

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bazelbuild/buildtools/build"
)

// Attr is one attribute of a rule.
type Attr struct {
	Name  string
	Value any
}

// Dict is a dictionary with string keys.
type Dict = map[string]any

// Files is a list of labels, and of patterns to glob.
type Files struct{ Labels, Globs []string }

// Add appends the labels and patterns of other that f does not have yet.
func (f *Files) Add(other Files) {
	appendNew := func(list, more []string) []string {
		isListed := func(item string) bool { return slices.Contains(list, item) }
		return append(list, slices.DeleteFunc(slices.Clone(more), isListed)...)
	}
	f.Labels, f.Globs = appendNew(f.Labels, other.Labels), appendNew(f.Globs, other.Globs)
}

// Select is a select() over condition labels.
type Select Dict

// Struct is a struct() of the dictionary's entries.
type Struct Dict

// Target is one call of a rule.
type Target struct {
	Kind  string
	Attrs []Attr
}

// Value writes a string, bool, int, []string, Dict, Select, Struct, Files or []Target as data for a .bzl file.
// Such a file cannot call glob() or a rule, so Files with patterns become a struct, and a Target becomes a dictionary.
// cuda/private/packages/targets.bzl reads both.
func Value(value any) string { return build.FormatString(expression(value)) }

// Rule returns a target. Attributes whose value is empty are left out.
func Rule(kind, name string, attrs ...Attr) Target {
	all := append([]Attr{{"name", name}}, attrs...)
	return Target{kind, slices.DeleteFunc(all, func(attr Attr) bool { return isEmpty(attr.Value) })}
}

// Rules writes targets as the text of a BUILD file. Lists are not sorted, because their order matters to a linker.
func Rules(targets ...Target) string {
	file := &build.File{Type: build.TypeBuild}
	for _, target := range targets {
		file.Stmt = append(file.Stmt, call(target.Kind, target.Attrs, expressionInBuildFile))
	}
	return string(build.FormatWithoutRewriting(file))
}

// Items writes strings, separated by commas, on one line and without brackets.
func Items(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = Value(item)
	}
	return strings.Join(quoted, ", ")
}

func isEmpty(value any) bool {
	switch v := value.(type) {
	case string:
		return v == ""
	case bool:
		return !v
	case []string:
		return len(v) == 0
	case Files:
		return len(v.Labels)+len(v.Globs) == 0
	}
	return value == nil
}

func keyword(name string, value build.Expr) build.Expr {
	return &build.AssignExpr{LHS: &build.Ident{Name: name}, Op: "=", RHS: value}
}

func call(function string, arguments []Attr, write func(any) build.Expr) build.Expr {
	expr := &build.CallExpr{X: &build.Ident{Name: function}, ForceMultiLine: true}
	for _, argument := range arguments {
		expr.List = append(expr.List, keyword(argument.Name, write(argument.Value)))
	}
	return expr
}

func expressionInBuildFile(value any) build.Expr {
	files, _ := value.(Files)
	if len(files.Globs) == 0 {
		return expression(value)
	}
	arguments := []build.Expr{expression(files.Globs), keyword("allow_empty", expression(true))}
	glob := &build.CallExpr{X: &build.Ident{Name: "glob"}, List: arguments}
	if len(files.Labels) == 0 {
		return glob
	}
	return &build.BinaryExpr{X: expression(files.Labels), Op: "+", Y: glob}
}

func expression(value any) build.Expr {
	switch v := value.(type) {
	case string:
		return &build.StringExpr{Value: v}
	case bool:
		return &build.Ident{Name: map[bool]string{true: "True", false: "False"}[v]}
	case int:
		return &build.LiteralExpr{Token: strconv.Itoa(v)}
	case []string:
		list := &build.ListExpr{}
		for _, item := range v {
			list.List = append(list.List, expression(item))
		}
		return list
	case Dict:
		dict := &build.DictExpr{ForceMultiLine: len(v) > 0}
		for _, key := range slices.Sorted(maps.Keys(v)) {
			dict.List = append(dict.List, &build.KeyValueExpr{Key: expression(key), Value: expression(v[key])})
		}
		return dict
	case Select:
		branches := []build.Expr{expression(Dict(v))}
		return &build.CallExpr{X: &build.Ident{Name: "select"}, List: branches, ForceCompact: true}
	case Struct:
		var fields []Attr
		for _, name := range slices.Sorted(maps.Keys(v)) {
			fields = append(fields, Attr{name, v[name]})
		}
		return call("struct", fields, expression)
	case Files:
		if len(v.Globs) == 0 {
			return expression(v.Labels)
		}
		return expression(Struct{"files": v.Labels, "globs": v.Globs})
	case []Target:
		list := &build.ListExpr{}
		for _, target := range v {
			entries := append([]Attr{{"kind", target.Kind}}, target.Attrs...)
			list.List = append(list.List, call("dict", entries, expression))
		}
		return list
	}
	panic(fmt.Sprintf("starlark: cannot write a %T", value))
}
