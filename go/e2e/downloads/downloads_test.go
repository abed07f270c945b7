//go:build e2e

package downloads

import (
	"crypto/sha512"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	. "cuda_configure/go/e2e/harness"
	"cuda_configure/go/internal/fixture"
)

const (
	// oddPassword has every character that separates something in a URL or in a list of them.
	oddPassword  = "hunter2/a,b;c?d#e f$ä"
	manifestPath = "/cuda/redist/redistrib_12.9.0.json"
	// pinnedCore is a target that downloads the compiler's and the runtime's archives, and does not look inside them.
	pinnedCore = "@local_config_cuda_core//:BUILD"
)

// loginMirror serves a manifest and two small archives to clients that log in, over https and over http.
type loginMirror struct {
	dir, secure, plain string
	requests           atomic.Int32
}

func newLoginMirror(w *Workspace) *loginMirror {
	m := &loginMirror{dir: TempDir(w)}
	var packages []string
	for _, name := range []string{"cuda_cudart", "cuda_nvcc"} {
		w.Write(m.dir+"/cuda/redist/"+name+"/README", name)
		archive := m.dir + "/cuda/redist/" + name + ".tar.gz"
		Run(w, "tar", "-C", filepath.Dir(archive), "-czf", archive, name)
		const format = `%q: {"version": "12.9.1", "linux-x86_64": {"relative_path": %q, "sha256": %q}}`
		packages = append(packages, fmt.Sprintf(format, name, filepath.Base(archive), ChecksumOf(archive)))
	}
	w.Write(m.dir+manifestPath, "{"+strings.Join(packages, ",")+"}")
	secure, plain := httptest.NewTLSServer(m), httptest.NewServer(m)
	w.Cleanup(secure.Close)
	w.Cleanup(plain.Close)
	m.secure, m.plain = secure.URL, plain.URL
	return m
}

func (m *loginMirror) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.requests.Add(1)
	name, password, _ := r.BasicAuth()
	if password != oddPassword && name != "hunter2" && r.Header.Get("Authorization") != "Bearer hunter2" {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	http.FileServer(http.Dir(m.dir)).ServeHTTP(w, r)
}

func withLogin(login, url string) string { return strings.Replace(url, "://", "://"+login+"@", 1) }

// wantNoSecretStored searches Bazel's log of the last command, and the files of every repository.
func wantNoSecretStored(w *Workspace) {
	w.Helper()
	files := append(Glob(w.OutputBase+"/external/*/*"), Glob(w.OutputBase+"/external/*/private/*.bzl")...)
	for _, file := range append(files, w.OutputBase+"/command.log") {
		if info, err := os.Lstat(file); err == nil && info.Mode().IsRegular() && info.Size() < 1<<20 {
			w.Text(file).Lacks("hunter2")
		}
	}
}

func downloadingWorkspace(w *Workspace) (*Workspace, *loginMirror) {
	w.TrustLocalServers()
	w.Write(".bazelrc", w.Read(".bazelrc")+"common --repository_cache=\n")
	w.Write("BUILD", "")
	w.Write("netrc", "")
	return w.WithEnv("CUDA_TOOLKIT_PATH=", "NETRC="+w.Path("netrc")), newLoginMirror(w)
}

// checkDownloadsOfGoModules builds the helper with an empty cache of modules, from a proxy that has the real cache.
func checkDownloadsOfGoModules(w *Workspace) {
	modules := Run(w, "go", "env", "GOMODCACHE").Line()
	proxy := &loginMirror{dir: modules + "/cache/download"}
	server := httptest.NewServer(proxy)
	defer server.Close()
	const helper = "@cuda_configure_helper//:cudaconf"
	w = w.WithEnv("GOMODCACHE="+TempDir(w), "GOPROXY="+withLogin("hunter%32", server.URL)+",direct")
	w.Write("downloader.cfg", "block *\n")
	w.BazelFails("build", helper).Has("error[helper-not-built]", "GOPROXY").Lacks("hunter")
	fixture.Equal(w, "the requests to the blocked proxy", proxy.requests.Load(), 0)
	w.Write("downloader.cfg", OnlyLocalServers)
	w.Bazel("build", helper).Lacks("hunter")
}

