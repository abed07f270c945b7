package host

import (
	"os"
	"strings"
	"testing"
	"time"
)

// withCache returns a machine that also caches files that have only just changed.
func withCache(dir string) *Machine {
	h := New(Linux, "")
	h.LoadCache(dir + "/memory")
	h.cache.cutoff = time.Now().Add(time.Hour)
	return h
}

// rewrite changes a file in place, and leaves its size and modification time as they were.
func rewrite(t *testing.T, name, content string) {
	time.Sleep(20 * time.Millisecond) // Longer than a tick of the kernel's clock.
	err := os.WriteFile(name, []byte(content), 0o666)
	if err != nil || os.Chtimes(name, time.Time{}, time.Unix(1, 0)) != nil {
		t.Fatal(err)
	}
}

func TestADigestIsCachedUntilItsFileChanges(t *testing.T) {
	dir := t.TempDir()
	if err := os.MkdirAll(dir+"/tree/deep", 0o777); err != nil {
		t.Fatal(err)
	}
	const file = "/tree/deep/file"
	fingerprint := func(h *Machine, path string) string {
		var text strings.Builder
		h.Fingerprint(&text, dir+path)
		h.SaveCache()
		return text.String()
	}
	for _, path := range []string{file, "/tree"} {
		rewrite(t, dir+file, "one")
		first := fingerprint(withCache(dir), path)
		again := withCache(dir)
		if fingerprint(again, path) != first || again.cache.isDirty {
			t.Errorf("%s was read again", path)
		}
		rewrite(t, dir+file, "two")
		changed := fingerprint(withCache(dir), path)
		if changed == first || changed != fingerprint(New(Linux, ""), path) {
			t.Errorf("after a change, %s has the digest %s", path, changed)
		}
	}
}

func TestAFileThatHasJustChangedIsNotCached(t *testing.T) {
	dir := t.TempDir()
	rewrite(t, dir+"/file", "one")
	h := New(Linux, "")
	h.LoadCache(dir)
	h.Fingerprint(&strings.Builder{}, dir+"/file")
	if len(h.cache.current.Values) > 0 {
		t.Error(h.cache.current.Values)
	}
}

func TestOutputIsCachedUntilADirectoryThatItNamesChanges(t *testing.T) {
	dir, releases := t.TempDir(), t.TempDir()
	ask := func(cacheable bool) string {
		h := withCache(dir)
		defer h.SaveCache()
		format := "+%N " + releases + "/12"
		output, _ := h.Run(Command{Program: "/bin/date", Args: []string{format}, Cacheable: cacheable})
		return output
	}
	first := ask(true)
	if ask(true) != first || ask(false) == first {
		t.Error("the cache must serve the cacheable command, and only that one")
	}
	rewrite(t, releases+"/13", "")
	if ask(true) == first {
		t.Error("a new release beside the one in the answer went unnoticed")
	}
	rewrite(t, dir+"/memory/"+cacheFile, "{damaged")
	if !strings.Contains(ask(true), releases) {
		t.Error("a damaged cache was not ignored")
	}
}

func TestALinkFromTheCacheHasItsOwnTargetAndOutlastsTheCache(t *testing.T) {
	dir := t.TempDir()
	targets := map[string]string{"first": "/one/cuda.h", "again": "/one/cuda.h", "other": "/two/cuda.h"}
	for name, target := range targets {
		if !withCache(dir).LinkFromCache(target, dir+"/"+name) {
			t.Errorf("%s was not made", name)
		}
	}
	if withCache(dir).LinkFromCache("/two/cuda.h", dir+"/first") {
		t.Error("a link that exists was reported as made")
	}
	if err := os.RemoveAll(dir + "/memory"); err != nil {
		t.Fatal(err)
	}
	for name, want := range targets {
		if got, err := os.Readlink(dir + "/" + name); got != want {
			t.Errorf("%s leads to %q, not %q: %v", name, got, want, err)
		}
	}
}
