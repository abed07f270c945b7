//go:build unix

package repo

import (
	"os"
	"path/filepath"
)

func link(target, name string) error { return os.Symlink(target, name) }

// alias makes a relative link, so that the repository can be moved.
func alias(target, name string) error {
	relative, err := filepath.Rel(filepath.Dir(name), target)
	if err != nil {
		return err
	}
	return os.Symlink(relative, name)
}
