package host

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// WatchedAsOneTree is like Watched, but replaces most paths by one cached directory of links to them. Bazel hashes
// watched files one at a time on every fetch, whereas it hashes a tree's directories in parallel, and only once. Paths
// below exceptIn are returned unchanged.
func (h *Machine) WatchedAsOneTree(exceptIn string) (paths, trees []string) {
	paths, trees = h.Watched()
	if h.cache == nil {
		return paths, trees
	}
	var links []watchLink
	link := func(path string, wantDir bool) bool {
		info, err := os.Stat(path)
		if err != nil || strings.HasPrefix(path, exceptIn+"/") || !wantDir && !info.Mode().IsRegular() {
			return false
		}
		name := strconv.Itoa(len(links))
		if !wantDir && info.Size() > largeFile {
			name += "/file"
		}
		links = append(links, watchLink{name, path})
		return true
	}
	otherPaths := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return link(path, false) })
	otherTrees := slices.DeleteFunc(slices.Clone(trees), func(path string) bool { return link(path, true) })

	// The directory is named after its links and never modified, since Bazel would miss a change during a build.
	dir := filepath.Join(h.cache.dir, fmt.Sprintf("watched-%.12x", sha256.Sum256(fmt.Append(nil, links))))
	if !h.IsDir(dir) && makeLinks(dir, links) != nil {
		return paths, trees
	}
	return otherPaths, append(otherTrees, dir)
}

type watchLink struct{ name, target string }

func makeLinks(dir string, links []watchLink) error {
	unfinished := dir + ".unfinished"
	err := errors.Join(os.RemoveAll(unfinished), os.MkdirAll(unfinished, 0o777))
	for _, link := range links {
		name := filepath.Join(unfinished, link.name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(name), 0o777), os.Symlink(link.target, name))
	}
	if err != nil {
		return err
	}
	return os.Rename(unfinished, dir)
}
