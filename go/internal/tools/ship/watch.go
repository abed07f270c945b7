package ship

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// WatchSourceDirectories fills an output directory with links to the runfiles that are source directories. Bazel does
// not notice changes below such an input, but it does notice them below an output, and then reruns the action.
func WatchSourceDirectories(output string, runfiles map[string]string) error {
	for i, source := range slices.Sorted(maps.Values(runfiles)) {
		if info, err := os.Stat(source); err != nil || !info.IsDir() || strings.HasPrefix(source, "bazel-out/") {
			continue
		}
		resolved, err := filepath.EvalSymlinks(source)
		if err != nil {
			return err
		}
		if !filepath.IsAbs(resolved) {
			continue // It is a remote executor's copy.
		}
		if err := os.MkdirAll(output, 0o777); err != nil {
			return err
		}
		if err := os.Symlink(resolved, filepath.Join(output, strconv.Itoa(i))); err != nil {
			return err
		}
	}
	return nil
}
