//go:build e2e && matrix

package remote

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

func freeAddress() string {
	listener := Must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return listener.Addr().String()
}

// serve runs a server on loopback until the test ends.
func serve(t *testing.T, address string, server *exec.Cmd) {
	var log strings.Builder
	server.Stdout, server.Stderr, server.SysProcAttr = &log, &log, &syscall.SysProcAttr{Setpgid: true}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = syscall.Kill(-server.Process.Pid, syscall.SIGKILL)
		if _ = server.Wait(); t.Failed() {
			t.Logf("%.3000s", log.String())
		}
	})
	WaitFor(t, "the server to listen", func() bool {
		connection, err := net.Dial("tcp", address)
		return err == nil && connection.Close() == nil
	})
}

func httpCache(t *testing.T) string {
	dir, address := TempDir(t), freeAddress()
	config := "daemon off; master_process off; pid nginx.pid; events {} http { access_log off; client_max_body_size 0;"
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		config += kind + "_temp_path " + dir + "/" + kind + ";"
	}
	config += "server { listen " + address + "; root " + dir + "/cache; dav_methods PUT; create_full_put_path on; } }"
	WriteFile(t, dir+"/nginx.conf", config)
	serve(t, address, exec.Command(Installed(t, "nginx")+"/usr/sbin/nginx", "-p", dir, "-e", "stderr", "-c",
		dir+"/nginx.conf"))
	return "http://" + address
}

// processes returns how Bazel ran the actions that are not its own bookkeeping, such as "3 remote".
func processes(o Output) string {
	summary := regexp.MustCompile(`\d+ process(?:es)?: (.*)\.`).FindStringSubmatch(o.Text)[1]
	return strings.Trim(regexp.MustCompile(`(, )?\d+ internal`).ReplaceAllString(summary, ""), ", ")
}

func TestMatrixSharedCaches(t *testing.T) {
	dir := TempDir(t)
	first := NewWorkspace(t, "7.7.1")
	gcc := dir + "/gcc"
	first.Write(gcc, "#!/bin/sh\nexec /usr/bin/gcc \"$@\"\n")
	first = first.WithEnv("GCC_HOST_COMPILER_PATH="+gcc, "TF_CUDA_COMPUTE_CAPABILITIES=sm_90")
	link := dir + "/cuda"
	first.Check(os.Symlink(CloneToolkit(t, "cuda-12.9", dir+"/elsewhere"), link))
	second := NewWorkspace(t, "7.7.1")
	second.Env = append(first.WithEnv().Env, "CUDA_TOOLKIT_PATH="+link)

	caches := []string{"--disk_cache=" + dir + "/cache", "--remote_cache=" + httpCache(t)}
	build := func(w *Workspace, config, cache string) string {
		w.Bazel("clean")
		return processes(w.WithConfig(config, cache).
			Bazel("build", "//smoke:small", "//smoke:plain", "//smoke:cpu", "//device_link"))
	}
	allHits := regexp.MustCompile(`^\d+ (disk|remote) cache hit$`)
	for i, config := range []string{"cuda", "cuda_clang", "cuda"} {
		build(first, config, caches[i/2])
		if got := build(second, config, caches[i/2]); !allHits.MatchString(got) {
			t.Errorf("%s with %s at another prefix: %s", config, caches[i/2], got)
		}
	}
	for _, change := range []struct {
		name  string
		apply func()
	}{
		{"host compiler", func() { second.Write(gcc, "#!/bin/sh\nexec /usr/bin/gcc -fwrapv \"$@\"\n") }},
		{"toolkit", func() { _ = os.Remove(link); second.Check(os.Symlink(Installed(t, "cuda-13.2"), link)) }},
	} {
		change.apply()
		for _, cache := range caches {
			second.Bazel("clean")
			if got := processes(second.WithConfig("cuda", cache).
				Bazel("build", "--output_groups=compilation_outputs", "//smoke:kernel",
					"//smoke:plain")); strings.Contains(got, "hit") {
				t.Errorf("another %s at the same path, with %s: %s", change.name, cache, got)
			}
		}
	}
}