// printedCommands returns the indented shell commands that follow the line with the given text in an error.
func printedCommands(t *testing.T, problem Output, after string) string {
	match := regexp.MustCompile(regexp.QuoteMeta(after) + `.*\n((    .*\n)+)`).FindStringSubmatch(problem.Text)
	if match == nil {
		t.Fatalf("no commands follow %q in:\n%s", after, problem.Text)
	}
	return match[1]
}

// Go trusts the proxy's certificate and Bazel does not. Go must still download nothing during the build.
func TestBothPrintedFixesWorkForAGoProxyWithAPrivateAuthority(t *testing.T) {
	modules := Run(t, "go", "env", "GOMODCACHE").Line()
	proxy := &loginMirror{dir: modules + "/cache/download"}
	server := httptest.NewTLSServer(proxy)
	defer server.Close()
	w := NewWorkspace(t, "7.7.1")
	w = w.WithEnv("GOPROXY="+withLogin("hunter2", server.URL), "GOSUMDB=off", TrustLocalServersEnv(t))
	home := TempDir(t)
	fetchHelper := func(moduleCache string) *exec.Cmd {
		return w.WithEnv("GOMODCACHE="+moduleCache).Command("sync", "--only=cuda_configure_helper",
			"--repository_cache=")
	}
	runInShell := func(commands string) {
		bazel := w.Command("info")
		script := fmt.Sprintf("bazel() { %q %q %q \"$@\"; }\n", bazel.Args[0], bazel.Args[1], bazel.Args[2]) + commands
		shell := exec.Command("sh", "-ec", script)
		shell.Dir, shell.Env = bazel.Dir, append(bazel.Env, "HOME="+home)
		Succeeds(t, shell)
	}

	moduleCache := TempDir(t) + "/it's here"
	problem := Fails(t, fetchHelper(moduleCache)).Has("error[helper-not-built]", "PKIX").Lacks("hunter2")
	fixture.Equal(t, "the requests to the proxy that Bazel does not trust", proxy.requests.Load(), 0)
	runInShell(printedCommands(t, problem, "fill Go's module cache"))
	Succeeds(t, fetchHelper(moduleCache))

	runInShell(printedCommands(t, problem, "make Bazel's JVM trust"))
	w.Write(".bazelrc", w.Read(".bazelrc")+w.Read(home+"/.bazelrc"))
	Succeeds(t, fetchHelper(TempDir(t))).Lacks("hunter2")
}

func TestBazelIsGivenEveryGoModuleOfTheHelper(t *testing.T) {
	const format = "{{with .Module}}{{if not .Main}}{{.Path}}/@v/{{.Version}} {{.GoMod}}{{end}}{{end}}"
	listed := Run(t, "go", "list", "-deps", "-f", format, AllPrograms)
	table := NewOutput(t, ReadFile(Checkout+"/cuda/private/repo/go_modules.bzl"))
	for line := range strings.Lines(listed.Text) {
		if module, file, ok := strings.Cut(strings.TrimSpace(line), " "); ok {
			table.Has(module, ChecksumOf(file), ChecksumOf(strings.TrimSuffix(file, ".mod")+".zip"))
		}
	}
}

