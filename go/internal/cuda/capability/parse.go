package capability

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"cuda_configure/go/internal/base/diag"
)

// Forms lists the accepted spellings for messages.
const Forms = "8.6, 9.0a, 8.6+PTX, sm_86 (machine code), compute_86 (machine code and PTX), native, all or all-major"

// Request is a parsed list, whose keywords still need a compiler or a GPU to become architectures.
type Request struct {
	Listed   []Capability `json:"listed,omitempty"`
	Native   bool         `json:"native,omitempty"`
	All      bool         `json:"all,omitempty"`
	AllMajor bool         `json:"all_major,omitempty"`
}

// Empty reports whether nothing was asked for.
func (r Request) Empty() bool { return len(r.Listed) == 0 && !r.Native && !r.All && !r.AllMajor }

type item struct {
	Capability
	// bare is set for a number alone, such as 8.6. marked is set for an entry with +PTX, -real or -virtual.
	bare, marked bool
}

var itemSyntax = regexp.MustCompile(`^(?:(sm|compute)[_-]?)?([1-9][0-9]?)\.?([0-9])([af]?)(\+ptx|-real|-virtual)?$`)

func parseItem(text string) (item, bool) {
	match := itemSyntax.FindStringSubmatch(strings.ToLower(text))
	if match == nil {
		return item{}, false
	}
	prefix, tail := match[1], match[5]
	number, _ := strconv.Atoi(match[2] + match[3])
	withPTX := prefix == "compute" || tail == "+ptx" || tail == "-virtual"
	return item{
		Capability: Capability{Arch{number, match[4]}, withPTX},
		bare:       prefix == "" && tail == "",
		marked:     tail != "",
	}, true
}

// Parse reads a list. The source names the setting that it came from.
func Parse(text, source string) (Request, *diag.Diagnostic) {
	var request Request
	var items []item
	separator := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;"'[]“”‘’`, r) }
	for _, word := range strings.FieldsFunc(text, separator) {
		switch strings.ToLower(word) {
		case "native":
			request.Native = true
		case "all":
			request.All = true
		case "all-major", "all_major":
			request.AllMajor = true
		default:
			parsed, ok := parseItem(word)
			if !ok {
				const format = "%s has the entry %.80q, which is not a compute capability."
				return Request{}, diag.New(diag.BadCapability, format, source, word).
					WithFix("Write entries such as %s, separated by commas.", Forms)
			}
			items = append(items, parsed)
		}
	}
	request.Listed = normalise(items)
	return request, nil
}

// normalise decides which bare numbers get PTX, as TensorFlow does: the newest in a list of bare
// numbers, and each one in a mixed list. Beside a "+PTX" entry, as in PyTorch, none does.
func normalise(items []item) []Capability {
	allBare := !slices.ContainsFunc(items, func(i item) bool { return !i.bare })
	anyMarked := slices.ContainsFunc(items, func(i item) bool { return i.marked })
	if allBare {
		slices.SortFunc(items, func(a, b item) int { return Compare(a.Arch, b.Arch) })
		items = slices.Compact(items)
	}
	var list []Capability
	for i, entry := range items {
		if entry.bare {
			entry.PTX = !anyMarked && (!allBare || i == len(items)-1)
		}
		list = appendNew(list, entry.Capability)
	}
	return list
}

func appendNew(list []Capability, c Capability) []Capability {
	if slices.Contains(list, c) {
		return list
	}
	return append(list, c)
}

// Expand replaces the keywords, given what a compiler supports and which GPUs are present.
func (r Request) Expand(supported, gpus []Arch) []Capability {
	list := slices.Clone(r.Listed)
	if r.Native {
		for _, gpu := range gpus {
			list = appendNew(list, Capability{Arch: gpu})
		}
	}
	if r.All || r.AllMajor {
		plain := slices.DeleteFunc(slices.Clone(supported), func(a Arch) bool { return a.Suffix != "" })
		newestMajor := 0
		for _, arch := range plain {
			if arch.Number%10 == 0 {
				newestMajor = arch.Number
			}
		}
		for i, arch := range plain {
			if r.All || i == 0 || arch.Number%10 == 0 {
				list = appendNew(list, Capability{arch, arch.Number == newestMajor})
			}
		}
	}
	return list
}
