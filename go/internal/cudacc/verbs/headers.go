package verbs

import (
	"os"
	"path"
	"slices"
	"strings"

	"cuda_configure/go/internal/driver/run"
)

// headerAudit does for our actions what Bazel does for its own C++ compiles. It lists the declared headers that a
// compile did not read, so that editing them recompiles nothing, and refuses a file that was read and not declared,
// whose edits Bazel would miss.
type headerAudit struct {
	source, dependencyFile string
	// responseFiles were read by cudacc itself.
	responseFiles []string
	// alsoRead are declared inputs that are no headers. They count as read even if a dependency lists them as headers.
	alsoRead list
	// Each of these has a path on a line. The toolchain's has its files and its built-in include directories.
	declaredList, toolchainList, unusedList string
	// keepsAll is set for assembly, whose .include and .incbin are in no compiler's list.
	keepsAll bool
	// keptDir has the toolkit's files for a CUDA source. They are in no list either.
	keptDir string
	system  systemHeaders
}

func (a headerAudit) Do() error {
	rule, err := os.ReadFile(a.dependencyFile)
	if err != nil {
		return err
	}
	declared, err := readLines(a.declaredList)
	if err != nil {
		return err
	}
	read := append(run.Prerequisites(string(rule)), a.responseFiles...)
	read = append(read, a.alsoRead...)
	scratch := path.Dir(a.dependencyFile) + "/" // It has the files that cudacc wrote for the compiler.
	read = slices.DeleteFunc(read, func(file string) bool { return strings.HasPrefix(path.Clean(file), scratch) })
	used, others := match(read, slices.Concat(declared, a.alsoRead, []string{a.source}))
	if err := a.refuseUndeclared(others); err != nil {
		return err
	}
	var unused strings.Builder
	for _, header := range declared {
		if !used[header] && !a.keepsAll && !strings.HasPrefix(header, a.keptDir+"/") {
			unused.WriteString(header + "\n")
		}
	}
	return os.WriteFile(a.unusedList, []byte(unused.String()), 0o666)
}

// match returns the declared files that were read, and the other files that were read.
// A compiler may name a file through links or with them resolved, so names alone do not settle it.
func match(read, declared []string) (used map[string]bool, others []string) {
	byName := map[string][]string{}
	for _, file := range declared {
		byName[path.Base(file)] = append(byName[path.Base(file)], file)
	}
	used = map[string]bool{}
	for _, file := range read {
		found := false
		for _, candidate := range byName[path.Base(file)] {
			if candidate == file || isSameFile(candidate, file) {
				used[candidate] = true
				found = true
			}
		}
		if !found {
			others = append(others, file)
		}
	}
	return used, others
}

func isSameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}
