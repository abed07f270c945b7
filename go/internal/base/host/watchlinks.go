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

// WatchedAsOneTree is Watched and WatchedTrees, with most of them behind links in one remembered directory. Bazel
// hashes a watched file at each fetch, one after another. It hashes the directories of a tree side by side, and once.
// What is below exceptIn stays as it is.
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

	// It is named by its links and never changed, since a Bazel server would not look at it again in mid-build.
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
