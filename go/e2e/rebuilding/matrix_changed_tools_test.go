//go:build e2e && matrix

package rebuilding

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

// flipMiddleByte changes a file of a cloned toolkit, and not the original, until the test ends.
func flipMiddleByte(w *Workspace, name string) {
	name = Must(filepath.EvalSymlinks(name))
	content := Must(os.ReadFile(name))
	middle := len(content) / 2
	if comment := bytes.Index(content[middle:], []byte("Copyright")); comment >= 0 {
		middle += comment // A change in a comment leaves the file working.
	}
	content[middle] ^= 'a' ^ 'A'
	w.Check(os.Rename(name, name+".original"))
	w.Check(os.WriteFile(name, content, 0o777))
	w.Cleanup(func() { w.Check(os.Rename(name+".original", name)) })
}

// compilesAfresh reports whether a build ran a kernel's compile, and took it from no cache. The compile may fail.
func compilesAfresh(w *Workspace, target string) bool {
	log := TempDir(w) + "/log.json"
	messages, _ := w.Command("build", "--execution_log_json_file="+log, target).CombinedOutput()
	for _, each := range readSpawns(w, log) {
		if slices.ContainsFunc(each.CommandArgs, func(arg string) bool { return strings.HasSuffix(arg, "kernel.cu") }) {
			return !each.CacheHit
		}
	}
	w.Logf("%s", messages)
	return false
}

// copyOfGcc returns a script that runs gcc with copies of its programs, and the directory of the copies.
func copyOfGcc(w *Workspace) (wrapper, dir string) {
	dir = TempDir(w)
	for _, name := range []string{"cc1plus", "as", "ld"} {
		found := Run(w, "gcc", "-print-prog-name="+name).Line()
		w.Write(dir+"/"+name, ReadFile(Must(exec.LookPath(found))))
	}
	comment := "# " + strings.Repeat("x", 400) + "\n" // flipMiddleByte changes this line.
	w.Write(dir+"/wrapper/gcc", "#!/bin/sh\n"+comment+"exec /usr/bin/gcc -B"+dir+"/ \"$@\"\n")
	return dir + "/wrapper/gcc", dir
}

func TestMatrixOneChangedByteOfAnyToolRebuildsKernels(t *testing.T) {
	w := NewWorkspace(t, "7.7.1")
	toolkit := CloneToolkit(t, "cuda-12.9", TempDir(t)+"/cuda")
	wrapper, gcc := copyOfGcc(w)
	w.Write("own/header.tpl", "// "+strings.Repeat("x", 40)+"\n")
	w.Configure(`templates = {"cuda/include/cuda_awbarrier.h": "//own:header.tpl"}`)
	w = w.WithEnv("CUDA_TOOLKIT_PATH="+toolkit, "GCC_HOST_COMPILER_PATH="+wrapper, "CC="+wrapper).
		WithConfig("cuda", "--disk_cache="+TempDir(t))

	headers := toolkit + "/targets/x86_64-linux/include/"
	usedByBothToolchains := []string{toolkit + "/bin/ptxas", gcc + "/cc1plus", w.Path("own/header.tpl")}
	files := append([]string{
		toolkit + "/bin/nvcc", toolkit + "/bin/cudafe++", toolkit + "/bin/fatbinary", toolkit + "/bin/nvlink",
		toolkit + "/nvvm/bin/cicc", toolkit + "/nvvm/libdevice/libdevice.10.bc", toolkit + "/nvvm/lib64/libnvvm.so",
		headers + "vector_types.h", headers + "crt/host_runtime.h", headers + "thrust/detail/sort.inl",
		wrapper, gcc + "/as", gcc + "/ld",
	}, usedByBothToolchains...)
	check := func(w *Workspace, target string, files []string) {
		w.Bazel("build", target)
		for _, file := range files {
			t.Run(strings.TrimLeft(target, "/")+" after "+filepath.Base(file), func(t *testing.T) {
				w := w.For(t)
				flipMiddleByte(w, file)
				if !compilesAfresh(w, target) {
					t.Error("the kernel was not compiled")
				}
			})
		}
		if compilesAfresh(w, target) {
			t.Error("with every file as it was, the kernel was compiled again")
		}
	}
	check(w, "//smoke:kernel", files)
	check(w.WithEnv("CUDA_KEEP_CC_TOOLCHAIN=1"), "//rules:kernel", usedByBothToolchains)

	llvm := CloneToolkit(t, "relocatable-clang", TempDir(t)+"/llvm")
	clangFiles := []string{
		llvm + "/bin/clang", llvm + "/lib/libLLVM.so.19.1", llvm + "/lib/libclang-cpp.so.19.1",
		llvm + "/lib/clang/19/include/__clang_cuda_math.h", toolkit + "/bin/ptxas",
	}
	withClang := w.WithEnv("CLANG_CUDA_COMPILER_PATH="+llvm+"/bin/clang").
		WithConfig("cuda_clang", "--disk_cache="+TempDir(t))
	check(withClang, "//smoke:kernel", clangFiles)
}

func TestMatrixABazelThatCannotWatchNoticesAnEditedToolkit(t *testing.T) {
	EachBazel(t, "4.2.2 6.5.0", func(w *Workspace) {
		prefix := CloneToolkit(t, "cuda-12.9", TempDir(t)+"/cuda")
		w = w.WithEnv("CUDA_TOOLKIT_PATH=" + prefix).WithConfig("cuda")
		targets := []string{"//smoke:kernel"}
		if w.BazelVersion != "4.2.2" {
			targets = append(targets, "//rules:kernel")
		}
		w.Bazel(append([]string{"build"}, targets...)...)
		header := Must(filepath.EvalSymlinks(prefix + "/targets/x86_64-linux/include/cuda_runtime.h"))
		w.ReplaceFile(header, "#error The toolkit was edited.\n")
		for _, target := range targets {
			w.BazelFails("build", target).Has("The toolkit was edited")
		}
	})
}

func TestMatrixARunningBazelNoticesAHeaderThatIsEditedInPlace(t *testing.T) {
	toolkit := CloneToolkit(t, "cuda-12.9", TempDir(t)+"/cuda")
	w := NewWorkspace(t, "7.7.1").WithEnv("CUDA_TOOLKIT_PATH="+toolkit, "TF_CUDA_COMPUTE_CAPABILITIES=sm_90").
		WithConfig("cuda")
	header := toolkit + "/targets/x86_64-linux/include/crt/host_defines.h"
	original := w.Read(header)
	w.ReplaceFile(header, original) // The clone's files are hard links.
	w.Bazel("build", "//smoke:kernel")
	w.Write(header, original+"\n#error The edit was seen.\n")
	w.BazelFails("build", "//smoke:kernel").Has("The edit was seen")
}
