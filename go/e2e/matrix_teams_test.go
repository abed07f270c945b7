//go:build e2e && matrix

package e2e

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
)

func freeAddress() string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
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
	waitFor(t, "the server to listen", func() bool {
		connection, err := net.Dial("tcp", address)
		return err == nil && connection.Close() == nil
	})
}

func httpCache(t *testing.T) string {
	dir, address := tempDir(t), freeAddress()
	config := "daemon off; master_process off; pid nginx.pid; events {} http { access_log off; client_max_body_size 0;"
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		config += kind + "_temp_path " + dir + "/" + kind + ";"
	}
	config += "server { listen " + address + "; root " + dir + "/cache; dav_methods PUT; create_full_put_path on; } }"
	_ = os.WriteFile(dir+"/nginx.conf", []byte(config), 0o666)
	serve(t, address, exec.Command(part(t, "nginx")+"/usr/sbin/nginx", "-p", dir, "-e", "stderr", "-c",
		dir+"/nginx.conf"))
	return "http://" + address
}

// processes returns how Bazel ran the actions that are not its own bookkeeping, such as "3 remote".
func processes(o output) string {
	summary := regexp.MustCompile(`\d+ process(?:es)?: (.*)\.`).FindStringSubmatch(o.text)[1]
	return strings.Trim(regexp.MustCompile(`(, )?\d+ internal`).ReplaceAllString(summary, ""), ", ")
}

func TestMatrixSharedCaches(t *testing.T) {
	dir := tempDir(t)
	first := newWorkspace(t, "7.7.1")
	gcc := dir + "/gcc"
	first.write(gcc, "#!/bin/sh\nexec /usr/bin/gcc \"$@\"\n")
	first = first.with("GCC_HOST_COMPILER_PATH="+gcc, "TF_CUDA_COMPUTE_CAPABILITIES=sm_90")
	link := dir + "/cuda"
	first.check(os.Symlink(cloneToolkit(t, "cuda-12.9", dir+"/elsewhere"), link))
	second := newWorkspace(t, "7.7.1")
	second.env = append(first.with().env, "CUDA_TOOLKIT_PATH="+link)

	caches := []string{"--disk_cache=" + dir + "/cache", "--remote_cache=" + httpCache(t)}
	build := func(w *workspace, config, cache string) string {
		w.bazel("clean")
		return processes(w.under(config, cache).
			bazel("build", "//smoke:small", "//smoke:plain", "//smoke:cpu", "//device_link"))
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
		{"host compiler", func() { second.write(gcc, "#!/bin/sh\nexec /usr/bin/gcc -fwrapv \"$@\"\n") }},
		{"toolkit", func() { _ = os.Remove(link); second.check(os.Symlink(part(t, "cuda-13.2"), link)) }},
	} {
		change.apply()
		for _, cache := range caches {
			second.bazel("clean")
			if got := processes(second.under("cuda", cache).
				bazel("build", "--output_groups=compilation_outputs", "//smoke:kernel",
					"//smoke:plain")); strings.Contains(got, "hit") {
				t.Errorf("another %s at the same path, with %s: %s", change.name, cache, got)
			}
		}
	}
}

// remoteExecutor starts BuildBox where neither the toolkits nor the workspaces can be seen.
func remoteExecutor(t *testing.T) string {
	root, address := part(t, "buildbox"), freeAddress()
	state := must(os.MkdirTemp(cache, "executor-"))
	t.Cleanup(func() { removeTree(state) })
	// Its packages are of a newer Debian, so that they run on their own C library.
	run := fmt.Sprintf("exec %[1]s/ld-linux-x86-64.so.2 --library-path %[1]s %[2]s/usr/bin/",
		root+"/usr/lib/x86_64-linux-gnu", root)
	_ = os.WriteFile(state+"/runner", []byte("#!/bin/sh\n"+run+"buildbox-run-hosttools \"$@\"\n"), 0o777)
	script := `for dir in "$@"; do mount -t tmpfs none "$dir" || exit; done; ` + run +
		"buildbox-casd --jobs 2 --bind " + address + " --buildbox-run " + state + "/runner " + state + "/cas"
	serve(t, address, exec.Command("unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", scratch,
		part(t, "cuda-12.9"), part(t, "cuda-13.2")))
	return "--remote_executor=grpc://" + speakingVersion20(t, address)
}

