package host

// This file caches parsed files and programs' output between runs of detection. An entry is valid while the stamps of
// its files are unchanged. A stamp is a hash of a file's device, inode, size and times.

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

// diskCache holds the entries that the previous run saved, and those that this run will save.
type diskCache struct {
	mu                sync.Mutex
	dir               string
	previous, current cacheContent
	isDirty           bool
	// cutoff excludes files that changed after it. File systems' clocks are coarse, so a second change to such a file
	// might leave its stamp the same.
	cutoff time.Time
	// contentStamps maps a path to a function that computes its stamp once.
	contentStamps sync.Map
}

// cacheContent is the format of the cache file. A file that cannot be parsed counts as an empty cache.
type cacheContent struct {
	// Writer is the stamp of the program that wrote the file. Another build of it ignores the file.
	Writer string
	// Values maps a kind and a path to what was read from that path.
	Values map[string]stampedValue
	// Outputs maps a command to its output. All are valid only while the stamp of Dependencies is unchanged.
	Outputs      map[string]string
	Dependencies stampedPaths
}

type stampedValue struct{ Stamp, Value string }

type stampedPaths struct {
	Paths []string
	Stamp string
}

const (
	cacheFile    = "memory.json"
	keySeparator = "\n"
)

// LoadCache turns caching on, and reads the entries that SaveCache stored in dir.
func (h *Machine) LoadCache(dir string) {
	if !h.IsThisMachine() || !hasStamps {
		return
	}
	cache := &diskCache{dir: dir, cutoff: time.Now().Add(-2 * time.Second)}
	cache.current = cacheContent{Values: map[string]stampedValue{}, Outputs: map[string]string{}}
	text, _ := os.ReadFile(filepath.Join(dir, cacheFile))
	cache.current.Writer, _ = stampOf([]string{"/proc/self/exe"}, 0)
	if json.Unmarshal(text, &cache.previous) != nil || cache.previous.Writer != cache.current.Writer {
		cache.previous = cacheContent{}
	}
	go cache.prefetchStamps()
	if stamp, _ := stampOf(cache.previous.Dependencies.Paths, 0); stamp != cache.previous.Dependencies.Stamp {
		cache.previous.Outputs = nil
	}
	h.cache = cache
}

// stampOf returns one stamp for some paths, including the given number of directory levels below them.
func stampOf(paths []string, levels int) (stamp string, lastChange time.Time) {
	sum := sha256.New()
	for _, path := range paths {
		if changed := writeStamps(sum, path, levels); changed.After(lastChange) {
			lastChange = changed
		}
	}
	return fmt.Sprintf("%.16x", sum.Sum(nil)), lastChange
}

func (cache *diskCache) stampOfContent(path string) (stamp string, lastChange time.Time) {
	take := func() (string, time.Time) { return stampOf([]string{path}, maxDepth) }
	once, _ := cache.contentStamps.LoadOrStore(path, sync.OnceValues(take))
	return once.(func() (string, time.Time))()
}

// prefetchStamps computes, in the background, the stamps that the previous run needed.
func (cache *diskCache) prefetchStamps() {
	for key := range cache.previous.Values {
		_, path, _ := strings.Cut(key, keySeparator)
		cache.stampOfContent(path)
	}
}

// Cached returns the result of read, which must depend only on the file or tree at path. kind distinguishes different
// results for one path. An empty result is not cached.
func (h *Machine) Cached(kind, path string, read func() string) string {
	cache, key := h.cache, kind+keySeparator+path
	if cache == nil {
		return read()
	}
	stamp, lastChange := cache.stampOfContent(path)
	known := cache.previous.Values[key]
	isNew := known.Stamp != stamp
	if isNew {
		known = stampedValue{stamp, read()}
	}
	if lastChange.Before(cache.cutoff) && known.Value != "" {
		cache.mu.Lock()
		defer cache.mu.Unlock()
		cache.current.Values[key] = known
		cache.isDirty = cache.isDirty || isNew
	}
	return known.Value
}

// CachedFromFile is CachedValue for a parser of the open file. It returns the zero value if the file cannot be opened.
func CachedFromFile[T any](h *Machine, kind, path string, parse func(io.ReaderAt) T) (value T) {
	if file, err := h.Open(path); err == nil {
		defer file.Close()
		value, _ = CachedValue(h, kind, path, func() (T, error) { return parse(file), nil })
	}
	return value
}

// CachedValue is Cached for any value that JSON can hold. An error is not cached.
func CachedValue[T any](h *Machine, kind, path string, read func() (T, error)) (value T, err error) {
	wasRead := false
	text := h.Cached(kind, path, func() string {
		wasRead = true
		if value, err = read(); err != nil {
			return ""
		}
		encoded, _ := json.Marshal(value)
		return string(encoded)
	})
	if !wasRead && json.Unmarshal([]byte(text), &value) != nil {
		return read()
	}
	return value, err
}

// output returns a command's cached output, or else runs the command. A failure is not cached.
func (cache *diskCache) output(c Command) (string, error) {
	key := strings.Join(slices.Concat([]string{c.Program}, c.Args, c.Env), "\n")
	output, isKnown := cache.previous.Outputs[key]
	if !isKnown {
		var err error
		if output, err = c.run(); err != nil {
			return output, err
		}
	}
	cache.mu.Lock()
	defer cache.mu.Unlock()
	cache.current.Outputs[key] = output
	cache.isDirty = cache.isDirty || !isKnown
	return output, nil
}

// SaveCache stores this run's entries. It ignores errors, which only make the next run slower.
func (h *Machine) SaveCache() {
	cache := h.cache
	if cache == nil || !cache.isDirty {
		return
	}
	watched, _ := h.Watched()
	paths := cache.dependencies(watched)
	stamp, lastChange := stampOf(paths, 0)
	cache.current.Dependencies = stampedPaths{paths, stamp}
	if lastChange.After(cache.cutoff) {
		cache.current.Outputs = nil
	}
	text, _ := json.Marshal(cache.current)
	if os.MkdirAll(cache.dir, 0o777) == nil {
		_ = os.WriteFile(filepath.Join(cache.dir, cacheFile), text, 0o666)
	}
}

// dependencies returns the paths that cached outputs may depend on: the watched paths, the loader's cache, and every
// path in a command or its output. Each such path's directory is included, since a new release would appear there.
func (cache *diskCache) dependencies(watched []string) []string {
	paths := map[string]bool{"/etc/ld.so.cache": true}
	for _, path := range watched {
		paths[path] = true
	}
	absolute := regexp.MustCompile(`(?m)(?:^|[\s"'=:])(/[^\s"':,]+)`)
	for key, output := range cache.current.Outputs {
		program, _, _ := strings.Cut(key, "\n")
		paths[program] = true
		for _, match := range absolute.FindAllStringSubmatch(key+"\n"+output, -1) {
			if match[1] != os.DevNull {
				paths[match[1]], paths[filepath.Dir(filepath.Clean(match[1]))] = true, true
			}
		}
	}
	// These directories change constantly, and hold no compiler.
	for _, busy := range []string{"/", os.TempDir(), os.Getenv("HOME")} {
		delete(paths, busy)
	}
	return slices.Sorted(maps.Keys(paths))
}
