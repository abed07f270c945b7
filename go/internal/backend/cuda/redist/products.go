package redist

import (
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/settings"
)

const cudaProduct = "cuda"

// requiredOfCuda are the packages without which a release cannot be pinned.
var requiredOfCuda = []string{"cuda_cudart", "cuda_nvcc"}

// product is something that NVIDIA releases with manifests of its own.
type product struct {
	name     string
	setting  *settings.Variable
	required []string
}

// products returns CUDA, and then the add-ons that can be pinned.
func products() []product {
	all := []product{{cudaProduct, settings.PinnedCuda, requiredOfCuda}}
	for _, row := range Libraries() {
		if row.Product != "" {
			all = append(all, product{row.Product, row.PinSetting, []string{row.Archive}})
		}
	}
	return all
}

// productOf returns the product whose manifests list a package.
func productOf(name string) string {
	for _, row := range Libraries() {
		if row.Archive == name && row.Product != "" {
			return row.Product
		}
	}
	return cudaProduct
}

// Manifest is one that the settings ask for.
type Manifest struct {
	Product string   `json:"product"`
	URLs    []string `json:"urls"`

	setting  settings.Value
	required []string
}

// Manifests returns those of the pinned versions, CUDA's first.
func Manifests(s *settings.Settings) ([]Manifest, *diag.Diagnostic) {
	if !s.Get(settings.PinnedCuda).IsSet() {
		return nil, diag.New(diag.BadSetting, "No CUDA version is pinned.").
			WithFix("Set HERMETIC_CUDA_VERSION to a release such as 12.9.1.")
	}
	var manifests []Manifest
	for _, p := range products() {
		value := s.Get(p.setting)
		if !value.IsSet() {
			continue
		}
		m := Manifest{Product: p.name, setting: value, required: p.required}
		for _, release := range spellings(value.Version) {
			m.URLs = append(m.URLs, urls(s.Get(settings.Mirrors).Paths, p.name, "redistrib_"+release+".json")...)
		}
		manifests = append(manifests, m)
	}
	return manifests, nil
}

// spellings returns the names that a release's manifest may have. NVIDIA mostly uses three parts: 12.9 is 12.9.0.
func spellings(release version.V) []string {
	names := []string{release.String()}
	for parts := len(release); parts < 3; parts++ {
		names = append(names, names[len(names)-1]+".0")
	}
	return names
}

func (m Manifest) unknown() *diag.Diagnostic {
	return diag.New(diag.UnknownRelease, "%s names a release whose manifest could not be fetched.", m.setting).
		Looked("it", m.URLs).
		WithFix("Use a version from a redistrib_<version>.json in that directory, " +
			"or check the network and CUDA_REDIST_MIRRORS.")
}
