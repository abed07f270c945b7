// Package fit says whether a compiler suits a toolkit. It reads nothing itself, so that cudaconf judges the machine's
// compilers, and cudacc those of a kept C++ toolchain, by the same rules.
package fit

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/report"
)

// The device compilers. Each name is also the scope of the errors that break only that one.
const (
	Nvcc  = "nvcc"
	Clang = "clang"
)

// DeviceCompilers lists them all.
var DeviceCompilers = []string{Nvcc, Clang}

// Range holds the releases of one kind of compiler: majors, or _MSC_VER for MSVC. Zero leaves that end open.
type Range struct {
	Oldest int `json:"oldest,omitempty"`
	Newest int `json:"newest,omitempty"`
}

// Limits are the host compilers that nvcc accepts.
type Limits struct {
	Compilers map[report.Kind]Range `json:"compilers,omitempty"`
	// RefusesLibcxx is set if the toolkit's headers stop at LLVM's C++ library on x86.
	RefusesLibcxx bool `json:"refuses_libcxx,omitempty"`
}

// AllowLibcxx is the macro that lifts that refusal.
const AllowLibcxx = "_ALLOW_UNSUPPORTED_LIBCPP"

// ParseLimits reads the toolkit's host_config.h and host_defines.h.
func ParseLimits(hostConfig, hostDefines string) Limits {
	limits := Limits{Compilers: map[report.Kind]Range{}, RefusesLibcxx: strings.Contains(hostDefines, AllowLibcxx)}
	condition := ""
	for line := range strings.Lines(hostConfig) {
		directive, isDirective := strings.CutPrefix(strings.TrimSpace(line), "#")
		if !isDirective {
			continue
		}
		directive = strings.TrimSpace(directive)
		forOtherClang := strings.Contains(condition, "GRCO") || strings.Contains(directive, " HOS ")
		if strings.HasPrefix(directive, "error") && !forOtherClang {
			limits.exclude(condition)
		}
		condition = ""
		if strings.HasPrefix(directive, "if") || strings.HasPrefix(directive, "elif") {
			condition = directive
		}
	}
	return limits
}

// exclude takes out the compilers that meet the condition of an #error.
func (l Limits) exclude(condition string) {
	kinds := map[string]report.Kind{"__GNUC__": report.GCC, "__clang_major__": report.Clang, "_MSC_VER": report.MSVC}
	// Compiled here, so that plain C++ actions do not pay for it when cudacc starts.
	comparison := regexp.MustCompile(`(__GNUC__|__clang_major__|_MSC_VER)\s*(>=|>|<)\s*([0-9]{1,6})\b`)
	for _, match := range comparison.FindAllStringSubmatch(condition, -1) {
		kind := kinds[match[1]]
		bound, _ := strconv.Atoi(match[3])
		accepted := l.Compilers[kind]
		switch match[2] {
		case ">":
			accepted.Newest = bound
		case ">=":
			accepted.Newest = bound - 1
		case "<":
			accepted.Oldest = bound
		}
		l.Compilers[kind] = accepted
	}
}

// Objection says why the toolkit rejects a host compiler, as in "accepts gcc up to 14". It is empty if it does not.
func (l Limits) Objection(kind report.Kind, release version.V) string {
	number, name := release.Major(), string(kind)
	if kind == report.MSVC {
		number, name = release.Major()*100+release.Part(1), "_MSC_VER"
	}
	accepted := l.Compilers[kind]
	switch {
	case accepted.Newest != 0 && number > accepted.Newest:
		return fmt.Sprintf("accepts %s up to %d", name, accepted.Newest)
	case number < accepted.Oldest:
		return fmt.Sprintf("accepts %s from %d", name, accepted.Oldest)
	}
	return ""
}
