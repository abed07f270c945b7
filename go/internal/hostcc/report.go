package hostcc

import (
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"cuda_configure/go/internal/backend/cuda/capability"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/settings"
)

// report is what a compiler says of itself.
type report struct {
	kind                     Kind
	version                  version.V
	triple, identity         string
	includeDirs, programDirs []string
}

func (p *Prober) hostArgs(args ...string) []string {
	args = append(args, "-v", "-x", "c++", os.DevNull)
	if sysroot := p.settings.Get(settings.Sysroot); sysroot.IsSet() {
		args = append(args, "--sysroot="+sysroot.Paths[0])
	}
	return args
}

// report returns the text for parseReport.
func (p *Prober) report(executable string) (string, error) {
	if host, _, ok := p.askClangOnce(executable); ok {
		return host, nil
	}
	args := p.hostArgs("-E", "-dM")
	if !isNamedClang(executable) {
		// The toolchain gives gcc this flag, which changes how it spells its directories. clang rejects it.
		output, err := p.ask(executable, append(args, "-fno-canonical-system-headers")...)
		if err == nil || !strings.Contains(output, "unknown argument") {
			return output, err
		}
	}
	return p.ask(executable, args...)
}

func isNamedClang(executable string) bool { return strings.Contains(path.Base(executable), "clang") }

var listFeatures = []string{"-Xclang", "-target-feature", "-Xclang", "+help", "-S", "-o", os.DevNull}

// askClangOnce has clang's driver describe the host while its back end describes the GPU, because
// starting clang is the dearest step of configuring. A clang that cannot is asked each question apart.
func (p *Prober) askClangOnce(executable string) (host, gpu string, ok bool) {
	if !isNamedClang(executable) {
		return "", "", false
	}
	retarget := strings.Fields("-Xclang -triple -Xclang nvptx64-nvidia-cuda -Xclang -target-cpu -Xclang sm_75")
	output, err := p.ask(executable, p.hostArgs(append(retarget, listFeatures...)...)...)
	host, gpu, ok = strings.Cut(output, "Available CPUs")
	return host, gpu, ok && err == nil && parseReport(host).version != nil
}

func parseReport(output string) report {
	r := report{kind: GCC}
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
		case strings.HasPrefix(line, "clang -cc1 version ") && len(words) > 3:
			r.kind, r.version = Clang, version.OrUnknown(strings.TrimRight(words[3], "abcdefghijklmnopqrstuvwxyz")) // As in 22.0.0git.
			identity.WriteString(line)
		case len(words) > 2 && slices.Contains(words[:3], "version"), strings.HasPrefix(line, "Selected GCC"), strings.Contains(line, " -cc1 "):
			identity.WriteString(line)
		default:
			inSearchList = false
		}
	}
	r.identity = identity.String()
	if major, ok := macros["__clang_major__"]; ok {
		r.kind, r.version = Clang, version.OrUnknown(major+"."+macros["__clang_minor__"]+"."+macros["__clang_patchlevel__"])
	} else if major, ok := macros["__GNUC__"]; ok {
		r.version = version.OrUnknown(major + "." + macros["__GNUC_MINOR__"] + "." + macros["__GNUC_PATCHLEVEL__"])
	}
	return r
}

var ptxFeature = regexp.MustCompile(`\bptx([0-9]{2,3})\b`)

// NVPTX asks a clang for its GPU architectures and PTX levels. Both are empty if it has no such back end.
func (p *Prober) NVPTX(clang string) NVPTX {
	executable := p.executable(clang)
	_, output, ok := p.askClangOnce(executable)
	if !ok {
		output, _ = p.ask(executable, slices.Concat(listFeatures, []string{"--target=nvptx64-nvidia-cuda", "-x", "c", os.DevNull})...)
	}
	abilities := NVPTX{Archs: capability.Mentioned(output)}
	for _, match := range ptxFeature.FindAllStringSubmatch(output, -1) {
		level, _ := strconv.Atoi(match[1])
		abilities.PTX = append(abilities.PTX, level)
	}
	slices.Sort(abilities.PTX)
	return abilities
}
