package host

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// LinkFromCache tries to create the symbolic link name by hard-linking a cached link to the same target. A link with a
// long target occupies a disk block, and freeing hundreds of those is most of the cost of deleting a repository.
func (h *Machine) LinkFromCache(target, name string) (isMade bool) {
	if h.cache == nil {
		return false
	}
	cached := filepath.Join(h.cache.dir, "links", fmt.Sprintf("%.16x", sha256.Sum256([]byte(target))))
	err := os.Link(cached, name)
	if errors.Is(err, fs.ErrNotExist) {
		_ = os.MkdirAll(filepath.Dir(cached), 0o777)
		_ = os.Symlink(target, cached) // It may have been created meanwhile.
		err = os.Link(cached, name)
	}
	return err == nil
}
