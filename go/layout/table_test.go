// Package layout tests the source tree itself: that imports follow the tables of docs/architecture.md, and that the
// generated BUILD files are current. It has no BUILD file, because a Bazel test cannot read the whole tree.
package layout

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const root = "../.."

var tree = os.DirFS(root)

func read(t *testing.T, name string) string {
	t.Helper()
	content, err := fs.ReadFile(tree, name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// filesBelow lists the files of some directories, by their paths from the repository's root.
func filesBelow(t *testing.T, dirs ...string) (files []string) {
	t.Helper()
	for _, dir := range dirs {
		err := fs.WalkDir(tree, dir, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				files = append(files, name)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return files
}

// importRules maps each folder or file of a table to the paths that it may import, its own included.
type importRules map[string][]string

var codeSpan = regexp.MustCompile("`([^`]+)`")

// readRules reads the table under a heading of docs/architecture.md. The table's short names are relative to dir.
// A row inherits the imports of each row that it names, unless its last cell starts with "Only".
func readRules(t *testing.T, heading, dir string) importRules {
	pathsIn := func(cell string) (paths []string) {
		for _, span := range codeSpan.FindAllStringSubmatch(cell, -1) {
			name := dir + "/" + span[1]
			if _, err := fs.Stat(tree, name); err != nil {
				name = span[1]
			}
			if _, err := fs.Stat(tree, name); err != nil {
				t.Errorf("docs/architecture.md names %s, which does not exist", name)
			}
			paths = append(paths, name)
		}
		return paths
	}
	_, section, _ := strings.Cut(read(t, "docs/architecture.md"), "\n### "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n#")
	rules := importRules{}
	for _, row := range regexp.MustCompile("(?m)^\\| (`.*?)\\|.*\\|(.*)\\|$").FindAllStringSubmatch(section, -1) {
		var allowed []string
		for _, name := range pathsIn(row[2]) {
			if rules.rowOf(name) == "" {
				t.Errorf("docs/architecture.md: %s may import %s, which is not in an earlier row", row[1], name)
			}
			allowed = append(allowed, name)
			if !strings.HasPrefix(row[2], " Only") {
				allowed = append(allowed, rules[name]...)
			}
		}
		for _, name := range pathsIn(row[1]) {
			rules[name] = append(slices.Clone(allowed), name)
		}
	}
	return rules
}

func isWithin(name, dir string) bool { return strings.HasPrefix(name+"/", dir+"/") }

// rowOf returns the folder or file of the table that holds a path, or "".
func (rules importRules) rowOf(name string) string {
	for row := range rules {
		if isWithin(name, row) {
			return row
		}
	}
	return ""
}

func (rules importRules) check(t *testing.T, file string, imports []string) {
	t.Helper()
	row := rules.rowOf(file)
	if row == "" {
		t.Errorf("%s is in no row of the layout in docs/architecture.md", file)
		return
	}
	for _, imported := range imports {
		if !slices.ContainsFunc(rules[row], func(dir string) bool { return isWithin(imported, dir) }) {
			t.Errorf("%s imports %s, which docs/architecture.md does not allow for %s", file, imported, row)
		}
	}
}
