//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"strings"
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

func TestAnotherDirectoryAndAnAwkwardPrefix(t *testing.T) {
	prefix := cloneToolkit(t, "cuda-12.9", tempDir(t)+`/my "cuda" $HOME, é %{x}`)
	w := newWorkspace(t, "7.7.1").with("CUDA_TOOLKIT_PATH="+prefix, "TF_CUDA_COMPUTE_CAPABILITIES=sm_80,compute_90")
	sameObjects(shared(t), w)
	w = w.under("cuda")
	w.bazel("run", "//smoke:versions").has("cuBLAS 12, cuDNN 9")
	w.bazel("run", "//surface:config").has("[" + prefix + "]")

	t.Run("upgraded in place", func(t *testing.T) {
		w := w.in(t)
		w.bazel("build", "//smoke:plain")
		// A plain cc_library declares none of the toolkit's Thrust; only the toolkit's identity covers it.
		header := prefix + "/targets/x86_64-linux/include/thrust/version.h"
		w.replaceFile(header, strings.Replace(w.read(header), "#define THRUST_VERSION 2008",
			"#define THRUST_VERSION 2009", 1))
		w.bazel("build", "--subcommands", "//smoke:plain").has("Compiling smoke/plain.cu.cc")
	})

	t.Run("installed after a failure", func(t *testing.T) {
		later := tempDir(t) + "/cuda"
		w := w.in(t).with("CUDA_TOOLKIT_PATH=" + later)
		w.bazelFails("build", "//smoke:cpu").has("does not exist")
		w.check(os.Symlink(prefix, later))
		w.bazel("build", "//smoke:cpu")
	})
}
