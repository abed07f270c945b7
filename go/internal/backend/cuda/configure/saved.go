package configure

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cuda_configure/go/internal/backend/cuda/detect"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/base/jsonfile"
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/cuda/compilers"
)

// SavedFile is the name under which TF_CUDA_CONFIG_REPO holds a configuration.
const SavedFile = "cuda_configuration.json"

const savedFormat = 1

type saved struct {
	Format int `json:"format"`
	*Configuration
}

// Save writes a configuration into a directory, and adds a BUILD file if the directory has none.
func (c *Configuration) Save(dir string) error {
	c.WithholdVariables(true)
	if err := jsonfile.Write(filepath.Join(dir, SavedFile), saved{savedFormat, c}); err != nil {
		return err
	}
	for _, name := range []string{"BUILD", "BUILD.bazel"} {
		if _, err := os.Stat(filepath.Join(dir, name)); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	const build = `exports_files(["` + SavedFile + `"])` + "\n"
	return os.WriteFile(filepath.Join(dir, "BUILD.bazel"), []byte(build), 0o666)
}

// Load reads what Save wrote. As with Run, what went wrong is in the result's diagnostics.
func Load(machine *host.Machine, file string) *Configuration {
	const again = "Make it again with `cudaconf save --out DIR`, or unset TF_CUDA_CONFIG_REPO."
	content := saved{Configuration: &Configuration{}}
	problem := jsonfile.Read(file, "saved configuration", savedFormat, &content)
	c := content.Configuration
	switch {
	case problem != nil:
	case !c.isComplete() || !c.staysInRepository():
		const format = "The saved configuration %s lacks parts, or names files outside the repository."
		problem = diag.New(diag.BadStoredFile, format, file)
	case !machine.IsFile(c.Nvcc.Path):
		const format = "The saved configuration %s (from TF_CUDA_CONFIG_REPO) names %s, which does not exist here."
		problem = diag.New(diag.PathNotFound, format, file, c.Nvcc.Path)
	default:
		c.restoreVariables()
		return c
	}
	if problem.Fix == "" {
		problem.Fix = again
	}
	return Failure(machine, problem)
}

// isComplete reports whether the configuration has every part that planning takes for granted.
func (c *Configuration) isComplete() bool {
	if c.Toolkit == nil || c.Nvcc == nil || c.Version == nil || c.Components[catalog.Runtime] == nil {
		return false
	}
	if !slices.Contains([]host.OS{host.Linux, host.Darwin, host.Windows}, c.OS) {
		return false
	}
	for _, name := range []string{compilers.Nvcc, compilers.Clang, c.DefaultCompiler} {
		if c.Compilers[name] == nil || slices.Contains(c.Compilers[name].MachineProblems, nil) {
			return false
		}
	}
	if c.Cross != nil && (!allInCatalog(c.Cross.Components) || slices.Contains(c.Cross.Diagnostics, nil)) {
		return false
	}
	return allInCatalog(c.Components) && !slices.Contains(c.Diagnostics, nil)
}

func allInCatalog(components map[string]*detect.Component) bool {
	isUnknown := func(name string) bool { return catalog.Named(name) == nil }
	for name, found := range components {
		if found == nil || isUnknown(name) || slices.ContainsFunc(slices.Concat(found.Needs, found.Opens), isUnknown) {
			return false
		}
	}
	return true
}

// staysInRepository reports whether no name that becomes a link's path has "..". The configuration must be complete.
func (c *Configuration) staysInRepository() bool {
	names := slices.Collect(maps.Keys(c.Tools))
	entries := slices.Concat(slices.Collect(maps.Values(c.Headers))...)
	components := slices.Collect(maps.Values(c.Components))
	if c.Cross != nil {
		components = slices.AppendSeq(components, maps.Values(c.Cross.Components))
	}
	for _, found := range components {
		names = append(names, found.Soname)
		entries = slices.Concat(entries, found.Plugins, found.Bundled)
	}
	for _, entry := range entries {
		names = append(names, entry.Name)
	}
	return !slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, "..") })
}
