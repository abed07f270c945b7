package layout

import (
	"go/parser"
	"go/token"
	"os"
	"strings"
	"testing"

	"cuda_configure/go/internal/fixture"
)

func TestGoImportsFollowTheLayout(t *testing.T) {
	rules := readRules(t, "Go", "go/internal")
	for _, file := range filesBelow(t, "go/internal") {
		if !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") {
			continue
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), file, read(t, file), parser.ImportsOnly)
		if err != nil {
			t.Fatal(err)
		}
		var imports []string
		for _, spec := range parsed.Imports {
			if dir, ok := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "cuda_configure/"); ok {
				imports = append(imports, dir)
			}
		}
		rules.check(t, file, imports)
	}
}

// A repository rule names the helper's sources by label, and rules_go needs a target for each package.
func TestEveryGoPackageHasABuildFile(t *testing.T) {
	for _, dir := range strings.Fields(fixture.Run(t, "go list -f {{.Dir}} "+root+"/go/internal/...")) {
		if build, _ := os.ReadFile(dir + "/BUILD.bazel"); !strings.Contains(string(build), "go_package()") {
			t.Errorf("%s needs the same BUILD.bazel as the other packages", dir)
		}
	}
}
