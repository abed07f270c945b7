package compilers

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/capability"
)

// Kind is a family of compilers, as its predefined macros tell it.
type Kind string

// The kinds, named as Bazel's toolchains name them.
const (
	KindGCC   Kind = "gcc"
	KindClang Kind = "clang"
	KindMSVC  Kind = "msvc-cl"
)

// Info is what a compiler prints under -v, and under -dM if it was given that too.
type Info struct {
	Kind Kind
	// Version is nil if the text is neither gcc's nor clang's.
	Version version.V
	Triple  string
	// Identity holds the lines that say how the compiler was built and set up.
	Identity    string
	Macros      map[string]string
	IncludeDirs []string
	ProgramDirs []string
	// GCCInstallation is the gcc whose C++ library a clang takes.
	GCCInstallation string
	// Programs are its driver and the compiler proper, which differ from a wrapper that was run in their place.
	Programs []string
}

// ParseInfo reads both of a compiler's streams.
func ParseInfo(output string) Info {
	r := Info{Kind: KindGCC, Macros: map[string]string{}}
	var identity strings.Builder
	inSearchList := false
	for line := range strings.Lines(output) {
		line = strings.TrimRight(line, "\r\n")
		words := strings.Fields(line)
		r.noteProgram(line)
		if dir, ok := strings.CutPrefix(line, "Selected KindGCC installation: "); ok {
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
		case describesSetUp(line, words):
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

func describesSetUp(line string, words []string) bool {
	namesVersion := len(words) > 2 && slices.Contains(words[:3], "version")
	return namesVersion || strings.HasPrefix(line, "Selected KindGCC") || strings.Contains(line, " -cc1 ")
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

// NVPTX is what a clang's GPU back end can do. It is empty if there is none.
type NVPTX struct {
	Archs []capability.Arch
	// PTX holds the levels it can emit, ascending: 85 is PTX 8.5.
	PTX []int
}

// ListFeatures returns the flags that make clang's back end list its processors and features.
func ListFeatures(devNull string) []string {
	return []string{"-Xclang", "-target-feature", "-Xclang", "+help", "-S", "-o", devNull}
}

// AskNVPTX returns the command line whose output ParseNVPTX reads.
func AskNVPTX(devNull string) []string {
	return append(ListFeatures(devNull), "--target=nvptx64-nvidia-cuda", "-x", "c", devNull)
}

// KeepDriverArchs leaves out the architectures that clang's back end has and its driver does not yet, as with the "f"
// ones of release 21. accepts runs clang with some arguments, and reports whether it succeeded.
func (n *NVPTX) KeepDriverArchs(devNull string, accepts func(args ...string) bool) {
	const newestInEveryDriver = 90
	isNewer := func(arch capability.Arch) bool { return arch.Number > newestInEveryDriver }
	i := slices.IndexFunc(n.Archs, isNewer)
	if i >= 0 {
		n.Archs = slices.Concat(n.Archs[:i], acceptedOf(n.Archs[i:], devNull, accepts))
	}
}

// acceptedOf asks for all at once, and then for each half.
func acceptedOf(archs []capability.Arch, devNull string, accepts func(args ...string) bool) []capability.Arch {
	args := []string{"-###", "-c", "-x", "cuda", "-nocudainc", "-nocudalib", devNull}
	for _, arch := range archs {
		args = append(args, "--cuda-gpu-arch="+arch.String())
	}
	switch half := len(archs) / 2; {
	case accepts(args...):
		return archs
	case half == 0:
		return nil
	default:
		return slices.Concat(acceptedOf(archs[:half], devNull, accepts), acceptedOf(archs[half:], devNull, accepts))
	}
}

// ParseNVPTX reads the list of the GPU back end.
func ParseNVPTX(output string) NVPTX {
	abilities := NVPTX{Archs: capability.Mentioned(output)}
	// Compiled here, so that plain C++ actions do not pay for it when cudacc starts.
	for _, match := range regexp.MustCompile(`\bptx([0-9]{2,3})\b`).FindAllStringSubmatch(output, -1) {
		level, _ := strconv.Atoi(match[1])
		abilities.PTX = append(abilities.PTX, level)
	}
	slices.Sort(abilities.PTX)
	return abilities
}
