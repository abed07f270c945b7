package redist

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"cuda_configure/go/internal/base/jsonfile"
	"cuda_configure/go/internal/base/version"
)

// PendingDownload asks the repository rule to download a manifest to File. If the download fails, the rule writes the
// cause to File + ".failed".
type PendingDownload struct {
	URL  string `json:"url"`
	File string `json:"file"`
	// Checksum is a sha256 or a Subresource Integrity value, if the user gave one.
	Checksum string `json:"checksum"`
}

// BazelDownloader supplies manifests during a build. It opens no connection itself, because only Bazel's downloader has
// the user's proxies, certificates, credential helpers and URL rewrites. Instead it sets Pending, and the repository
// rule downloads that file and runs the helper again.
type BazelDownloader struct {
	// Dir is where Bazel puts the downloaded manifests.
	Dir string
	// Checksums maps a release of CUDA to the checksum that the user gave for its manifest.
	Checksums map[string]string
	// Pending is the first manifest that Bazel has yet to download. If it is set, all other results must be discarded.
	Pending *PendingDownload
}

var errPlainHTTP = errors.New("not tried, since Bazel needs a checksum to download over plain http")

// Manifest is a FetchFunc.
func (b *BazelDownloader) Manifest(address string) ([]byte, error) {
	if b.Pending != nil {
		return nil, errors.New("an earlier mirror comes first")
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	checksum := b.checksumOf(parsed.Path)
	switch {
	case checksum == "" && parsed.Scheme == "file":
		return readManifest(parsed.Path)
	case checksum == "" && parsed.Scheme == "http":
		return nil, errPlainHTTP
	}
	file := filepath.Join(b.Dir, fmt.Sprintf("%x.json", sha256.Sum256([]byte(address))))
	if cause, err := os.ReadFile(file + ".failed"); err == nil {
		return nil, errors.New(string(cause))
	}
	if _, err := os.Stat(file); err != nil {
		b.Pending = &PendingDownload{URL: address, File: file, Checksum: checksum}
	}
	return readManifest(file)
}

var manifestOfCuda = regexp.MustCompile(`/cuda/redist/redistrib_([^/]+)\.json$`)

// checksumOf returns the user's checksum for the manifest at a path, or "". Releases 12.9 and 12.9.0 count as the same.
func (b *BazelDownloader) checksumOf(path string) string {
	match := manifestOfCuda.FindStringSubmatch(path)
	parse := func(text string) version.V { return withThreeParts(version.OrUnknown(text)) }
	for release, checksum := range b.Checksums {
		if match != nil && slices.Equal(parse(release), parse(match[1])) {
			return checksum
		}
	}
	return ""
}

func readManifest(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, errors.Unwrap(err) // The caller names the URL.
	}
	defer file.Close()
	return jsonfile.ReadAll(file)
}
