package redist

// This file describes archives, validates them and derives their URLs.

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strings"

	"cuda_configure/go/internal/base/address"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/settings"
)

// Package is one entry of a manifest, or an add-on whose archives the user listed.
type Package struct {
	Version version.V `json:"version"`
	// Product is "cuda" for an add-on that was found in a manifest of CUDA, and is otherwise empty.
	Product  string             `json:"product,omitempty"`
	Archives map[string]Archive `json:"archives"`
}

// Archive is a package's file for one platform. It has a Path if it is from a manifest, and a URL if the user listed
// it.
type Archive struct {
	// Path is relative to the manifest's directory.
	Path   string `json:"path,omitempty"`
	URL    string `json:"url,omitempty"`
	SHA256 string `json:"sha256"`
	// StripPrefix is the directory that holds the package inside an archive with a URL, if it is known.
	StripPrefix string `json:"strip_prefix,omitempty"`
	// Extra are further archives that complete the package, such as the headers that a wheel lacks.
	Extra []Archive `json:"with,omitempty"`
}

var (
	safePath      = regexp.MustCompile(`^[\w+-][\w.+-]*(/[\w+-][\w.+-]*)*\.(tar\.xz|tar\.gz|zip)$`)
	sha256Pattern = regexp.MustCompile(`^[0-9a-f]{64}$`)
)

// extensions are the archive types that Bazel can unpack. A wheel is a zip.
var extensions = []string{"tar.xz", "txz", "tar.gz", "tgz", "tar.zst", "tar.bz2", "tar", "zip", "whl"}

// clean removes the secrets from a package's URLs, and validates its archives.
func (p Package) clean() error {
	if p.Product != "" && p.Product != cudaProduct {
		return fmt.Errorf("%q is not a valid product", p.Product)
	}
	for platform, archive := range p.Archives {
		if err := archive.clean(); err != nil {
			return err
		}
		p.Archives[platform] = archive
	}
	return nil
}

// clean removes any secret that was written into a lock file's URL, and then validates the archive.
func (a *Archive) clean() error {
	if a.URL != "" {
		parsed, err := address.Parse(a.URL)
		if err != nil {
			return fmt.Errorf("its url %w", err)
		}
		a.URL = parsed.URL
	}
	for i := range a.Extra {
		if err := a.Extra[i].clean(); err != nil {
			return err
		}
	}
	return a.check()
}

func (a Archive) check() error {
	switch {
	case a.URL == "" && !safePath.MatchString(a.Path):
		if address.MayHoldSecret(a.Path) {
			return errors.New("its path is not the relative path of an archive")
		}
		return fmt.Errorf("%q is not the relative path of an archive", a.Path)
	case a.URL != "" && (a.Path != "" || a.fileName() == ""):
		return fmt.Errorf("%q is not the http, https or file URL of an archive", a.URL)
	case a.archiveType() == "":
		return fmt.Errorf("%q does not end in one of %s", a.fileName(), strings.Join(extensions, ", "))
	case !sha256Pattern.MatchString(a.SHA256):
		return fmt.Errorf("%q is not a sha256", a.SHA256)
	}
	return nil
}

// fileName returns "" if the URL is malformed.
func (a Archive) fileName() string {
	if a.URL == "" {
		return path.Base(a.Path)
	}
	parsed, err := url.Parse(a.URL)
	if err != nil {
		return ""
	}
	return path.Base(parsed.EscapedPath())
}

// archiveType returns the type argument for Bazel's download_and_extract, or "" for an unknown extension.
func (a Archive) archiveType() string {
	for _, extension := range extensions {
		if strings.HasSuffix(strings.ToLower(a.fileName()), "."+extension) {
			return strings.Replace(extension, "whl", "zip", 1)
		}
	}
	return ""
}

// topDirectory returns the prefix to strip when unpacking. NVIDIA's archives hold one directory, named after the file.
func (a Archive) topDirectory() string {
	if a.URL != "" {
		return a.StripPrefix
	}
	return strings.TrimSuffix(a.fileName(), "."+a.archiveType())
}

// downloadURLs returns the URLs to try, in order. An archive that the user listed is first looked for on the mirrors,
// in the directory of the product's manifests.
func (a Archive) downloadURLs(mirrors []string, product string) []string {
	switch {
	case a.URL == "":
		return mirrorURLs(mirrors, product, a.Path)
	case len(mirrors) == 0 || strings.HasPrefix(a.URL, "file:"):
		return []string{a.URL}
	}
	return append(mirrorURLs(mirrors, product, a.fileName()), a.URL)
}

func mirrorURLs(mirrors []string, product, file string) []string {
	if len(mirrors) == 0 {
		mirrors = []string{DefaultMirror}
	}
	var all []string
	for _, mirror := range mirrors {
		directory, query := splitMirror(mirror)
		all = append(all, directory+"/"+product+"/redist/"+file+query)
	}
	return all
}

// splitMirror returns a mirror's URL without a trailing slash, and its query including the question mark.
func splitMirror(mirror string) (directory, query string) {
	end := strings.Index(mirror+"?", "?")
	return strings.TrimRight(mirror[:end], "/"), mirror[end:]
}

func mirrorsOf(s *settings.Settings) []string {
	var mirrors []string
	for _, mirror := range s.Get(settings.Mirrors).Addresses {
		mirrors = append(mirrors, mirror.URL)
	}
	return mirrors
}
