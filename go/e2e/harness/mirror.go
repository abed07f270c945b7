//go:build e2e

// This file repacks conda's packages as NVIDIA's redistribution archives, and serves them.

package harness

import (
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
)

// repacking has, for each toolkit and each of NVIDIA's archives, a pattern for the conda packages with its files.
var repacking = map[string]map[string]string{
	"12.9": {"cuda_cudart": "cuda-(cudart|driver)", "cuda_nvcc": "cuda-(nvcc|nvvm|crt)", "cuda_cccl": "cuda-cccl",
		"libcurand": "libcurand"},
	"13.2": {
		"cuda_cudart": "cuda-(cudart|driver)", "cuda_nvcc": "cuda-nvcc", "cuda_crt": "cuda-crt",
		"libnvvm": "cuda-nvvm", "cuda_cccl": "cuda-cccl",
		"libcurand": "libcurand", "libcublas": "libcublas", "cudnn": "libcudnn",
	},
	"products": {
		"cuda_cudart": "cuda-(cudart|driver)", "cuda_nvcc": "cuda-(nvcc|nvvm|crt)|libnvptx", "cuda_cccl": "cuda-cccl",
		"cuda_cuobjdump": "cuda-cuobjdump", "cuda_nvdisasm": "cuda-nvdisasm", "cuda_cupti": "cuda-cupti",
		"libcublas": "libcublas", "libcusolver": "libcusolver", "libcusparse": "libcusparse",
		"libnvjitlink": "libnvjitlink", "libnvfatbin": "libnvfatbin", "cuda_nvrtc": "cuda-nvrtc",
		"nvidia_driver": "cuda-compat-impl", "libnvshmem": "libnvshmem", "libcutensor": "cutensor",
		"libcusparse_lt": "cusparselt", "libcudss": "libcudss",
	},
}

// productOfArchive has the archives that are not in CUDA's own manifest.
var productOfArchive = map[string]string{
	"cudnn": "cudnn", "libnvshmem": "nvshmem", "libcutensor": "cutensor", "libcusparse_lt": "cusparselt",
	"libcudss": "cudss",
}

// Mirror serves archives in NVIDIA's format on loopback, and remembers what was asked for.
type Mirror struct {
	URL, Dir string
	// Labels has the release of each product.
	Labels   map[string]string
	mu       sync.Mutex
	requests []string
}

var mirrors = map[string]*Mirror{}

// MirrorOf returns the mirror of the toolkit that tools/install calls cuda-NAME. It lasts for all tests of a subject.
func MirrorOf(t *testing.T, name string) *Mirror {
	if mirrors[name] != nil {
		return mirrors[name]
	}
	release := strings.Replace(name, "products", "12.9", 1)
	m := &Mirror{Dir: Must(os.MkdirTemp(Scratch, "mirror-")), Labels: map[string]string{"cuda": release + ".0"}}
	// Listed and never served, unless it is repacked below.
	manifests := map[string]map[string]any{"cuda": {"libcublas": ManifestEntry("12.9.1.4", map[string]string{
		"relative_path": "libcublas/linux-x86_64/libcublas-linux-x86_64-12.9.1.4-archive.tar.xz",
		"sha256":        strings.Repeat("0", 64),
	})}}
	for archive, packages := range repacking[name] {
		product := cmp.Or(productOfArchive[archive], "cuda")
		version, file := m.repack(t, Installed(t, "cuda-"+name), product, archive, packages)
		if product == "cuda" {
			manifests[product][archive] = ManifestEntry(version, file)
			continue
		}
		m.Labels[product] = strings.Join(strings.Split(version, ".")[:3], ".")
		manifests[product] = map[string]any{archive: ManifestEntry(version, map[string]any{"cuda" + release[:2]: file})}
	}
	for product, label := range m.Labels {
		file := m.Dir + "/" + product + "/redist/redistrib_" + label + ".json"
		WriteFile(t, file, string(Must(json.Marshal(manifests[product]))))
	}
	m.URL = httptest.NewTLSServer(m).URL
	mirrors[name] = m
	return m
}

func (m *Mirror) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	m.requests = append(m.requests, r.URL.Path)
	m.mu.Unlock()
	http.FileServer(http.Dir(m.Dir)).ServeHTTP(w, r)
}

// ManifestEntry returns one package of a manifest, to encode as JSON.
func ManifestEntry(version string, archive any) map[string]any {
	return map[string]any{"license": "test", "version": version, "linux-x86_64": archive}
}

