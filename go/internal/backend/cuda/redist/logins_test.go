package redist

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"cuda_configure/go/internal/fixture"
)

func headerFor(t *testing.T, variables, address string) string {
	return NewLogins(settingsOf(t, variables)).AuthorizationHeaders([]string{address})[address]
}

func TestNetrcIsReadAsBazelReadsIt(t *testing.T) {
	const ours = "machine a.invalid login me password secret\n"
	mine := basicAuth("me", "secret")
	for text, want := range map[string]string{
		ours:                                mine,
		"machine a.invalid password secret": "Bearer secret",
		"machine a.invalid login me":        "",
		"default login me password secret":  mine,
		ours + "default login x password y": mine,
		"default login x password y\nmachine a.invalid login me":              "",
		"machine a.invalid login x password y\n" + ours:                       mine,
		ours + "macdef init\nmachine a.invalid password y\n\n":                mine,
		"machine a.invalid login me password #a\"b":                           basicAuth("me", `#a"b`),
		`machine a.invalid login me password "ab"`:                            basicAuth("me", `"ab"`),
		"machine b.invalid login me password secret":                          "",
		"\ufeffmachine\ta.invalid\r\n\tlogin me\r\n\tpassword\r\n secret\r\n": mine,
		"# Ours.\rmachine a.invalid\rlogin me\rpassword secret\r":             mine,
		// Bazel stops at these.
		`machine b.invalid login x password "two words"` + "\n" + ours:    mine,
		`machine b.invalid login x password "a default password b"`:       "",
		"machine b.invalid port 22 password \"open\n" + ours:              mine,
		"machine a.invalid login me password secret # The old password x": mine,
		`machine a.invalid login me password "a \"b\" c"`:                 basicAuth("me", `a "b" c`),
	} {
		home := fixture.Build(t, "")
		home.Write(".netrc", text)
		fixture.Equal(t, "the header of "+text, headerFor(t, "HOME="+home.Root, "https://a.invalid:8443/m"), want)
		fixture.Equal(t, "that of a local file", headerFor(t, "HOME="+home.Root, "file:///m"), "")
	}
}

func TestALoginGoesOnlyToTheURLThatItWasWrittenIn(t *testing.T) {
	variables := "CUDA_REDIST_MIRRORS=https://me:a/b,c@a.invalid/m/,https://TOKEN@a.invalid/m/n;" +
		"https://b.invalid?token=t" + archives("nccl 2 https://you:a b@c.invalid/n.whl#sha256=SUM")
	for address, want := range map[string]string{
		"https://a.invalid/m/cuda/redist/x":   basicAuth("me", "a/b,c"),
		"https://a.invalid/m/n/cuda/redist/x": basicAuth("TOKEN", ""),
		"https://a.invalid/more/x":            "",
		"http://a.invalid/m/x":                "",
		"https://b.invalid/cuda/redist/x":     "Bearer t",
		"https://b.invalid.other/x":           "",
		"https://c.invalid/n.whl":             basicAuth("you", "a b"),
	} {
		fixture.Equal(t, "the header for "+address, headerFor(t, variables, address), want)
	}
}

func TestLockSendsAQueryAndStoresNoSecret(t *testing.T) {
	other := serve(t, func(w http.ResponseWriter, r *http.Request) {
		fixture.Lacks(t, "what the redirect's target got", fmt.Sprint(r.URL, r.Header), "secret", "Authorization")
		fmt.Fprint(w, published["cuda"])
	})
	guarded := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if name, _, _ := r.BasicAuth(); name != "secret" && r.URL.Query().Get("sig") != "secret" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		http.Redirect(w, r, other, http.StatusFound)
	})
	withToken := strings.Replace(guarded, "://", "://secret@", 1)
	s := settingsOf(t, cudaAlone+" CUDA_REDIST_MIRRORS="+guarded+"/m?sig=secret"+
		archives("nccl 2 "+withToken+"/n.whl SUM", "tensorrt 10 "+guarded+"/t.zip?raw=1&sig=secret SUM"))
	client := NewClient(s)
	lock, problem := NewLock(s, client.Manifest, nil)
	if problem != nil {
		t.Fatal(problem)
	}
	groups := lock.Groups(s, X86, "")
	stored, _ := json.Marshal([]any{lock, groups})
	fixture.Lacks(t, "the stored files", string(stored), "secret")
	fixture.Contains(t, "the stored files", string(stored), guarded+"/n.whl", guarded+"/t.zip?raw=1")
	for _, name := range []string{"nccl", "tensorrt"} {
		download := groups[name].Downloads[0]
		download.URLs = download.URLs[1:]
		fixture.Equal(t, "the problem at the own URL of "+name, client.Check(download, false), nil)
	}
}

func TestNoFailureOfADownloadShowsASecret(t *testing.T) {
	redirecting := func(to string) string {
		return serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", to)
			w.WriteHeader(http.StatusFound)
		})
	}
	refusing := fixedMirror(t, 401, "")
	for _, mirror := range []string{
		strings.Replace(refusing, "://", "://me:secret@", 1),
		strings.Replace(refusing, "://", "://secret@", 1),
		refusing + "?token=secret",
		redirecting(refusing + "?token=secret"),
		redirecting("http://me:secret/"),
	} {
		_, problem := lockOver(t, "", mirror)
		fixture.Fails(t, mirror, problem, "error[manifest-not-fetched]", "http://127.0.0.1")
		fixture.Lacks(t, mirror, problem.Error(), "secret")
	}

	client := NewClient(settingsOf(t, ""))
	client.transport.Proxy = http.ProxyURL(&url.URL{Scheme: "http", Host: "secret:1"})
	client.transport.DialContext = func(_ context.Context, _, address string) (net.Conn, error) {
		return nil, errors.New("cannot reach " + address)
	}
	_, err := client.Manifest(refusing)
	fixture.Fails(t, "a misspelt proxy", err, "HTTP_PROXY")
	fixture.Lacks(t, "its error", err.Error(), "secret")
}

func TestTheSecretsOfALockFileAreNotPassedOn(t *testing.T) {
	dir := fixture.Build(t, "")
	text, _ := json.Marshal(mustLock(t, withNccl))
	dir.Write("lock", strings.Replace(string(text), wheel, "https://secret@example.invalid/n.whl?token=secret", 1))
	lock, problem := ReadLock(dir.Root + "/lock")
	fixture.Equal(t, "the problem", problem, nil)
	fixture.Equal(t, "the URL", lock.Packages["nccl"].Archives[X86].URL, "https://example.invalid/n.whl")

	dir.Write("lock", strings.Replace(string(text), "https://", "htps://me:secret@", 1))
	_, problem = ReadLock(dir.Root + "/lock")
	fixture.Fails(t, "a misspelt URL", problem, "is damaged at nccl")
	fixture.Lacks(t, "its error", problem.Error(), "secret")
}
