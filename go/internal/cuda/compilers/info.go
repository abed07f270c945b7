package compilers

import (
	"slices"
	"strings"

	"cuda_configure/go/internal/base/version"
)

// Kind is a family of compilers.
type Kind string

// The kinds, named as Bazel's toolchains name them.
const (
	KindGCC   Kind = "gcc"
	KindClang Kind = "clang"
	KindMSVC  Kind = "msvc-cl"
)

// Info holds what a compiler prints under -v, and the macros that it prints under -dM.
type Info struct {
	Kind Kind
	// Version is nil if the compiler is neither gcc nor clang.
	Version version.V
	Triple  string
	// Identity holds the lines that say how the compiler was built and configured, for cache keys.
	Identity    string
	Macros      map[string]string
	IncludeDirs []string
	ProgramDirs []string
	// GCCInstallation is the directory of the gcc whose C++ library a clang uses.
	GCCInstallation string
	// Programs are the real compiler driver and its cc1 or cc1plus, even if a wrapper script was run.
	Programs []string
}

// ParseInfo reads a compiler's standard output and standard error.
func ParseInfo(output string) Info {
	r := Info{Kind: KindGCC, Macros: map[string]string{}}
	var identity strings.Builder
	inSearchList := false
	for line := range strings.Lines(output) {
		line = strings.TrimRight(line, "\r\n")
		words := strings.Fields(line)
		r.noteProgram(line)
		if dir, ok := strings.CutPrefix(line, "Selected GCC installation: "); ok {
			r.GCCInstallation = dir
		}
		switch {
		case len(words) >= 3 && words[0] == "#define":
			r.Macros[words[1]] = words[2]
			identity.WriteString(line)
		case strings.HasPrefix(line, "#include <...>"):
			inSearchList = true
		case inSearchList && strings.HasPrefix(line, " "):
			r.IncludeDirs = append(r.IncludeDirs, strings.TrimSuffix(line[1:], " (framework directory)"))
		case len(words) == 2 && words[0] == "Target:":
			r.Triple = words[1]
		case strings.HasPrefix(line, "COMPILER_PATH="):
			r.ProgramDirs = strings.Split(strings.TrimPrefix(line, "COMPILER_PATH="), ":")
		case strings.HasPrefix(line, "clang -cc1 version ") && len(words) > 3:
			number := strings.TrimRight(words[3], "abcdefghijklmnopqrstuvwxyz") // As in 22.0.0git.
			r.Kind, r.Version = KindClang, version.OrUnknown(number)
			identity.WriteString(line)
		case describesConfiguration(line, words):
			identity.WriteString(line)
		default:
			inSearchList = false
		}
	}
	r.Identity = identity.String()
	r.readVersionMacros()
	return r
}

func (r *Info) noteProgram(line string) {
	if driver, ok := strings.CutPrefix(line, "COLLECT_GCC="); ok {
		r.Programs = append(r.Programs, driver)
	}
	for _, firstFlag := range []string{" -cc1 ", " -E -quiet "} { // clang's, and gcc's.
		if program, _, ok := strings.Cut(line, firstFlag); ok && strings.HasPrefix(line, " ") {
			r.Programs = append(r.Programs, strings.Trim(program, ` "`))
		}
	}
}

func describesConfiguration(line string, words []string) bool {
	namesVersion := len(words) > 2 && slices.Contains(words[:3], "version")
	return namesVersion || strings.HasPrefix(line, "Selected GCC") || strings.Contains(line, " -cc1 ")
}

func (r *Info) readVersionMacros() {
	read := func(major, minor, patch string) version.V {
		return version.OrUnknown(r.Macros[major] + "." + r.Macros[minor] + "." + r.Macros[patch])
	}
	switch {
	case r.Macros["__clang_major__"] != "":
		r.Kind, r.Version = KindClang, read("__clang_major__", "__clang_minor__", "__clang_patchlevel__")
	case r.Macros["__GNUC__"] != "":
		r.Version = read("__GNUC__", "__GNUC_MINOR__", "__GNUC_PATCHLEVEL__")
	}
}

// CPU returns the processor of a target triple, as toolkits name it. It is empty for cl.exe, which has no triple.
func CPU(triple string) string {
	cpu, _, _ := strings.Cut(triple, "-")
	return strings.NewReplacer("powerpc64le", "ppc64le", "arm64", "aarch64", "amd64", "x86_64").Replace(cpu)
}
