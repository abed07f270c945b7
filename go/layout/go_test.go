package layout

import (
	"go/parser"
	"go/token"
	"strings"
	"testing"

	"cuda_configure/go/internal/codegen"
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

func TestGoBuildFilesAreCurrent(t *testing.T) {
	files, err := codegen.GoBuildFiles(root)
	if err != nil || len(files) == 0 {
		t.Fatalf("%d BUILD files were generated: %v", len(files), err)
	}
	for name, want := range files {
		if read(t, name) != want {
			t.Errorf("%s is stale; run: go run ./go/cmd/generate", name)
		}
	}
}