// remoteExecutor starts BuildBox where neither the toolkits nor the workspaces can be seen.
// It returns the flags that make Bazel run every action there.
func remoteExecutor(t *testing.T) []string {
	root, address := Installed(t, "buildbox"), freeAddress()
	state := Must(os.MkdirTemp(Cache, "executor-"))
	t.Cleanup(func() { RemoveTree(state) })
	// Its packages are of a newer Debian, so that they run on their own C library.
	run := fmt.Sprintf("exec %[1]s/ld-linux-x86-64.so.2 --library-path %[1]s %[2]s/usr/bin/",
		root+"/usr/lib/x86_64-linux-gnu", root)
	WriteFile(t, state+"/runner", "#!/bin/sh\n"+run+"buildbox-run-hosttools \"$@\"\n")
	script := `for dir in "$@"; do mount -t tmpfs none "$dir" || exit; done; ` + run +
		"buildbox-casd --jobs 2 --bind " + address + " --buildbox-run " + state + "/runner " + state + "/cas"
	serve(t, address, exec.Command("unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", Scratch,
		Installed(t, "cuda-12.9"), Installed(t, "cuda-13.2")))
	return []string{"--remote_executor=grpc://" + proxyForBazel7(t, address), "--spawn_strategy=remote",
		"--noremote_accept_cached", "--remote_download_all"}
}

// proxyForBazel7 forwards to a server, and lowers the oldest protocol version that it announces
// from 2.1 to the 2.0 of Bazel 7. BuildBox still serves it.
func proxyForBazel7(t *testing.T, address string) string {
	protocols := new(http.Protocols)
	protocols.SetUnencryptedHTTP2(true)
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address})
	proxy.Transport, proxy.FlushInterval = &http.Transport{Protocols: protocols}, -1
	proxy.ModifyResponse = func(response *http.Response) error {
		if strings.HasSuffix(response.Request.URL.Path, "/GetCapabilities") {
			const lowVersion = "\x22\x04\x08\x02\x10"
			response.Body = io.NopCloser(strings.NewReader(strings.Replace(string(Must(io.ReadAll(response.Body))),
				lowVersion+"\x01", lowVersion+"\x00", 1)))
		}
		return nil
	}
	server := httptest.NewUnstartedServer(proxy)
	server.Config.Protocols = protocols
	server.Start()
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	return server.Listener.Addr().String()
}

func wantAllRemote(w *Workspace, build Output) {
	w.Helper()
	NewOutput(w, processes(build)).MatchesOnce(`^\d+ remote$`)
}

func TestMatrixRemoteExecution(t *testing.T) {
	remote := remoteExecutor(t)
	allRemote := func(w *Workspace, config string) {
		w = w.WithConfig(config, remote...)
		wantAllRemote(w, w.Bazel("build", "//smoke:small", "//smoke:plain", "//device_link"))
		w.RunDirectly("smoke/small").Has("kernels by " + CompilerOfConfig[config])
	}
	installed := NewWorkspace(t, "7.7.1").WithEnv("TF_CUDA_COMPUTE_CAPABILITIES=sm_90")
	installed.WithConfig("cuda", remote...).BazelFails("build", "//smoke:small").Has("CUDA_DECLARE_TOOLKIT=1")
	installed = installed.WithEnv("CUDA_DECLARE_TOOLKIT=1")
	allRemote(installed, "cuda")
	allRemote(installed, "cuda_clang")
	installed = installed.WithConfig("cuda")
	installed.Actions("CppCompile", "//smoke:kernel").
		Lacks(Installed(t, "cuda-12.9"), "nvlink", "libcudart", "cuobjdump")
	installed.Actions(".*", "//smoke:cpu").Lacks("local_config_cuda/toolkit/")
	allRemote(PinnedWorkspace(t, "7.7.1", MirrorOf(t, "13.2")).WithEnv("HERMETIC_CUDA_VERSION=13.2"), "cuda")
}

func TestMatrixRulesExecuteRemotely(t *testing.T) {
	remote := remoteExecutor(t)
	w := NewWorkspace(t, "7.7.1").KeepToolchain().WithEnv("CUDA_DECLARE_TOOLKIT=1")
	w.EachCompiler(func(w *Workspace, _ string) {
		wantAllRemote(w, w.Bazel(append([]string{"build", "//rules_linking:automatic"}, remote...)...))
		w.RunDirectly("rules_linking/automatic")
	})
}
