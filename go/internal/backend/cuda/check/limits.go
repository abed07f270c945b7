// Package check decides whether what was found fits together, and chooses the compilers that do.
package check

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"cuda_configure/go/internal/backend/cuda/detect"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/hostcc"
)

// limit is the range of one kind of host compiler that a toolkit accepts: majors, or _MSC_VER for MSVC.
// Zero leaves that end open.
type limit struct{ oldest, newest int }

type limits struct {
	header string
	byKind map[hostcc.Kind]limit
}

func readLimits(h *host.Machine, toolkit *detect.Toolkit) limits {
	// Before CUDA 9 the guards are in the outer host_config.h.
	for _, name := range []string{"crt", "host_config.h"} {
		for _, entry := range toolkit.Headers["cudart"] {
			if entry.Name != name {
				continue
			}
			header := entry.Path
			if entry.IsDir {
				header = h.OS.Join(header, "host_config.h")
			}
			if text, ok := h.ReadText(header); ok {
				return limits{header, parseLimits(text)}
			}
		}
	}
	return limits{}
}

var comparison = regexp.MustCompile(`(__GNUC__|__clang_major__|_MSC_VER)\s*(>=|>|<)\s*([0-9]{1,6})\b`)

// parseLimits reads the conditions that guard the header's #error lines.
func parseLimits(header string) map[hostcc.Kind]limit {
	kinds := map[string]hostcc.Kind{"__GNUC__": hostcc.GCC, "__clang_major__": hostcc.Clang, "_MSC_VER": hostcc.MSVC}
	found := map[hostcc.Kind]limit{}
	condition := ""
	for line := range strings.Lines(header) {
		directive, ok := strings.CutPrefix(strings.TrimSpace(line), "#")
		if directive = strings.TrimSpace(directive); !ok {
			continue
		}
		forOtherClang := strings.Contains(condition, "GRCO") || strings.Contains(directive, " HOS ")
		if strings.HasPrefix(directive, "error") && !forOtherClang {
			for _, match := range comparison.FindAllStringSubmatch(condition, -1) {
				bound, _ := strconv.Atoi(match[3])
				l := found[kinds[match[1]]]
				switch match[2] {
				case ">":
					l.newest = bound
				case ">=":
					l.newest = bound - 1
				case "<":
					l.oldest = bound
				}
				found[kinds[match[1]]] = l
			}
		}
		if condition = ""; strings.HasPrefix(directive, "if") || strings.HasPrefix(directive, "elif") {
			condition = directive
		}
	}
	return found
}

// objection says why the toolkit rejects a host compiler, or is empty.
func (l limits) objection(c *hostcc.Compiler) string {
	number, name := c.Version.Major(), string(c.Kind)
	if c.Kind == hostcc.MSVC {
		number, name = c.Version.Major()*100+c.Version.Part(1), "_MSC_VER"
	}
	switch accepted := l.byKind[c.Kind]; {
	case accepted.newest != 0 && number > accepted.newest:
		return fmt.Sprintf("accepts %s up to %d", name, accepted.newest)
	case number < accepted.oldest:
		return fmt.Sprintf("accepts %s from %d", name, accepted.oldest)
	}
	return ""
}
