package compilers

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/version"
)

// The device compilers. Each name is also the diag scope of errors that stop only builds with that compiler.
const (
	Nvcc  = "nvcc"
	Clang = "clang"
)

// DeviceCompilers lists both.
var DeviceCompilers = []string{Nvcc, Clang}

// Range holds the accepted major versions of one kind of compiler, or _MSC_VER values for MSVC. Zero means no limit.
type Range struct {
	Oldest int `json:"oldest,omitempty"`
	Newest int `json:"newest,omitempty"`
}

// HostLimits are the host compilers that nvcc accepts.
type HostLimits struct {
	Compilers map[Kind]Range `json:"compilers,omitempty"`
	// RefusesLibcxx is set if the toolkit's headers have an #error for libc++ on x86.
	RefusesLibcxx bool `json:"refuses_libcxx,omitempty"`
}

// AllowLibcxx is the macro that disables the #error for libc++.
const AllowLibcxx = "_ALLOW_UNSUPPORTED_LIBCPP"

// ParseHostLimits reads the toolkit's host_config.h and host_defines.h.
func ParseHostLimits(hostConfig, hostDefines string) HostLimits {
	limits := HostLimits{Compilers: map[Kind]Range{}, RefusesLibcxx: strings.Contains(hostDefines, AllowLibcxx)}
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

// exclude narrows the ranges to leave out the compilers that meet the #if condition of an #error.
func (l HostLimits) exclude(condition string) {
	kinds := map[string]Kind{"__GNUC__": KindGCC, "__clang_major__": KindClang, "_MSC_VER": KindMSVC}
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

// Check returns why nvcc rejects a host compiler's version, or nil. The subject ends the message, as in "the host
// compiler is gcc 15". The caller adds the fix.
func (l HostLimits) Check(cuda version.V, kind Kind, release version.V, subject string) *diag.Diagnostic {
	limit := l.ViolatedLimit(kind, release)
	if limit == "" {
		return nil
	}
	return diag.New(diag.HostCompilerRejected, "nvcc of CUDA %s %s, but %s.", cuda, limit, subject)
}

// RejectsLibcxx reports whether a compiler uses libc++ where the toolkit refuses it.
// The Info must come from preprocessing a header of the C++ library.
func (l HostLimits) RejectsLibcxx(info Info) bool {
	usesLibcxx := info.Macros["_LIBCPP_VERSION"] != "" && info.Macros[AllowLibcxx] == ""
	return usesLibcxx && l.RefusesLibcxx && CPU(info.Triple) == "x86_64"
}

// ViolatedLimit describes the limit that a compiler is outside of, as in "accepts gcc up to 14", or returns "".
func (l HostLimits) ViolatedLimit(kind Kind, release version.V) string {
	number, name := release.Major(), string(kind)
	if kind == KindMSVC {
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
