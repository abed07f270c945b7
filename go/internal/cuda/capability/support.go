package capability

import (
	"fmt"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/bazelrc"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/version"
)

// releaseRange holds the first and last CUDA releases, and the first clang, that support some architectures.
// The table is used where nvcc cannot be run, and to tell users which release they need.
type releaseRange struct {
	archs       string
	first, last version.V
	firstClang  int
}

var releaseRanges = []releaseRange{
	{"sm_20 sm_21", version.V{3, 0}, version.V{8, 0}, 0},
	{"sm_30 sm_32", version.V{6, 0}, version.V{10, 2}, 0},
	{"sm_35 sm_37", version.V{6, 5}, version.V{11, 8}, 0},
	{"sm_50 sm_52 sm_53", version.V{7, 0}, version.V{12, 9}, 0},
	{"sm_60 sm_61 sm_62", version.V{8, 0}, version.V{12, 9}, 0},
	{"sm_70 sm_72", version.V{9, 0}, version.V{12, 9}, 6},
	{"sm_75", version.V{10, 0}, nil, 8},
	{"sm_80", version.V{11, 0}, nil, 11},
	{"sm_86", version.V{11, 1}, nil, 13},
	{"sm_87", version.V{11, 4}, nil, 16},
	{"sm_89 sm_90", version.V{11, 8}, nil, 16},
	{"sm_90a", version.V{12, 0}, nil, 18},
	{"sm_100 sm_100a sm_120 sm_120a", version.V{12, 8}, nil, 20},
	{"sm_101 sm_101a", version.V{12, 8}, version.V{12, 9}, 20},
	{"sm_101f", version.V{12, 9}, version.V{12, 9}, 23},
	{"sm_103 sm_103a sm_121 sm_121a", version.V{12, 9}, nil, 21},
	{"sm_100f sm_103f sm_120f sm_121f", version.V{12, 9}, nil, 23},
	{"sm_88 sm_110 sm_110a", version.V{13, 0}, nil, 22},
	{"sm_110f", version.V{13, 0}, nil, 23},
	{"sm_107 sm_107a sm_107f", version.V{13, 4}, nil, 24},
}

// NewestKnownCUDA is the last release that the tables in this program describe.
var NewestKnownCUDA = version.V{13, 5}

func rangeOf(arch Arch) (releaseRange, bool) {
	for _, s := range releaseRanges {
		if slices.Contains(strings.Fields(s.archs), arch.String()) {
			return s, true
		}
	}
	return releaseRange{}, false
}

// InRelease returns the architectures of a CUDA release, from the table.
func InRelease(cuda version.V) []Arch {
	var names []string
	for _, s := range releaseRanges {
		if cuda.AtLeast(s.first...) && version.Compare(cuda, s.last) <= 0 {
			names = append(names, s.archs)
		}
	}
	return Mentioned(strings.Join(names, " "))
}

// ReleaseDefault returns what nvcc compiles for by default, from the table.
func ReleaseDefault(cuda version.V) Arch {
	switch {
	case cuda.AtLeast(13):
		return Arch{Number: 75}
	case cuda.AtLeast(11):
		return Arch{Number: 52}
	case cuda.AtLeast(9):
		return Arch{Number: 30}
	}
	return Arch{Number: 20}
}

// Support is what one device compiler can compile for.
type Support struct {
	CUDA version.V `json:"cuda"`
	// Clang is set when the limit is clang's rather than the toolkit's.
	Clang version.V `json:"clang,omitempty"`
	Archs []Arch    `json:"architectures"`
}

// Check explains each capability that is not supported.
func (s Support) Check(list []Capability, source string) diag.List {
	var problems diag.List
	for _, c := range list {
		// Archs is empty if nvcc is newer than the table and could not be run. Unknown architectures then pass.
		_, known := rangeOf(c.Arch)
		if !slices.Contains(s.Known(), c.Arch) && (known || len(s.Archs) > 0) {
			problems.Add(s.explain(c, source))
		}
	}
	return append(problems, familyConflicts(list, source)...)
}

// familyConflicts reports each pair such as sm_100f and sm_100, whose machine code cannot be in one program.
func familyConflicts(list []Capability, source string) diag.List {
	var problems diag.List
	for _, family := range Merge(list) {
		plain := Arch{Number: family.Number}
		if family.Suffix == "f" && slices.ContainsFunc(list, func(c Capability) bool { return c.Arch == plain }) {
			const format = "%s asks for both %s and %s, but a program can hold only one of them."
			problems.Add(diag.New(diag.BadCapability, format, source, plain, family.Arch).
				WithFix("Keep %s, which runs on the same GPUs and has more instructions.", family.Arch))
		}
	}
	return problems
}

// Known returns the supported architectures, from the table if the compiler gave none.
func (s Support) Known() []Arch {
	if len(s.Archs) == 0 {
		return InRelease(s.CUDA)
	}
	return s.Archs
}

func (s Support) explain(c Capability, source string) *diag.Diagnostic {
	compiler := "CUDA " + s.CUDA.String()
	if s.Clang != nil {
		compiler = fmt.Sprintf("clang %s with %s", s.Clang, compiler)
	}
	const format = "%s asks for %s (%s), which %s cannot compile for."
	problem := diag.New(diag.UnsupportedCapability, format, source, c, c.Dotted(), compiler)
	supported := s.Known()
	fallback := Capability{supported[0], true}
	for _, arch := range supported {
		if arch.Suffix == "" && arch.Number <= c.Number {
			fallback.Arch = arch
		}
	}
	known, ok := rangeOf(c.Arch)
	switch {
	case ok && !s.CUDA.AtLeast(known.first...):
		problem.Because(fmt.Sprintf("The first CUDA that has %s is %s.", c.Arch, known.first)).
			WithFix("Install CUDA %s or later, or ask for %s, whose PTX newer GPUs can run.", known.first, fallback)
	case ok && version.Compare(s.CUDA, known.last) > 0:
		problem.Because(fmt.Sprintf("The last CUDA that has %s is %s.", c.Arch, known.last)).
			WithFix("Remove the entry, or use CUDA %s or earlier.", known.last)
		if c.Number == 101 {
			problem.WithFix("Write sm_110, the name of that architecture from CUDA 13.0.")
		}
	case ok && s.Clang != nil && s.Clang.Major() < known.firstClang:
		problem.Because(fmt.Sprintf("The first clang that has %s is %d.", c.Arch, known.firstClang)).
			WithFix("Use clang %d or later, build with %s, or ask for %s.",
				known.firstClang, bazelrc.WithNvcc, fallback)
	default:
		problem.WithFix("Choose a supported one; `nvidia-smi --query-gpu=compute_cap --format=csv` prints your GPU's.")
	}
	if s.CUDA.Matches(version.OrUnknown(c.Dotted())) {
		problem.Because(c.Dotted() + " is the toolkit's version; a compute capability describes the GPU.")
	}
	return problem.Because("Supported: " + strings.Join(Names(supported), " "))
}
