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

// PendingDownload is a manifest for Bazel to download. If that fails, it writes what it knows of the cause to FILE.failed.
type PendingDownload struct {
	URL  string `json:"url"`
	File string `json:"file"`
	// Checksum is a sha256 or an integrity, if the user gave one.
	Checksum string `json:"checksum"`
}

// BazelDownloader is the source of manifests in a build. It opens no connection: Bazel's downloader has the user's
// proxies, certificates, credential helpers and rules.
type BazelDownloader struct {
	// Dir is where Bazel puts the files.
	Dir string
	// Checksums are those that the user gave for CUDA's manifests, by release.
	Checksums map[string]string
	// Pending is the first that has not been run. Then the result so far means nothing.
	Pending *PendingDownload
}

var errPlainHTTP = errors.New("not asked, since Bazel downloads over plain http only what has a checksum")

// Manifest is a Source.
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

// checksumOf holds for each name that a release's manifest is looked for under, such as 12.9 and 12.9.0.
func (b *BazelDownloader) checksumOf(path string) string {
	match := manifestOfCuda.FindStringSubmatch(path)
	for release, checksum := range b.Checksums {
		if match != nil && slices.Equal(withThreeParts(version.OrUnknown(release)), withThreeParts(version.OrUnknown(match[1]))) {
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
