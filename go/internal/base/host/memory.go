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

// memory has what an earlier run learned, for as long as the files that it learned from keep their stamps.
type memory struct {
	mu           sync.Mutex
	dir          string
	earlier, now remembered
	hasLearned   bool
	// settled is the time after which a change may not show in a stamp, since clocks of file systems are coarse.
	settled time.Time
	// contents has a function for each path, which takes the stamp of its content once.
	contents sync.Map
}

// remembered is only a cache. A file that cannot be read as this is as good as none.
type remembered struct {
	// Reader is the stamp of this program, since another release may mean something else by the rest.
	Reader string
	// Facts are by kind and path.
	Facts map[string]stamped
	// Answers are by question. They hold while all of Evidence keeps its stamps.
	Answers  map[string]string
	Evidence stampedPaths
}

type stamped struct{ Stamp, Fact string }

type stampedPaths struct {
	Paths []string
	Stamp string
}

const (
	memoryFile    = "memory.json"
	factSeparator = "\n"
)

// LoadCache lets this run use what the last one with that directory read and asked. Memorise stores it for the next.
func (h *Machine) LoadCache(dir string) {
	if !h.IsThisMachine() || !hasStamps {
		return
	}
	m := &memory{dir: dir, settled: time.Now().Add(-2 * time.Second)}
	m.now = remembered{Facts: map[string]stamped{}, Answers: map[string]string{}}
	text, _ := os.ReadFile(filepath.Join(dir, memoryFile))
	m.now.Reader, _ = stampOf([]string{"/proc/self/exe"}, 0)
	if json.Unmarshal(text, &m.earlier) != nil || m.earlier.Reader != m.now.Reader {
		m.earlier = remembered{}
	}
	go m.stampAhead()
	if stamp, _ := stampOf(m.earlier.Evidence.Paths, 0); stamp != m.earlier.Evidence.Stamp {
		m.earlier.Answers = nil
	}
	h.memory = m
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

func (m *memory) stampOfContent(path string) (stamp string, lastChange time.Time) {
	take := func() (string, time.Time) { return stampOf([]string{path}, deepest) }
	once, _ := m.contents.LoadOrStore(path, sync.OnceValues(take))
	return once.(func() (string, time.Time))()
}

// stampAhead takes the stamps that the last run needed, on the core that detection leaves idle.
func (m *memory) stampAhead() {
	for key := range m.earlier.Facts {
		_, path, _ := strings.Cut(key, factSeparator)
		m.stampOfContent(path)
	}
}

// Cached returns one kind of fact about the content of a file or a tree, from memory or else by reading it.
func (h *Machine) Cached(kind, path string, read func() string) string {
	m, key := h.memory, kind+factSeparator+path
	if m == nil {
		return read()
	}
	stamp, lastChange := m.stampOfContent(path)
	known := m.earlier.Facts[key]
	isNew := known.Stamp != stamp
	if isNew {
		known = stamped{stamp, read()}
	}
	if lastChange.Before(m.settled) && known.Fact != "" {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.now.Facts[key] = known
		m.hasLearned = m.hasLearned || isNew
	}
	return known.Fact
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

// answer returns what a program said before, or else asks it. A failure is not remembered.
func (m *memory) answer(c Command, ask func() (string, error)) (string, error) {
	if m == nil || !c.Cacheable || !isMachineCode(c.Program) {
		return ask()
	}
	question := strings.Join(slices.Concat([]string{c.Program}, c.Args, c.Env), "\n")
	output, isKnown := m.earlier.Answers[question]
	if !isKnown {
		var err error
		if output, err = ask(); err != nil {
			return output, err
		}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.now.Answers[question] = output
	m.hasLearned = m.hasLearned || !isKnown
	return output, nil
}

// isMachineCode rules out scripts, which may depend on anything.
func isMachineCode(program string) bool {
	file, err := os.Open(program)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 4))
	return string(start) == "\x7fELF"
}

// SaveCache stores what this run learned. If it cannot, the next run only takes longer.
func (h *Machine) SaveCache() {
	m := h.memory
	if m == nil || !m.hasLearned {
		return
	}
	paths := m.evidence(h.Watched())
	stamp, lastChange := stampOf(paths, 0)
	m.now.Evidence = stampedPaths{paths, stamp}
	if lastChange.After(m.settled) {
		m.now.Answers = nil
	}
	text, _ := json.Marshal(m.now)
	if os.MkdirAll(m.dir, 0o777) == nil {
		_ = os.WriteFile(filepath.Join(m.dir, memoryFile), text, 0o666)
	}
}

// evidence returns what the answers may depend on: all that is watched, the system's libraries, and each path that a
// question or an answer names, with the directory in which another release would appear.
func (m *memory) evidence(watched []string) []string {
	paths := map[string]bool{"/etc/ld.so.cache": true}
	for _, path := range watched {
		paths[path] = true
	}
	absolute := regexp.MustCompile(`(?m)(?:^|[\s"'=:])(/[^\s"':,]+)`)
	for question, answer := range m.now.Answers {
		program, _, _ := strings.Cut(question, "\n")
		paths[program] = true
		for _, match := range absolute.FindAllStringSubmatch(question+"\n"+answer, -1) {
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
