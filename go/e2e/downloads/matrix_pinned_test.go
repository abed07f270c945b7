//go:build e2e && matrix

package downloads

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

func TestMatrixPinned12(t *testing.T) {
	m := MirrorOf(t, "12.9")
	w := PinnedWorkspace(t, "7.7.1", m).WithEnv("HERMETIC_CUDA_VERSION=12.9")
	w.EachConfig(func(w *Workspace, compiler string) {
		w.Bazel("test", "//smoke:small", "//device_link")
		w.RunDirectly("smoke/small").Has("kernels by "+compiler, "CUDA 12090")
	})
	m.TakeRequests(t).Has("redistrib_12.9.0.json", "cuda_nvcc", "cuda_cudart").Lacks("cublas", "cudnn", "curand")
	w = w.WithConfig("cuda")
	w.Bazel("test", "//random")
	m.TakeRequests(t).Has("libcurand").Lacks("cuda_nvcc")
	w.Bazel("run", "@local_config_cuda//:doctor").Has("from the pinned CUDA 12.9", "trial compile passed")
	w.Bazel("run", "@local_config_cuda//:doctor", "--", "--json").Has(`"declare_toolkit": true`)
	w.Configure("declare_toolkit = False")
	w.Bazel("run", "@local_config_cuda//:doctor", "--", "--json").Has(`"pinned": true`).Lacks("declare_toolkit")

	w.BazelFails("build", "@local_config_cuda//cuda:cublas").
		Has("error[archive-not-found]", "libcublas-linux-x86_64-12.9.1.4-archive.tar.xz")
	w.WithEnv("TF_CUBLAS_VERSION=12", "HERMETIC_CUDSS_VERSION=0.1").Bazel("build", "//smoke:small")
	w.WithEnv("HERMETIC_CUDSS_VERSION=0.1").BazelFails("build", "@local_config_cuda//cuda:cudss").
		Has("404", "error[manifest-not-fetched]: The manifest for HERMETIC_CUDSS_VERSION=0.1")
	w.BazelFails("build", "@local_config_cuda//cuda:cudnn").Has("CUDA is pinned and cuDNN is not")
	w.WithEnv("HERMETIC_CUDA_VERSION=12.7", "CUDA_REDIST_MIRRORS="+m.Dir).BazelFails("build", "//smoke:small").
		Has("error[unknown-release]: HERMETIC_CUDA_VERSION=12.7")
}

func TestMatrixPinned13ByLockFile(t *testing.T) {
	m := MirrorOf(t, "13.2")
	w := PinnedWorkspace(t, "7.7.1-bzlmod", m).WithConfig("cuda")
	Succeeds(t, Cudaconf(TrustLocalServersEnv(t), "CUDA_REDIST_MIRRORS="+m.URL, "HERMETIC_CUDA_VERSION=13.2.0",
		"HERMETIC_CUDNN_VERSION="+m.Labels["cudnn"], "lock", "--out", w.Path("pins/cuda.lock.json")))
	w.Write("pins/BUILD", "")
	w.Configure(`lock_file = "//pins:cuda.lock.json"`)
	m.TakeRequests(t)
	w.Bazel("run", "//smoke:small").Has("CUDA 13020")
	m.TakeRequests(t).Has("libnvvm").Lacks("redistrib", "cublas", "cudnn")
	w.Bazel("build", "//smoke:versions")
	w.RunDirectly("smoke/versions").Has("cuBLAS 13, cuDNN 9")

	w.WithEnv("HERMETIC_CUDA_VERSION=12.9").BazelFails("build", "//smoke:small").Has("error[stale-lock]")
	curand := regexp.MustCompile(`(?s)"libcurand".*?"sha256": "(\w+)"`).
		FindStringSubmatch(w.Read("pins/cuda.lock.json"))[1]
	w.Edit("pins/cuda.lock.json", curand, strings.Repeat("a", 64))
	w.BazelFails("build", "//random").Has("error[archive-not-found]", "Checksum was "+curand)
}

func TestMatrixPinnedFromMirrorsThatFailOrNeedALogin(t *testing.T) {
	m := MirrorOf(t, "12.9")
	serve := func(answer http.HandlerFunc) string {
		server := httptest.NewTLSServer(answer)
		t.Cleanup(server.Close)
		return server.URL
	}
	forbidding := serve(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	portal := serve(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>Sign in</html>") })
	guarded := serve(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "secret" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		m.ServeHTTP(w, r)
	})
	w := PinnedWorkspace(t, "8.7.0-bzlmod", m).WithConfig("cuda").
		WithEnv("HERMETIC_CUDA_VERSION=12.9.0", "CUDA_REDIST_MIRRORS="+forbidding+","+portal+","+guarded)
	w.BazelFails("build", "//smoke:small", "--http_connector_attempts=1").
		Has("error[manifest-not-fetched]", "403", "malformed", "401", ".netrc")
	w.Write("netrc", "machine 127.0.0.1 login me password secret\n")
	w = w.WithEnv("NETRC="+w.Path("netrc"), "CUDA_REDIST_MIRRORS="+portal+","+guarded).
		WithFlags("--repo_contents_cache=" + w.Path("../contents"))
	w.Bazel("test", "//random")

	// Bazel's cache of repositories has the unpacked archives.
	w.Bazel("clean", "--expunge")
	w.Check(os.RemoveAll(w.Path("../downloads/content_addressable")))
	m.TakeRequests(t)
	w.Bazel("test", "//random")
	m.TakeRequests(t).Lacks("archive")
}
