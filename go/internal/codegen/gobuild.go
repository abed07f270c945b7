package codegen

import (
	gobuild "go/build"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cuda_configure/go/internal/repo/starlark"
)

// GoBuildFiles returns the BUILD file of each package in go/internal, by its path from root, the repository's root.
func GoBuildFiles(root string) (map[string]string, error) {
	everySystem := gobuild.Default
	everySystem.UseAllFiles = true
	files := map[string]string{}
	err := filepath.WalkDir(filepath.Join(root, "go/internal"), func(dir string, _ fs.DirEntry, err error) error {
		if sources, _ := filepath.Glob(filepath.Join(dir, "*.go")); err != nil || len(sources) == 0 {
			return err
		}
		goPackage, err := everySystem.ImportDir(dir, 0)
		if err != nil {
			return err
		}
		below, err := filepath.Rel(root, dir)
		files[path.Join(filepath.ToSlash(below), "BUILD.bazel")] = goBuildFile(filepath.Base(dir), goPackage)
		return err
	})
	return files, err
}

func goBuildFile(name string, goPackage *gobuild.Package) string {
	deps := goLabels(goPackage.Imports)
	testDeps := slices.DeleteFunc(goLabels(append(goPackage.TestImports, goPackage.XTestImports...)),
		func(label string) bool { return slices.Contains(deps, label) })
	call := starlark.Rule("go_package", name,
		starlark.Attr{Name: "test_deps", Value: testDeps}, starlark.Attr{Name: "deps", Value: deps})
	return "# " + notice + "\nload(\"//go:package.bzl\", \"go_package\")\n\n" + starlark.Rules(call)
}

// goLabels returns the labels of imports. The standard library, whose paths have no domain name, needs none.
func goLabels(imports []string) []string {
	var labels []string
	for _, imported := range imports {
		if below, isOurs := strings.CutPrefix(imported, "cuda_configure/"); isOurs {
			labels = append(labels, "//"+below)
		} else if strings.Contains(imported, ".") {
			labels = append(labels, "@go_modules//:"+imported)
		}
	}
	slices.Sort(labels)
	return slices.Compact(labels)
}
