//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"testing"
)

// cloneToolkit gives an installed toolkit another prefix, through hard links.
func cloneToolkit(t *testing.T, name, prefix string) string {
	succeeds(t, exec.Command("cp", "-al", part(t, name), prefix))
	return prefix
}

// replaceFile changes a file of a cloned toolkit, and not the original.
func (w *workspace) replaceFile(name, content string) {
	w.check(os.Remove(name))
	w.write(name, content)
}

var reproducibleFiles = []string{"reproducible/_objs/whole/private.pic.o",
	"reproducible/_objs/relocatable/private.pic.o", "reproducible/relocatable"}

// sameObjects builds in two workspaces with debug information, which is where paths hide.
func sameObjects(first, second *workspace) {
	for _, config := range []string{"cuda", "cuda_clang"} {
		for _, w := range []*workspace{first, second} {
			w.under(config, "--copt=-g", "--strip=never").bazel("build", "//reproducible/...")
		}
		for _, file := range reproducibleFiles {
			if first.read("bazel-bin/"+file) != second.read("bazel-bin/"+file) {
				first.Errorf("%s differs under --config=%s", file, config)
			}
		}
	}
}
