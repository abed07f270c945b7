//go:build e2e && matrix

package e2e

import (
	"crypto/sha256"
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

// repacking names, for each archive of NVIDIA's, the conda packages that hold the same files.
var repacking = map[string]map[string]string{
	"12.9": {"cuda_cudart": "cuda-(cudart|driver)", "cuda_nvcc": "cuda-(nvcc|nvvm|crt)", "cuda_cccl": "cuda-cccl",
		"libcurand": "libcurand"},
	"13.2": {
		"cuda_cudart": "cuda-(cudart|driver)", "cuda_nvcc": "cuda-nvcc", "cuda_crt": "cuda-crt",
		"libnvvm": "cuda-nvvm", "cuda_cccl": "cuda-cccl",
		"libcurand": "libcurand", "libcublas": "libcublas", "cudnn": "libcudnn",
	},
}

// mirror serves archives in NVIDIA's format on loopback, and remembers what was asked for.
type mirror struct {
	url, dir, cudnn string
	mu              sync.Mutex
	requests        []string
}

var mirrors = map[string]*mirror{}

func mirrorOf(t *testing.T, release string) *mirror {
	if mirrors[release] != nil {
		return mirrors[release]
	}
	m := &mirror{dir: must(os.MkdirTemp(scratch, "mirror-"))}
	manifests := map[string]map[string]any{"cuda": {"release_date": "2026-01-01"}, "cudnn": {}}
	// Listed and never served, unless it is repacked below.
	manifests["cuda"]["libcublas"] = entry("libcublas", "12.9.1.4",
		"libcublas/linux-x86_64/libcublas-linux-x86_64-12.9.1.4-archive.tar.xz", strings.Repeat("0", 64))
	for name, packages := range repacking[release] {
		product := map[bool]string{true: "cudnn", false: "cuda"}[name == "cudnn"]
		manifests[product][name] = m.repack(t, part(t, "cuda-"+release), product, name, packages)
	}
	for product, label := range map[string]string{"cuda": release + ".0", "cudnn": m.cudnn} {
		_ = os.WriteFile(m.dir+"/"+product+"/redist/redistrib_"+label+".json", must(json.Marshal(manifests[product])),
			0o666)
	}
	files := http.FileServer(http.Dir(m.dir))
	m.url = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.mu.Lock()
		m.requests = append(m.requests, r.URL.Path)
		m.mu.Unlock()
		files.ServeHTTP(w, r)
	})).URL
	mirrors[release] = m
	return m
}

func entry(name, version, path, sum string) map[string]any {
	var archive any = map[string]string{"relative_path": path, "sha256": sum, "size": "1"}
	if name == "cudnn" {
		archive = map[string]any{"cuda13": archive}
	}
	return map[string]any{"name": name, "license": "test", "version": version, "linux-x86_64": archive}
}

func (m *mirror) repack(t *testing.T, prefix, product, name, packages string) map[string]any {
	stage, version := tempDir(t), ""
	var files []string
	for _, record := range must(filepath.Glob(prefix + "/conda-meta/*.json")) {
		var installed struct {
			Name, Version string
			Files         []string
		}
		_ = json.Unmarshal(must(os.ReadFile(record)), &installed)
		if regexp.MustCompile("^" + packages).MatchString(installed.Name) {
			version, files = installed.Version, append(files, installed.Files...)
		}
	}
	top := fmt.Sprintf("%s-linux-x86_64-%s-archive", name, version)
	for _, file := range files {
		// conda's targets/x86_64-linux is the archive's top, and its links between the two levels have no place there.
		from, to := prefix+"/"+file, filepath.Join(stage, top, strings.TrimPrefix(file, "targets/x86_64-linux/"))
		target, err := os.Readlink(from)
		if _, missing := os.Lstat(from); missing != nil || strings.Contains(target, "..") {
			continue
		}
		_ = os.MkdirAll(filepath.Dir(to), 0o777)
		if err == nil {
			_ = os.Symlink(target, to)
		} else {
			_ = os.Link(from, to)
		}
	}
	// The two largest take minutes to compress and unpack as xz.
	path, compress := name+"/linux-x86_64/"+top+".tar.xz", "xz -0 -T2"
	if name == "cudnn" || name == "libcublas" {
		path, compress = strings.Replace(path, ".xz", ".gz", 1), "gzip -1"
	}
	if name == "cudnn" {
		m.cudnn = strings.Join(strings.Split(version, ".")[:3], ".")
	}
	archive := m.dir + "/" + product + "/redist/" + path
	_ = os.MkdirAll(filepath.Dir(archive), 0o777)
	succeeds(t, exec.Command("tar", "-C", stage, "-I", compress, "-cf", archive, top))
	return entry(name, version, path, fmt.Sprintf("%x", sha256.Sum256(must(os.ReadFile(archive)))))
}

// asked returns the paths that were requested since the last call.
func (m *mirror) asked(t *testing.T) output {
	m.mu.Lock()
	defer m.mu.Unlock()
	text := strings.Join(m.requests, "\n")
	m.requests = nil
	return output{t, text}
}
