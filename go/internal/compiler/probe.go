package compiler

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"cuda_configure/go/internal/capability"
	"cuda_configure/go/internal/diag"
	"cuda_configure/go/internal/host"
	"cuda_configure/go/internal/settings"
	"cuda_configure/go/internal/version"
)

// Prober runs each compiler once, however often and from however many goroutines it is asked.
type Prober struct {
	host     *host.Host
	settings *settings.Settings
	answers  sync.Map
}

// NewProber returns a prober for the running system.
func NewProber(h *host.Host, s *settings.Settings) *Prober { return &Prober{host: h, settings: s} }

type answer struct {
	output string
	err    error
}

func (p *Prober) ask(program string, args ...string) (string, error) {
	once, _ := p.answers.LoadOrStore(program+"\x00"+strings.Join(args, "\x00"), sync.OnceValue(func() answer {
		// Build actions do not see these variables, so the probe must not either.
		output, err := p.host.Run(host.Command{Program: program, Args: args, Env: []string{"CPATH=", "CPLUS_INCLUDE_PATH="}})
		return answer{output, err}
	}))
	got := once.(func() answer)()
	return got.output, got.err
}

// Probe describes the gcc or clang at a path. The source says what chose it.
func (p *Prober) Probe(found, source string) (*Compiler, *diag.Diagnostic) {
	c := &Compiler{Path: found, Executable: p.executable(found), ChosenBy: source}
	if sysroot := p.settings.Get(settings.Sysroot); sysroot.IsSet() {
		c.Sysroot = sysroot.Paths[0]
	}
	output, err := p.report(c.Executable)
	report := parseReport(output)
	if err == nil && report.version == nil {
		err = errors.New("it is neither gcc nor clang")
	}
	if err != nil {
		fix := "Repair it, or name another compiler."
		if strings.Contains(output, "cc1plus") && strings.Contains(output, "exec") {
			fix = "Install the g++ that goes with it, or name another compiler."
		}
		return nil, diag.New(diag.ProgramFailed, "The compiler %s (from %s) cannot compile C++: %v.", found, source, err).
			Because(host.Excerpt(output)...).Fixed("%s", fix)
	}
	c.Kind, c.Version, c.Triple = report.kind, report.version, report.triple
	for _, dir := range report.includeDirs {
		// clang's sanitizers read lists from beside its own headers, and report them as dependencies.
		if share := path.Dir(dir) + "/share"; c.Kind == Clang && strings.Contains(dir, "/clang/") && p.host.IsDir(share) {
			report.includeDirs = append(report.includeDirs, share)
		}
	}
	for _, dir := range report.includeDirs {
		for _, spelling := range []string{path.Clean(dir), p.host.Resolve(dir)} {
			if !slices.Contains(c.IncludeDirs, spelling) {
				c.IncludeDirs = append(c.IncludeDirs, spelling)
			}
		}
	}
	p.findTools(c, report.programDirs)
	sum := sha256.New()
	fmt.Fprintln(sum, report.identity)
	for _, program := range []string{c.Executable, c.Tools["ld"], c.Tools["as"]} {
		p.host.Fingerprint(sum, program)
	}
	c.Identity = hex.EncodeToString(sum.Sum(nil))
	p.host.Watch(found)
	return c, nil
}

func (p *Prober) report(executable string) (string, error) {
	args := []string{"-E", "-dM", "-v", "-x", "c++", os.DevNull}
	if sysroot := p.settings.Get(settings.Sysroot); sysroot.IsSet() {
		args = append(args, "--sysroot="+sysroot.Paths[0])
	}
	if !strings.Contains(path.Base(executable), "clang") {
		// The toolchain gives gcc this flag, which changes how it spells its directories. clang rejects it.
		output, err := p.ask(executable, append(args, "-fno-canonical-system-headers")...)
		if err == nil || !strings.Contains(output, "unknown argument") {
			return output, err
		}
	}
	return p.ask(executable, args...)
}

var launchers = []string{"ccache", "sccache", "distcc", "icecc", "buildcache"}

// executable resolves links, and sees through one to ccache, whose cache a sandbox cannot write to.
func (p *Prober) executable(found string) string {
	for _, candidate := range append([]string{found}, p.host.Programs(path.Base(found), p.SearchDirs())...) {
		if resolved := p.host.Resolve(candidate); !slices.Contains(launchers, path.Base(resolved)) {
			return resolved
		}
	}
	return found
}

