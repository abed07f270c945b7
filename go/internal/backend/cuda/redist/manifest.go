// Package redist turns pinned versions into the archives to download. NVIDIA publishes a JSON manifest for each release
// of a product, such as CUDA or cuDNN, which lists an archive for each package and platform. A Lock holds what builds
// need from those manifests, and Lock.Groups divides its archives among repositories.
//
// A row is a component's entry in package catalog.
package redist

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/catalog"
)

// DefaultMirror holds <product>/redist/redistrib_<version>.json, with the archives in the same directory.
const DefaultMirror = "https://developer.download.nvidia.com/compute"

const (
	loginAdvice  = "After a 401 or 403, put your login in ~/.netrc; docs/teams.md#logins has the other ways. "
	mirrorAdvice = "Otherwise repair the mirror, or name another in CUDA_REDIST_MIRRORS."
)

// The platforms that a toolkit can be pinned for, as manifests name them.
const (
	X86    = "linux-x86_64"
	SBSA   = "linux-sbsa"
	Jetson = "linux-aarch64"
)

var platforms = []string{X86, SBSA, Jetson}

type manifestArchive struct {
	RelativePath string `json:"relative_path"`
	SHA256       string `json:"sha256"`
}

// packageAliases maps the names that some manifests use to the names used here. The archive of the whole driver stands
// in for cuda_compat where a manifest lacks that package.
var packageAliases = map[string]string{"cccl": "cuda_cccl", "nvidia_driver": catalog.Compat}

// ParseManifest returns the packages that a build can use. If a package has a variant for each major release of CUDA,
// the variant for cudaMajor is taken.
func ParseManifest(data []byte, cudaMajor int) (map[string]Package, error) {
	var manifest map[string]json.RawMessage
	if err := json.Unmarshal(data, &manifest); err != nil {
		return nil, fmt.Errorf("it is malformed: %w", err)
	}
	packages := map[string]Package{}
	for _, listed := range slices.Sorted(maps.Keys(manifest)) {
		name := cmp.Or(packageAliases[listed], listed)
		if !slices.Contains(packageNames(), name) {
			continue
		}
		fits := func(variant version.V) bool { return variant.Major() == cudaMajor || name == catalog.Compat }
		parsed, err := parsePackage(manifest[listed], fits)
		if err != nil {
			return nil, fmt.Errorf("it is malformed: %s %w", name, err)
		}
		maps.Copy(parsed.Archives, packages[name].Archives)
		packages[name] = parsed
	}
	if len(packages) == 0 {
		return nil, errors.New("it is not a manifest, since it lists no package that a build can use")
	}
	return packages, nil
}

func parsePackage(raw json.RawMessage, fits func(variant version.V) bool) (Package, error) {
	var fields map[string]json.RawMessage
	parsed := Package{Archives: map[string]Archive{}}
	if err := json.Unmarshal(raw, &fields); err != nil {
		return parsed, fmt.Errorf("is not a package: %w", err)
	}
	if err := json.Unmarshal(fields["version"], &parsed.Version); err != nil || parsed.Version == nil {
		return parsed, errors.New("has no version")
	}
	for _, platform := range platforms {
		entry, err := chooseVariant(fields[platform], fits)
		if entry == nil && err == nil {
			continue
		}
		if err == nil {
			parsed.Archives[platform] = Archive{Path: entry.RelativePath, SHA256: strings.ToLower(entry.SHA256)}
			err = parsed.Archives[platform].check()
		}
		if err != nil {
			return parsed, fmt.Errorf("for %s: %w", platform, err)
		}
	}
	return parsed, nil
}

// chooseVariant returns a platform's only archive or, among variants with keys such as cuda12 and cuda13.5, the newest
// that fits. It returns nil if there is none.
func chooseVariant(raw json.RawMessage, fits func(version.V) bool) (*manifestArchive, error) {
	if raw == nil {
		return nil, nil
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(raw, &fields); err != nil {
		return nil, err
	}
	var newest version.V
	for key, value := range fields {
		release, isVariant := strings.CutPrefix(key, "cuda")
		variant := version.OrUnknown(release)
		if isVariant && newest == nil {
			raw = nil
		}
		if isVariant && fits(variant) && slices.Compare(variant, newest) > 0 {
			newest, raw = variant, value
		}
	}
	if raw == nil {
		return nil, nil
	}
	entry := &manifestArchive{}
	return entry, json.Unmarshal(raw, entry)
}
