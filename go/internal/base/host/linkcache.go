package host

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// LinkFromCache tries to make name a symbolic link to target, as a hard link to one that is kept with what is remembered.
// A long target takes a block of the disk, and freeing hundreds of those is most of the time that deleting a repository
// takes.
func (h *Machine) LinkFromCache(target, name string) (isMade bool) {
	if h.cache == nil {
		return false
	}
	cached := filepath.Join(h.cache.dir, "links", fmt.Sprintf("%.16x", sha256.Sum256([]byte(target))))
	err := os.Link(cached, name)
	if errors.Is(err, fs.ErrNotExist) {
		_ = os.MkdirAll(filepath.Dir(cached), 0o777)
		_ = os.Symlink(target, cached) // Another name for the same target may have come first.
		err = os.Link(cached, name)
	}
	return err == nil
}
