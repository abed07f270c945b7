package redist

// This file finds and fetches the manifest of each pinned product.

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/settings"
)

const cudaProduct = "cuda"

// firstDriverMajor separates the driver's versions from CUDA's. A pin of the driver may be either, since CUDA's
// manifests listed the driver up to 13.3.
const firstDriverMajor = 100

// requiredPackages are the packages without which a release cannot be pinned.
var requiredPackages = []string{"cuda_cudart", "cuda_nvcc"}

// AddOns returns the components that are pinned by a version of their own, such as cuDNN.
func AddOns() []*catalog.Component {
	return catalog.Where(func(row *catalog.Component) bool { return row.Product != "" })
}

// VersionSettings returns the settings that determine what is pinned.
func VersionSettings() []*settings.Variable {
	variables := []*settings.Variable{settings.PinnedCuda, settings.PinnedArchives}
	for _, row := range AddOns() {
		variables = append(variables, settings.Named(row.PinSetting))
	}
	return variables
}

// productOf returns the product whose manifests list a package.
func productOf(name string) string {
	for _, row := range AddOns() {
		if row.Archive == name {
			return row.Product
		}
	}
	return cudaProduct
}

// FetchFunc returns the content of a URL. Its error is fs.ErrNotExist if the mirror has no such file.
type FetchFunc func(url string) ([]byte, error)

// manifest identifies a manifest to fetch, and the packages that it must list.
type manifest struct {
	product  string
	setting  settings.Value
	required []string
}

func manifestOfAddOn(s *settings.Settings, row *catalog.Component) manifest {
	m := manifest{row.Product, s.GetNamed(row.PinSetting), []string{row.Archive}}
	if row.Name == catalog.Compat && m.setting.Version.Major() < firstDriverMajor {
		m.product = cudaProduct
	}
	return m
}

// releaseNames returns the spellings of the version to try in the manifest's name. NVIDIA mostly uses three parts, so
// that 12.9 is 12.9.0. The user's own spelling is kept, since some versions have leading zeros.
func (m manifest) releaseNames() []string {
	names := []string{strings.TrimLeft(m.setting.Text, "vV")}
	for parts := len(m.setting.Version); parts < 3; parts++ {
		names = append(names, names[len(names)-1]+".0")
	}
	return names
}

// read returns the packages from the first mirror that serves a valid manifest.
func (m manifest) read(source FetchFunc, mirrors []string, cudaMajor int) (map[string]Package, *diag.Diagnostic) {
	var failures []string
	allLackIt, sawPlainHTTP := true, false
	for _, label := range m.releaseNames() {
		for _, url := range mirrorURLs(mirrors, m.product, "redistrib_"+label+".json") {
			var packages map[string]Package
			data, err := source(url)
			if err == nil {
				packages, err = ParseManifest(data, cudaMajor)
			}
			if err == nil {
				return m.withProduct(packages), m.checkRequired(packages, url, cudaMajor)
			}
			failures = append(failures, url+": "+err.Error())
			allLackIt = allLackIt && errors.Is(err, fs.ErrNotExist)
			sawPlainHTTP = sawPlainHTTP || errors.Is(err, errPlainHTTP)
		}
	}
	if allLackIt {
		return nil, diag.New(diag.UnknownRelease, "%s names a release that no mirror has.", m.setting).
			Looked("its manifest", failures).
			WithFix("Use a version from a redistrib_<version>.json in that directory, or check CUDA_REDIST_MIRRORS.")
	}
	fix := "After a 404, check the version. " + loginAdvice + mirrorAdvice
	if sawPlainHTTP {
		fix = "Run `cudaconf lock` with the same settings, and name its file in the attribute lock_file. " +
			"The archives then come from the same mirror. Or use https."
	}
	return nil, diag.New(diag.ManifestNotFetched, "The manifest for %s could not be fetched.", m.setting).
		Looked("it", failures).WithFix("%s", fix)
}

// withProduct marks the add-ons that were found in a manifest of CUDA, since their archives are in CUDA's directory.
func (m manifest) withProduct(packages map[string]Package) map[string]Package {
	for name, listed := range packages {
		if productOf(name) != m.product && m.product == cudaProduct {
			listed.Product = m.product
			packages[name] = listed
		}
	}
	return packages
}

func (m manifest) checkRequired(packages map[string]Package, url string, cudaMajor int) *diag.Diagnostic {
	name, isLacking := firstMissing(packages, m.required)
	if !isLacking {
		return nil
	}
	const format = "The manifest %s (from %s) has no %s for CUDA %d on Linux."
	problem := diag.New(diag.UnknownRelease, format, url, m.setting, name, cudaMajor).WithFix("Pin another release.")
	if slices.Contains(m.required, catalog.Compat) {
		problem.WithFix("From CUDA 13.4, write the driver's own release, such as 620.70.06.")
	}
	return problem
}

// firstMissing returns the first of the named packages that has no archive.
func firstMissing(packages map[string]Package, names []string) (string, bool) {
	for _, name := range names {
		if len(packages[name].Archives) == 0 {
			return name, true
		}
	}
	return "", false
}
