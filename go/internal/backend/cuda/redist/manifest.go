// Package redist pins a toolkit to the archives of NVIDIA's redistribution manifests.
package redist

import (
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/version"
)

// DefaultMirror holds <product>/redist/redistrib_<version>.json, and the archives beside it.
const DefaultMirror = "https://developer.download.nvidia.com/compute"

const repairMirror = "Repair the mirror, or name another in CUDA_REDIST_MIRRORS."

// The platforms that a toolkit can be pinned for, as manifests name them.
const (
	X86    = "linux-x86_64"
	Server = "linux-sbsa"
	Jetson = "linux-aarch64"
)

var platforms = []string{X86, Server, Jetson}

// Package is one component of a manifest.
type Package struct {
	Version  version.V          `json:"version"`
	Archives map[string]Archive `json:"archives"`
}

// Archive is a package's file for one platform.
type Archive struct {
	// Path starts at the manifest's directory.
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
}

var (
	safePath = regexp.MustCompile(`^[\w+-][\w.+-]*(/[\w+-][\w.+-]*)*\.(tar\.xz|tar\.gz|zip)$`)
	sha256Of = regexp.MustCompile(`^[0-9a-f]{64}$`)
)

func (a Archive) check() error {
	switch {
	case !safePath.MatchString(a.Path):
		return fmt.Errorf("%q is not the relative path of an archive", a.Path)
	case !sha256Of.MatchString(a.SHA256):
		return fmt.Errorf("%q is not a sha256", a.SHA256)
	}
	return nil
}

// topDirectory is the one directory in the archive.
func (a Archive) topDirectory() string {
	return strings.TrimSuffix(strings.TrimSuffix(path.Base(a.Path), path.Ext(a.Path)), ".tar")
}

type manifestArchive struct {
	RelativePath string `json:"relative_path"`
	SHA256       string `json:"sha256"`
}

// ParseManifest returns the packages that a build can use. Of a package with a variant for each CUDA major it
// takes the given one's.
func ParseManifest(data []byte, source string, cudaMajor int) (map[string]Package, *diag.Diagnostic) {
	malformed := func(format string, args ...any) *diag.Diagnostic {
		return diag.New(diag.BadStoredFile, "The manifest %s is malformed: %s.", source, fmt.Sprintf(format, args...)).
			WithFix(repairMirror)
	}
	var manifest map[string]json.RawMessage
	if err := json.Unmarshal(data, &manifest); err != nil {
		return nil, malformed("%v", err)
	}
	packages := map[string]Package{}
	for name, raw := range manifest {
		if name == "cccl" { // Its name from 13.3.
			name = "cuda_cccl"
		}
		if !slices.Contains(packageNames(), name) {
			continue
		}
		var fields map[string]json.RawMessage
		pinned := Package{Archives: map[string]Archive{}}
		if err := json.Unmarshal(raw, &fields); err != nil {
			return nil, malformed("%s: %v", name, err)
		}
		if err := json.Unmarshal(fields["version"], &pinned.Version); err != nil || pinned.Version == nil {
			return nil, malformed("%s has no version", name)
		}
		for _, platform := range platforms {
			entry, err := variant(fields[platform], cudaMajor)
			if entry == nil && err == nil {
				continue
			}
			var archive Archive
			if err == nil {
				archive = Archive{entry.RelativePath, strings.ToLower(entry.SHA256)}
				err = archive.check()
			}
			if err != nil {
				return nil, malformed("%s for %s: %v", name, platform, err)
			}
			pinned.Archives[platform] = archive
		}
		packages[name] = pinned
	}
	return packages, nil
}

func variant(raw json.RawMessage, cudaMajor int) (*manifestArchive, error) {
	if raw == nil {
		return nil, nil
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(raw, &fields); err != nil {
		return nil, err
	}
	for key := range fields {
		if strings.HasPrefix(key, "cuda") {
			return variant(fields[fmt.Sprint("cuda", cudaMajor)], cudaMajor)
		}
	}
	entry := &manifestArchive{}
	return entry, json.Unmarshal(raw, entry)
}
