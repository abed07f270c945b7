package redist

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"cuda_configure/go/internal/fixture"
)

// serve starts a mirror over a tree, and returns its URL.
func serve(t *testing.T, files string) string {
	server := httptest.NewServer(http.FileServer(http.Dir(fixture.Build(t, files).Root)))
	t.Cleanup(server.Close)
	return server.URL
}

func manifestOn(t *testing.T, mirrors string) Manifest {
	manifests, problem := Manifests(settingsOf(t, cudaAlone+" CUDA_REDIST_MIRRORS="+mirrors))
	if problem != nil {
		t.Fatal(problem)
	}
	return manifests[0]
}

const manifestFile = "cuda/redist/redistrib_12.9.1.json"

func TestTheFirstMirrorThatHasAManifestServesIt(t *testing.T) {
	empty, first, second := serve(t, ""), serve(t, manifestFile+": text one"), serve(t, manifestFile+": text two")
	data, source, problem := NewClient().Manifest(manifestOn(t, empty+","+first+","+second))
	fixture.Equal(t, "the problem", problem, nil)
	fixture.Equal(t, "the manifest", string(data), "one\n")
	fixture.Equal(t, "its source", source, first+"/"+manifestFile)

	_, _, problem = NewClient().Manifest(manifestOn(t, empty))
	fixture.Fails(t, "an empty mirror", problem, "error[unknown-release]", empty+"/"+manifestFile+": 404")
}

func TestOnlyPlainHTTPIsAskedForWhatBazelDidNotDownload(t *testing.T) {
	plain := serve(t, manifestFile+": text over http")
	local := "file://" + fixture.Build(t, manifestFile+": text from a file").Root
	m := manifestOn(t, local+","+plain)
	for downloaded, want := range map[string]string{
		"cuda.json: text by Bazel": "by Bazel\n",
		"cuda.json":                "over http\n", // A download that failed can leave an empty file.
		"":                         "over http\n",
	} {
		data, _, problem := NewClient().Downloaded(fixture.Build(t, downloaded).Root)(m)
		fixture.Equal(t, "the problem", problem, nil)
		fixture.Equal(t, "the manifest after "+downloaded, string(data), want)
	}
	_, _, problem := NewClient().Downloaded(t.TempDir())(manifestOn(t, local))
	fixture.Fails(t, "a mirror that is Bazel's to ask", problem, "error[unknown-release]", local)
}

func TestAnArchiveIsDownloadedOnlyToVerifyIt(t *testing.T) {
	empty, mirror := serve(t, ""), serve(t, "a.tar.xz: text content")
	urls := []string{empty + "/a.tar.xz", mirror + "/a.tar.xz"}
	right := fmt.Sprintf("%x", sha256.Sum256([]byte("content\n")))
	client := NewClient()
	fixture.Equal(t, "the right checksum's problem", client.Check(Download{URLs: urls, SHA256: right}, true), nil)
	wrong := Download{URLs: urls, SHA256: someChecksum}
	fixture.Equal(t, "an unverified checksum's problem", client.Check(wrong, false), nil)
	fixture.Fails(t, "a wrong checksum", client.Check(wrong, true), "error[wrong-checksum]", urls[1], right)
	absent := Download{Directory: "cuda_nvcc", URLs: urls[:1]}
	fixture.Fails(t, "an absent archive", client.Check(absent, false), "error[archive-not-found]", "cuda_nvcc", "404")
}