// speakingVersion20 forwards to a server, and lowers the oldest protocol version that it announces
// from 2.1 to the 2.0 of Bazel 7. BuildBox still serves it.
func speakingVersion20(t *testing.T, address string) string {
	protocols := new(http.Protocols)
	protocols.SetUnencryptedHTTP2(true)
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address})
	proxy.Transport, proxy.FlushInterval = &http.Transport{Protocols: protocols}, -1
	proxy.ModifyResponse = func(response *http.Response) error {
		if strings.HasSuffix(response.Request.URL.Path, "/GetCapabilities") {
			const lowVersion = "\x22\x04\x08\x02\x10"
			response.Body = io.NopCloser(strings.NewReader(strings.Replace(string(must(io.ReadAll(response.Body))),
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

func (w *workspace) wantAllRemote(build output) {
	w.Helper()
	got := processes(build)
	if !regexp.MustCompile(`^\d+ remote$`).MatchString(got) {
		w.Errorf("the actions ran as %s", got)
	}
}

func TestMatrixRemoteExecution(t *testing.T) {
	remote := []string{remoteExecutor(t), "--spawn_strategy=remote", "--noremote_accept_cached",
		"--remote_download_all"}
	allRemote := func(w *workspace, config string) {
		w = w.under(config, remote...)
		w.wantAllRemote(w.bazel("build", "//smoke:small", "//smoke:plain", "//device_link"))
		w.runBare("smoke/small").has("kernels by " + configs[config])
	}
	installed := newWorkspace(t, "7.7.1").with("TF_CUDA_COMPUTE_CAPABILITIES=sm_90")
	installed.under("cuda", remote...).bazelFails("build", "//smoke:small").has("CUDA_DECLARE_TOOLKIT=1")
	installed = installed.with("CUDA_DECLARE_TOOLKIT=1")
	allRemote(installed, "cuda")
	allRemote(installed, "cuda_clang")
	installed = installed.under("cuda")
	installed.actions("CppCompile", "//smoke:kernel").lacks(part(t, "cuda-12.9"), "nvlink", "libcudart", "cuobjdump")
	installed.actions(".*", "//smoke:cpu").lacks("local_config_cuda/toolkit/")
	allRemote(pinnedWorkspace(t, "7.7.1", mirrorOf(t, "13.2")).with("HERMETIC_CUDA_VERSION=13.2"), "cuda")
}

func TestMatrixCrossBuildForArm(t *testing.T) {
	libraries := tempDir(t)
	w := shared(t).with("CUDA_CROSS_TARGET=jetson", "CUDA_CROSS_PATHS="+libraries,
		"TF_CUDA_COMPUTE_CAPABILITIES=sm_87").under("cuda")
	w.write("arm/BUILD",
		`platform(name = "arm", constraint_values = ["@platforms//cpu:aarch64", "@platforms//os:linux"])`)
	w.bazel("run", "//smoke:small").has("kernels by nvcc")
	w = w.under("cuda", "--platforms=//arm", "--platform_suffix=arm")
	w.bazel("build", "//smoke:kernel")
	w.inspect("smoke/libkernel.a", "readelf", "-h").has("AArch64")
	w.wantImages("smoke/libkernel.a", "sm_87.cubin")
	w.bazelFails("build", "//smoke:small").has("it is for x86_64, not aarch64", "CUDA_CROSS_PATHS")

	// No runtime for Arm can be installed here, so this one has only the names.
	var functions string
	for _, name := range strings.Fields("cudaGetErrorName cudaLaunchKernel __cudaPopCallConfiguration " +
		"__cudaPushCallConfiguration __cudaRegisterFatBinary " +
		"__cudaRegisterFatBinaryEnd __cudaRegisterFunction __cudaUnregisterFatBinary __cudaInitModule") {
		functions += "void " + name + "(void) {}\n"
	}
	lib := libraries + "/targets/aarch64-linux/lib"
	w.write(lib+"/cudart.c", functions)
	succeeds(t, exec.Command("aarch64-linux-gnu-gcc", "-shared", "-Wl,-soname,libcudart.so.12", "-o",
		lib+"/libcudart.so.12", lib+"/cudart.c"))
	w.with("CUDA_CROSS_PATHS="+lib).bazel("build", "//smoke:small")
	w.inspect("smoke/small", "readelf", "-hd").has("AArch64", "[libcudart.so.12]")
}
