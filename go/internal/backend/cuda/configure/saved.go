package configure

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cuda_configure/go/internal/backend/cuda/catalog"
	"cuda_configure/go/internal/backend/cuda/check"
	"cuda_configure/go/internal/backend/cuda/detect"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/base/jsonfile"
)

// SavedFile is the name under which TF_CUDA_CONFIG_REPO holds a configuration.
const SavedFile = "cuda_configuration.json"

const savedFormat = 1

type saved struct {
	Format int `json:"format"`
	*Configuration
}

// Save writes a configuration into a directory, and makes that a Bazel package if it is none.
func (c *Configuration) Save(dir string) error {
	if err := jsonfile.Write(filepath.Join(dir, SavedFile), saved{savedFormat, c}); err != nil {
		return err
	}
	for _, name := range []string{"BUILD", "BUILD.bazel"} {
		if _, err := os.Stat(filepath.Join(dir, name)); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return os.WriteFile(filepath.Join(dir, "BUILD.bazel"), []byte(`exports_files(["`+SavedFile+"\"])\n"), 0o666)
}

// Load reads what Save wrote. As with Run, what went wrong is in the result's diagnostics.
func Load(h *host.Machine, file string) *Configuration {
	const again = "Make it again with `cudaconf save --out DIR`, or unset TF_CUDA_CONFIG_REPO."
	content := saved{Configuration: &Configuration{}}
	problem := jsonfile.Read(file, "saved configuration", savedFormat, &content)
	c := content.Configuration
	switch {
	case problem != nil:
	case !c.isWhole():
		problem = diag.New(diag.BadStoredFile, "The saved configuration %s lacks parts, or names files outside the repository.", file)
	case !h.IsFile(c.Nvcc.Path):
		problem = diag.New(diag.PathNotFound, "The saved configuration %s (from TF_CUDA_CONFIG_REPO) names %s, which does not exist here.", file, c.Nvcc.Path)
	default:
		return c
	}
	if problem.Fix == "" {
		problem.Fix = again
	}
	return Failure(h, problem)
}

func (c *Configuration) isWhole() bool {
	if c.Toolkit == nil || c.Nvcc == nil || c.Version == nil || c.Components["cudart"] == nil || slices.Contains(c.Diagnostics, nil) ||
		!slices.Contains([]host.OS{host.Linux, host.Darwin, host.Windows}, c.OS) ||
		c.Compilers[check.Nvcc] == nil || c.Compilers[check.Clang] == nil || c.Compilers[c.DefaultCompiler] == nil {
		return false
	}
	var names []string
	addEntries := func(entries []detect.Entry) {
		for _, entry := range entries {
			names = append(names, entry.Name)
		}
	}
	for name, found := range c.Components {
		if found == nil || slices.ContainsFunc(slices.Concat([]string{name}, found.Needs, found.Opens), func(n string) bool { return catalog.Named(n) == nil }) {
			return false
		}
		names = append(names, found.Soname)
		addEntries(slices.Concat(found.Plugins, found.Bundled))
	}
	for _, entries := range c.Headers {
		addEntries(entries)
	}
	for name := range c.Tools {
		names = append(names, name)
	}
	return !slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, "..") })
}
