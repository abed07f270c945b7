package redist

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/fixture"
)

func serve(t *testing.T, answer http.HandlerFunc) string {
	server := httptest.NewServer(answer)
	t.Cleanup(server.Close)
	return server.URL
}

func fixedMirror(t *testing.T, status int, body string) string {
	return serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	})
}

// truncatingMirror sends fewer bytes than it announces.
func truncatingMirror(t *testing.T) string {
	return serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "1000")
		fmt.Fprint(w, "{")
	})
}

func stallingMirror(t *testing.T) string {
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "{")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
}

func lockOver(t *testing.T, variables string, mirrors ...string) (*Lock, *diag.Diagnostic) {
	s := settingsOf(t, cudaAlone+" CUDA_REDIST_MIRRORS="+strings.Join(mirrors, ",")+" "+variables)
	client := NewClient(s)
	client.IdleTimeout = 300 * time.Millisecond
	return NewLock(s, client.Manifest, AddOns())
}

func TestAMirrorThatFailsIsNamedWithItsCauseAndSkipped(t *testing.T) {
	good := fixedMirror(t, 200, published["cuda"])
	for want, bad := range map[string]string{
		"403 Forbidden":                       fixedMirror(t, 403, ""),
		"500 Internal Server Error":           fixedMirror(t, 500, ""),
		"malformed: invalid character '<'":    fixedMirror(t, 200, "<html>Sign in</html>"),
		"malformed: unexpected end of JSON":   fixedMirror(t, 200, published["cuda"][:99]),
		"malformed: cuda_nvcc has no version": fixedMirror(t, 200, `{"cuda_nvcc": {}}`),
		"it is not a manifest":                fixedMirror(t, 200, `{"error": "x"}`),
		"unexpected EOF":                      truncatingMirror(t),
		"it sent nothing for 300ms":           stallingMirror(t),
	} {
		_, problem := lockOver(t, "", bad)
		fixture.Fails(t, want, problem, "error[manifest-not-fetched]", bad+"/cuda/redist/redistrib_12.9.1.json", want)
		_, problem = lockOver(t, "", bad, good)
		fixture.Equal(t, "the problem with a mirror after "+want, problem, nil)
	}
	_, problem := lockOver(t, "", fixedMirror(t, 404, ""), "file:///nowhere")
	fixture.Fails(t, "mirrors that lack it", problem, "error[unknown-release]", "404")
}

func TestAMirrorGetsItsLoginFromNetrcAndNoOtherHostDoes(t *testing.T) {
	open := serve(t, func(w http.ResponseWriter, r *http.Request) {
		fixture.Equal(t, "the login that the other host got", r.Header.Get("Authorization"), "")
		fmt.Fprint(w, published["cuda"])
	})
	guarded := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "me" || password != "secret" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		http.Redirect(w, r, strings.Replace(open, "127.0.0.1", "localhost", 1), http.StatusFound)
	})
	home := fixture.Build(t, "")
	_, problem := lockOver(t, "HOME="+home.Root, guarded)
	fixture.Fails(t, "no login", problem, "401", home.Root+"/.netrc")

	_, problem = lockOver(t, "", strings.Replace(guarded, "://", "://me:secret@", 1))
	fixture.Equal(t, "the problem with a login in the URL", problem, nil)

	home.Write(".netrc", "default login me password secret\n")
	_, problem = lockOver(t, "HOME="+home.Root, guarded)
	fixture.Equal(t, "the problem with a login for any host", problem, nil)

	home.Write(".netrc", "# Ours.\r\nmachine 127.0.0.1\r\n  login me\r\n  password secret\r\n")
	for _, variable := range []string{"HOME=" + home.Root, "NETRC=" + home.Root + "/.netrc"} {
		_, problem = lockOver(t, variable, guarded)
		fixture.Equal(t, "the problem with "+variable, problem, nil)
	}
}

func TestBazelDownloadsEachHTTPSManifestInTurn(t *testing.T) {
	plain := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a request went around Bazel") })
	mirrors := plain + ",https://a.invalid,https://b.invalid,https://me:secret@c.invalid/?token=secret"
	s := settingsOf(t, cudaAlone+" CUDA_REDIST_MIRRORS="+mirrors)
	dir := t.TempDir()
	for _, step := range []struct{ mirror, ending, content string }{
		{"https://a.invalid", ".failed", "403"},
		{"https://b.invalid", "", "<html>"},
		{"https://c.invalid", "", published["cuda"]},
	} {
		source := &BazelDownloader{Dir: dir}
		_, _ = NewLock(s, source.Manifest, nil)
		fixture.Equal(t, "the pending URL", source.Pending.URL, step.mirror+"/cuda/redist/redistrib_12.9.1.json")
		if err := os.WriteFile(source.Pending.File+step.ending, []byte(step.content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	source := &BazelDownloader{Dir: dir}
	_, problem := NewLock(s, source.Manifest, nil)
	fixture.Equal(t, "the problem", problem, nil)
	fixture.Equal(t, "the last pending download", source.Pending, nil)
}

func TestABuildTakesAManifestOverPlainHTTPOnlyWithItsChecksum(t *testing.T) {
	s := settingsOf(t, "HERMETIC_CUDA_VERSION=12.9 CUDA_REDIST_MIRRORS=http://a.invalid")
	source := &BazelDownloader{Dir: t.TempDir(), Checksums: map[string]string{"12.9.1": someChecksum}}
	_, problem := NewLock(s, source.Manifest, nil)
	fixture.Fails(t, "no checksum", problem, "error[manifest-not-fetched]", "plain http", "cudaconf lock", "lock_file")

	source.Checksums["12.9.0"] = "sha384-x"
	_, _ = NewLock(s, source.Manifest, nil)
	fixture.Equal(t, "the pending download's checksum", source.Pending.Checksum, "sha384-x")
}

func TestAnArchiveIsDownloadedOnlyToVerifyIt(t *testing.T) {
	empty, other, right := fixedMirror(t, 404, ""), fixedMirror(t, 200, "other"), fixedMirror(t, 200, "content")
	checksum := fmt.Sprintf("%x", sha256.Sum256([]byte("content")))
	var progress strings.Builder
	client := NewClient(settingsOf(t, ""))
	client.IdleTimeout, client.Progress = 300*time.Millisecond, &progress
	check := func(download bool, urls ...string) *diag.Diagnostic {
		return client.Check(Download{File: "a.tar.xz", URLs: urls, SHA256: checksum}, download)
	}
	fixture.Equal(t, "an unverified checksum's problem", check(false, empty, other), nil)
	fixture.Equal(t, "the right checksum's problem",
		check(true, empty, truncatingMirror(t), stallingMirror(t), right), nil)
	fixture.Contains(t, "the progress", progress.String(), "Verifying a.tar.xz")
	fixture.Fails(t, "a wrong checksum", check(true, empty, other), "error[wrong-checksum]", other, checksum)
	fixture.Fails(t, "a wrong one first", check(true, other, right), "warning[mirror-passed-over]", other)
	fixture.Fails(t, "an absent archive", check(false, empty), "error[archive-not-found]", "a.tar.xz", "404")
	fixture.Fails(t, "a stalled archive", check(true, stallingMirror(t)), "it sent nothing for 300ms")
}