// StagePackages puts the files of some conda packages into a directory, and returns their version.
func StagePackages(prefix, packages, dir string) (version string) {
	// conda's targets/x86_64-linux is the archive's top, and its links between the two levels have no place there.
	placeOf := strings.NewReplacer("targets/x86_64-linux/", "", "cuda-compat/", "lib/").Replace
	for _, record := range Glob(prefix + "/conda-meta/*.json") {
		var installed struct {
			Name, Version string
			Files         []string
		}
		_ = json.Unmarshal(Must(os.ReadFile(record)), &installed)
		if !regexp.MustCompile("^(" + packages + ")").MatchString(installed.Name) {
			continue
		}
		version = max(version, installed.Version)
		for _, file := range installed.Files {
			from, to := prefix+"/"+file, filepath.Join(dir, placeOf(file))
			target, err := os.Readlink(from)
			isUnwanted := strings.Contains(target, "..") || strings.HasPrefix(file, "bin/perftest")
			if _, missing := os.Lstat(from); missing != nil || isUnwanted {
				continue
			}
			_ = os.MkdirAll(filepath.Dir(to), 0o777)
			if err == nil {
				_ = os.Symlink(target, to)
			} else {
				_ = os.Link(from, to)
			}
		}
	}
	return version
}

func (m *Mirror) repack(t *testing.T, prefix, product, name, packages string) (string, map[string]string) {
	stage := TempDir(t)
	version := StagePackages(prefix, packages, stage+"/files")
	top := fmt.Sprintf("%s-linux-x86_64-%s-archive", name, version)
	_ = os.Rename(stage+"/files", stage+"/"+top)
	path := name + "/linux-x86_64/" + top + ".tar.gz"
	if name == "cuda_cudart" { // The others would take minutes to compress and unpack as xz.
		path = strings.Replace(path, ".gz", ".xz", 1)
	}
	checksum := PackTarball(t, stage, top, m.Dir+"/"+product+"/redist/"+path)
	return version, map[string]string{"relative_path": path, "sha256": checksum}
}

// PackTarball makes a tarball of one entry of a directory, and returns its sha256.
func PackTarball(t *testing.T, dir, entry, archive string) string {
	_ = os.MkdirAll(filepath.Dir(archive), 0o777)
	file := Must(os.Create(archive))
	tar := exec.Command("tar", "-C", dir, "-cJ", entry)
	tar.Stdout = file
	uncompressed := Must(gzip.NewWriterLevel(file, gzip.NoCompression))
	if strings.HasSuffix(archive, ".gz") {
		tar.Args[3], tar.Stdout = "-c", uncompressed
	}
	err := tar.Run()
	if tar.Stdout == uncompressed {
		err = cmp.Or(err, uncompressed.Close())
	}
	if err = cmp.Or(err, file.Close()); err != nil {
		t.Fatal(err)
	}
	return ChecksumOf(archive)
}

// TakeRequests returns the paths that were requested since the last call.
func (m *Mirror) TakeRequests(t *testing.T) Output {
	m.mu.Lock()
	defer m.mu.Unlock()
	text := strings.Join(m.requests, "\n")
	m.requests = nil
	return NewOutput(t, text)
}

// PinnedWorkspace returns a workspace that downloads its toolkit from a mirror. //random is a test that needs cuRAND.
func PinnedWorkspace(t *testing.T, bazelVersion string, m *Mirror) *Workspace {
	// A private cache of downloads, so that the mirror sees each one.
	w := NewWorkspace(t, bazelVersion).WithEnv("CUDA_TOOLKIT_PATH=/nowhere", "CUDA_REDIST_MIRRORS="+m.URL,
		"TF_CUDA_COMPUTE_CAPABILITIES=sm_90")
	w.Write(".bazelrc", w.Read(".bazelrc")+"\ncommon --repository_cache="+w.Path("../downloads")+"\n")
	w.TrustLocalServers()
	w.Write("random/BUILD", `load("@local_config_cuda//cuda:build_defs.bzl", "cuda_test")
cuda_test(name = "random", srcs = ["random.cu"], deps = ["@local_config_cuda//cuda:curand"])`)
	w.Write("random/random.cu", "#include <curand_kernel.h>\nint main() { int v = 0; return curandGetVersion(&v) || "+
		"v != CURAND_VERSION; }\n")
	return w
}
