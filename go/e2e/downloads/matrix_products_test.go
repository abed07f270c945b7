//go:build e2e && matrix

package downloads

import (
	"archive/zip"
	"cmp"
	"compress/flate"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

// tensorRTStandIn returns a directory that holds TensorRT-10.3.0, as its tarball does.
func tensorRTStandIn(w *Workspace) string {
	dir := TempDir(w)
	prefix := dir + "/TensorRT-10.3.0"
	w.Write(prefix+"/include/NvInfer.h", `extern "C" int getInferLibVersion();`)
	w.Write(prefix+"/include/NvInferVersion.h", "#define NV_TENSORRT_MAJOR 10\n#define NV_TENSORRT_MINOR 3\n")
	w.Write(prefix+"/lib/source.c", "int getInferLibVersion(void) { return 100300; }")
	Run(w, "gcc", "-shared", "-fPIC", prefix+"/lib/source.c", "-Wl,-soname,libnvinfer.so.10",
		"-o", prefix+"/lib/libnvinfer.so.10")
	return dir
}

// ncclWheel lays out conda's NCCL as NVIDIA's wheel has it, and returns its entry of hermetic_archives.
func ncclWheel(w *Workspace, m *Mirror) string {
	stage, prefix := TempDir(w), Installed(w, "cuda-products")
	version := StagePackages(prefix, "nccl", stage+"/nvidia/nccl")
	lib := stage + "/nvidia/nccl/lib/"
	w.Check(cmp.Or(os.RemoveAll(lib), os.Mkdir(lib, 0o777)))
	for _, soname := range []string{"libnccl.so.2", "libstdc++.so.6"} { // conda's build needs a newer C++ library.
		w.Check(os.Link(Must(filepath.EvalSymlinks(prefix+"/lib/"+soname)), lib+soname))
	}
	file := Must(os.Create(m.Dir + "/nccl.whl"))
	wheel := zip.NewWriter(file)
	wheel.RegisterCompressor(zip.Deflate, func(to io.Writer) (io.WriteCloser, error) {
		return flate.NewWriter(to, flate.NoCompression)
	})
	w.Check(cmp.Or(wheel.AddFS(os.DirFS(stage)), wheel.Close(), file.Close()))
	return fmt.Sprintf("nccl %s cuda12 %s/nccl.whl#sha256=%s", version, m.URL, ChecksumOf(file.Name()))
}

func checkProducts(w *Workspace) {
	w.Helper()
	w.Bazel("test", "//products/...")
	w.RunDirectly("products/driver").Has("driver 0, alone")
	w.Text("bazel-bin/products/tools.txt").Has("nvdisasm", "cuobjdump")
	w.Bazel("build", "--@local_config_cuda//driver:forward_compatibility", "//products:driver",
		"//products:driver_bundle")
	w.RunDirectly("products/driver").Has("driver 12090, with its compiler")
	w.RunDirectly("products/driver_bundle/bin/driver").Has("driver 12090, with its compiler")

	// The driver that an earlier build staged stays out of reach.
	w.Bazel("build", "//products:driver")
	w.RunDirectly("products/driver").Has("driver 0, alone")
}

// unbuildableTargets are the targets of //cuda that neither toolkit can build.
const unbuildableTargets = "cu(fft|rand|dnn|file)|nv(ml|tx|jpeg|onnx|prune)|nvidia_ml|npp|tensorrt_(plugin|with)|" +
	"(blas|blasLt|solver|sparse|jitlink)_static|:cuda/|:(_|any_|overrided_)?cuda_(libs|tools)"

// facts returns what each target of //cuda gives to its users.
func facts(w *Workspace) map[string][]string {
	const all = "kind('cuda_component|alias|filegroup', @local_config_cuda//cuda:all)"
	labels := w.WithEnv("TF_NEED_CUDA=1").Bazel("query", all+" - filter('"+unbuildableTargets+"', "+all+")")
	facts := map[string][]string{}
	rules := `load(":facts.bzl", "facts")`
	names := SortedMatches(`(?m)^@local_config_cuda//cuda:(\S+)$`, labels.Text)
	for _, name := range names {
		rules += fmt.Sprintf("\nfacts(name = %q, target = %q)", name, "@local_config_cuda//cuda:"+name)
	}
	w.Write("facts/BUILD", rules)
	w.Bazel("build", "//facts:all")
	for _, name := range names {
		facts[name] = strings.Split(w.Read("bazel-bin/facts/"+name+".txt"), "\n")
	}
	return facts
}

// mayLack reports whether docs/teams.md lets a pinned target lack a fact, so that builds download only what they use.
func mayLack(target, fact string) bool {
	kind, file, _ := strings.Cut(fact, " ")
	switch target {
	case "cuda-include":
		return true
	case "cuda-bin":
		return file == "cuobjdump" || file == "nvdisasm"
	case "cublas_headers", "cupti_headers", "cusolver_headers", "cusparse_headers":
		return kind == "header"
	}
	return false
}

func TestMatrixEachProductInstalledAndPinned(t *testing.T) {
	w := NewWorkspace(t, "7.7.1").WithEnv("TF_CUDA_COMPUTE_CAPABILITIES=sm_90").WithConfig("cuda")
	w.CopyTree(Checkout + "/testdata/products")
	w.Write(".bazelrc", w.Read(".bazelrc")+"\ncommon --repository_cache=\n")
	w.TrustLocalServers()
	tensorRT := tensorRTStandIn(w)
	installed := w.WithEnv(ToolkitEnv(t, "cuda-products"), "CUDA_DECLARE_TOOLKIT=1",
		"TENSORRT_INSTALL_PATH="+tensorRT+"/TensorRT-10.3.0")
	checkProducts(installed)
	installedFacts := facts(installed)

	m := MirrorOf(t, "products")
	tarball := m.Dir + "/tensorrt.tar.gz"
	archives := ncclWheel(w, m) + ", tensorrt 10.3.0 " + tarball + " " + PackTarball(t, tensorRT, "TensorRT-10.3.0",
		tarball)
	pins := []string{"CUDA_REDIST_MIRRORS=" + m.URL, "CUDA_REDIST_ARCHIVES=" + archives}
	for product, label := range m.Labels {
		pins = append(pins, "HERMETIC_"+strings.ToUpper(product)+"_VERSION="+label)
	}
	pinned := w.WithEnv("CUDA_TOOLKIT_PATH=").WithEnv(pins...)
	pinned.Bazel("test", "//products:cudss")
	m.TakeRequests(t).Has("libcudss", "libcublas").Lacks("nvshmem", "nccl", "nvidia_driver", "nvdisasm")
	checkProducts(pinned)
	pinnedFacts := facts(pinned)

	if len(installedFacts) < 50 {
		t.Errorf("only %d targets were compared", len(installedFacts))
	}
	for target, want := range installedFacts {
		for _, fact := range want {
			if !slices.Contains(pinnedFacts[target], fact) && !mayLack(target, fact) {
				t.Errorf("only the installed %s has: %s", target, fact)
			}
		}
	}
	for target, got := range pinnedFacts {
		for _, fact := range got {
			if !slices.Contains(installedFacts[target], fact) {
				t.Errorf("only the pinned %s has: %s", target, fact)
			}
		}
	}

	pins = append(pins, TrustLocalServersEnv(t))
	Succeeds(t, Cudaconf(append(pins, "lock", "--verify", "--out", w.Path("pins/cuda.lock.json"))...))
	w.Write("pins/BUILD", "")
	w.Configure(`lock_file = "//pins:cuda.lock.json"`)
	m.TakeRequests(t)
	w.WithEnv("CUDA_TOOLKIT_PATH=", pins[0]).Bazel("test", "//products:nvshmem", "//products:nccl")
	m.TakeRequests(t).Lacks("redistrib")
}
