package host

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

// diskCache has what an earlier run learned, for as long as the files that it learned from keep their stamps.
type diskCache struct {
	mu                sync.Mutex
	dir               string
	previous, current cacheContent
	isDirty           bool
	// cutoff is the time after which a change may not show in a stamp, since clocks of file systems are coarse.
	cutoff time.Time
	// contentStamps has a function for each path, which takes the stamp of its content once.
	contentStamps sync.Map
}

// cacheContent is only a cache. A file that cannot be read as this is as good as none.
type cacheContent struct {
	// Writer is the stamp of this program, since another release may mean something else by the rest.
	Writer string
	// Values are by kind and path.
	Values map[string]stampedValue
	// Outputs are by question. They hold while all of Evidence keeps its stamps.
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

// LoadCache lets this run use what the last one with that directory read and asked. Memorise stores it for the next.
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

// stampOf summarises the device, inode, size and times of some paths, and of what is up to some levels below them.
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

// prefetchStamps takes the stamps that the last run needed, on the core that detection leaves idle.
func (cache *diskCache) prefetchStamps() {
	for key := range cache.previous.Values {
		_, path, _ := strings.Cut(key, keySeparator)
		cache.stampOfContent(path)
	}
}

// Cached returns one kind of fact about the content of a file or a tree, from memory or else by reading it.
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

// CachedValue is Learn for what JSON can hold. A failure is not remembered.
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

// output returns what a program said before, or else asks it. A failure is not remembered.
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

// SaveCache stores what this run learned. If it cannot, the next run only takes longer.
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

// dependencies returns what the answers may depend on: all that is watched, the system's libraries, and each path that a
// question or an answer names, with the directory in which another release would appear.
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
	// These change all day, and hold no compiler.
	for _, busy := range []string{"/", os.TempDir(), os.Getenv("HOME")} {
		delete(paths, busy)
	}
	return slices.Sorted(maps.Keys(paths))
}