// SearchDirs returns where compilers are looked for.
func (p *Prober) SearchDirs() []string {
	dirs := p.settings.SearchPath()
	if !slices.Contains(dirs, "/usr/bin") {
		dirs = append(dirs, "/usr/bin")
	}
	return dirs
}

// Binutils are the programs that a C++ toolchain needs besides the compiler.
var Binutils = []string{"ar", "as", "dwp", "gcov", "ld", "llvm-cov", "llvm-profdata", "nm", "objcopy", "objdump", "strip"}

// findTools looks where the compiler itself would: its own program directories, beside it, then PATH.
func (p *Prober) findTools(c *Compiler, programDirs []string) {
	beside := []string{path.Dir(c.Executable), path.Dir(c.Path)}
	var named []string
	if prefix := p.settings.Get(settings.BinutilsPath); prefix.IsSet() {
		c.BinutilsDir, named = prefix.Paths[0], prefix.Paths
	}
	c.Tools = map[string]string{}
	for _, tool := range Binutils {
		prefixed := c.Triple + "-" + tool
		for _, search := range []struct {
			name string
			dirs []string
		}{
			{tool, named}, {prefixed, named}, {tool, programDirs},
			{tool + "-" + strconv.Itoa(c.Version.Major()), beside}, {prefixed, beside}, {tool, beside}, {tool, p.SearchDirs()},
		} {
			if found := p.host.Programs(search.name, search.dirs); len(found) > 0 {
				c.Tools[tool] = found[0]
				break
			}
		}
	}
}

// report is what `cc -E -dM -v` prints.
type report struct {
	kind                     Kind
	version                  version.V
	triple, identity         string
	includeDirs, programDirs []string
}

func parseReport(output string) report {
	var r report
	macros := map[string]string{}
	var identity strings.Builder
	inSearchList := false
	for line := range strings.Lines(output) {
		line = strings.TrimRight(line, "\r\n")
		switch words := strings.Fields(line); {
		case len(words) >= 3 && words[0] == "#define":
			macros[words[1]] = words[2]
			identity.WriteString(line)
		case strings.HasPrefix(line, "#include <...>"):
			inSearchList = true
		case inSearchList && strings.HasPrefix(line, " "):
			r.includeDirs = append(r.includeDirs, strings.TrimSuffix(line[1:], " (framework directory)"))
		case len(words) == 2 && words[0] == "Target:":
			r.triple = words[1]
		case strings.HasPrefix(line, "COMPILER_PATH="):
			r.programDirs = strings.Split(strings.TrimPrefix(line, "COMPILER_PATH="), ":")
		case len(words) > 2 && slices.Contains(words[:3], "version"), strings.HasPrefix(line, "Selected GCC"):
			identity.WriteString(line)
		default:
			inSearchList = false
		}
	}
	r.identity = identity.String()
	r.kind, r.version = GCC, version.OrUnknown(macros["__GNUC__"]+"."+macros["__GNUC_MINOR__"]+"."+macros["__GNUC_PATCHLEVEL__"])
	if major, ok := macros["__clang_major__"]; ok {
		r.kind, r.version = Clang, version.OrUnknown(major+"."+macros["__clang_minor__"]+"."+macros["__clang_patchlevel__"])
	}
	return r
}

var ptxFeature = regexp.MustCompile(`\bptx([0-9]{2,3})\b`)

// NVPTX asks a clang for its GPU architectures and PTX levels. Both are empty if it has no such back end.
func (p *Prober) NVPTX(clang string) NVPTX {
	output, _ := p.ask(p.executable(clang), "--target=nvptx64-nvidia-cuda", "-Xclang", "-target-feature", "-Xclang", "+help", "-S", "-x", "c", os.DevNull, "-o", os.DevNull)
	abilities := NVPTX{Archs: capability.Mentioned(output)}
	for _, match := range ptxFeature.FindAllStringSubmatch(output, -1) {
		level, _ := strconv.Atoi(match[1])
		abilities.PTX = append(abilities.PTX, level)
	}
	slices.Sort(abilities.PTX)
	return abilities
}
