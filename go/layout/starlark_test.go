package layout

import (
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/bazelbuild/buildtools/build"
	"github.com/bazelbuild/buildtools/labels"
)

const standIn = "compat/rules_cuda"

var (
	starlarkFile = regexp.MustCompile(`(\.bzl|BUILD|BUILD\.bazel)(\.tpl)?$`)
	templateKey  = regexp.MustCompile(`%\{\w+\}`)
)

// loadsOf returns the files of this repository that a .bzl file, a BUILD file or a template of either loads.
func loadsOf(t *testing.T, file string) (loaded []string) {
	text := strings.ReplaceAll(read(t, file), "%{cuda_configure}", "@cuda_configure")
	parsed, err := build.ParseBzl(file, []byte(templateKey.ReplaceAllString(text, "KEY")))
	if err != nil {
		t.Fatal(err)
	}
	// In these files, a label without a repository is one of the generated repository, or of the stand-in's module.
	isOtherRepository := strings.HasSuffix(file, ".tpl") || isWithin(file, standIn)
	for _, statement := range parsed.Stmt {
		if load, ok := statement.(*build.LoadStmt); ok {
			label := labels.ParseRelative(load.Module.Value, path.Dir(file))
			if label.Repository == "cuda_configure" || label.Repository == "" && !isOtherRepository {
				loaded = append(loaded, path.Join(label.Package, label.Target))
			}
		}
	}
	return loaded
}

func TestStarlarkLoadsFollowTheLayout(t *testing.T) {
	rules := readRules(t, "Starlark", "cuda/private")
	for _, file := range filesBelow(t, "cuda", "sycl", "third_party", "extensions.bzl", standIn) {
		if !starlarkFile.MatchString(file) {
			continue
		}
		// A BUILD file that loads nothing only marks a package, and needs no row.
		if loaded := loadsOf(t, file); len(loaded) > 0 || path.Base(file) != "BUILD.bazel" {
			rules.check(t, file, loaded)
		}
	}
}

func TestThirdPartyHasOnlyTensorFlowsLoadPathsAndGoModules(t *testing.T) {
	allowed := regexp.MustCompile(`^third_party/(go/.*|(gpus|nccl|tensorrt|sycl)/(BUILD\.bazel|\w+_configure\.bzl))$`)
	for _, file := range filesBelow(t, "third_party") {
		if !allowed.MatchString(file) {
			t.Errorf("%s belongs in cuda/private or sycl/private", file)
		}
	}
}