func TestDownloadsLogInShowNoSecretAndObeyBazel(t *testing.T) {
	w, m := downloadingWorkspace(NewWorkspace(t, "7.7.1"))
	w = w.WithEnv("HERMETIC_CUDA_VERSION=12.9.0")
	checkDownloadsOfGoModules(w)
	fetch := func(mirror string, flags ...string) *exec.Cmd {
		again := []string{"sync", "--only=local_config_cuda_pins", "--only=local_config_cuda_core"}
		return w.WithEnv("CUDA_REDIST_MIRRORS=" + mirror).Command(append(again, flags...)...)
	}
	for _, mirror := range []string{
		withLogin("me:"+oddPassword, m.secure), withLogin("hunter2", m.secure), m.secure + "/?token=hunter2",
	} {
		Succeeds(t, fetch(mirror)).Lacks("hunter2")
		w.Text(w.OutputBase + "/external/local_config_cuda_core/archives/cuda_nvcc/README").Has("cuda_nvcc")
		wantNoSecretStored(w)
	}
	Fails(t, fetch(withLogin("me:hunter2", m.secure)+"?sig=hunter2")).
		Has("401", "manifest-not-fetched").Lacks("hunter2")
	Fails(t, fetch("htps://me:hunter2@127.0.0.1")).Has("error[bad-setting]").Lacks("hunter2")

	w.Configure(fmt.Sprintf("mirrors = [%q]", withLogin("me:"+oddPassword, m.secure)))
	w.WithEnv("CUDA_REDIST_MIRRORS=").BazelFails("run", "--repo_env=TF_NEED_CUDA=1", "@local_config_cuda//:doctor").
		Has("the pinned CUDA 12.9").Lacks("hunter2")
	wantNoSecretStored(w)
	w.Configure("")

	w.Write("netrc", "machine other.invalid login you password \"my word\"\nmachine 127.0.0.1 password hunter2\n")
	for _, mirror := range []string{m.secure, m.dir} {
		Succeeds(t, fetch(mirror)).Lacks("hunter2")
	}
	w.Write("netrc", "")
	w.Write("helper", "#!/bin/sh\ncat >/dev/null\necho '{\"headers\": {\"Authorization\": [\"Bearer hunter2\"]}}'\n")
	Succeeds(t, fetch(m.secure, "--credential_helper="+w.Path("helper")))

	plain := withLogin("me:"+oddPassword, m.plain)
	w.Write("downloader.cfg", "block *\n")
	m.requests.Store(0)
	Fails(t, fetch(withLogin("hunter2", m.secure))).Has("error[manifest-not-fetched]")
	Fails(t, fetch(plain)).Has("plain http", "cudaconf lock").Lacks("hunter2")
	fixture.Equal(t, "the requests to the blocked mirror", m.requests.Load(), 0)

	Succeeds(t, Cudaconf("HERMETIC_CUDA_VERSION=12.9.0", "CUDA_REDIST_MIRRORS="+plain, "lock", "--out", w.Path("lock")))
	w.Configure(`lock_file = "//:lock"`)
	Fails(t, fetch(plain)).Has("error[archive-not-found]").Lacks("hunter2")
	w.Write("downloader.cfg", OnlyLocalServers)
	Succeeds(t, fetch(plain)).Lacks("hunter2")
	Succeeds(t, fetch(m.plain, "--distdir="+m.dir+"/cuda/redist"))
}

func TestRulesCudaChecksWhatItDownloads(t *testing.T) {
	w, m := downloadingWorkspace(RulesCudaWorkspace(t, "7.7.1-bzlmod", ""))
	w.Write("netrc", "default password hunter2\n")
	fetch := func(url, checksum string) *exec.Cmd {
		w.DeclareToolkit(fmt.Sprintf(`cuda.redist_json(version = "12.9", urls = [%q], %s)
cuda.toolkit()
use_repo(use_extension("@cuda_configure//:extensions.bzl", "cuda"), "local_config_cuda_core")`, url, checksum))
		return w.Command("build", pinnedCore)
	}
	right := fmt.Sprintf("sha256 = %q", ChecksumOf(m.dir+manifestPath))
	sum := sha512.Sum384([]byte(w.Read(m.dir + manifestPath)))
	integrity := func() string { return `integrity = "sha384-` + base64.StdEncoding.EncodeToString(sum[:]) + `"` }
	Succeeds(t, fetch(m.plain+manifestPath, right))
	Succeeds(t, fetch(m.secure+manifestPath, integrity()))
	sum[0]++
	for _, mirror := range []string{m.secure, "file://" + m.dir} {
		for _, wrong := range []string{fmt.Sprintf("sha256 = %q", strings.Repeat("a", 64)), integrity()} {
			Fails(t, fetch(mirror+manifestPath, wrong)).Has("Checksum was", "error[manifest-not-fetched]")
		}
	}
	Fails(t, fetch(m.secure+manifestPath, right+", "+integrity())).Has("both a sha256 and an integrity")
	Fails(t, fetch(withLogin("me:hunter2", m.secure)+manifestPath, right)).Has("~/.netrc").Lacks("hunter2")
	wantNoSecretStored(w)
}
