// This file lists the options that nvcc and gcc both have.

package argv

import (
	"slices"
	"strings"
)

// sharedOption is an option that both nvcc and gcc have. It is translated to gcc's spelling, which clang takes too.
type sharedOption struct {
	long, short string
	// gcc is gcc's spelling, with "{}" for the value.
	gcc string
	// isList is set if nvcc takes several values, with commas between them.
	isList bool
}

var sharedOptions = []sharedOption{
	{"--compile", "-c", "-c", false},
	{"--preprocess", "-E", "-E", false},
	{"--output-file", "-o", "-o {}", false},
	{"--x", "-x", "-x {}", false},
	{"--std", "-std", "-std={}", false},

	{"--define-macro", "-D", "-D{}", true},
	{"--undefine-macro", "-U", "-U{}", true},
	{"--include-path", "-I", "-I {}", true},
	{"--system-include", "-isystem", "-isystem {}", true},
	{"--pre-include", "-include", "-include {}", true},

	{"--generate-dependencies", "-M", "-M", false},
	{"--generate-nonsystem-dependencies", "-MM", "-MM", false},
	{"--generate-dependencies-with-compile", "-MD", "-MD", false},
	{"--generate-nonsystem-dependencies-with-compile", "-MMD", "-MMD", false},
	{"--generate-dependency-targets", "-MP", "-MP", false},
	{"--dependency-output", "-MF", "-MF {}", false},
	{"--dependency-target-name", "-MT", "-MT {}", false},

	{"--optimize", "-O", "-O{}", false},
	{"--debug", "-g", "-g", false},
	{"--profile", "-pg", "-pg", false},
	{"--machine", "-m", "-m{}", false},
	{"--m64", "-m64", "-m64", false},
	{"--frandom-seed", "-frandom-seed", "-frandom-seed={}", false},
	{"--ftemplate-depth", "-ftemplate-depth", "-ftemplate-depth={}", false},
	{"--ftemplate-backtrace-limit", "-ftemplate-backtrace-limit", "-ftemplate-backtrace-limit={}", false},

	{"--disable-warnings", "-w", "-w", false},
	{"--Wreorder", "-Wreorder", "-Wreorder", false},
	{"--Wno-deprecated-declarations", "-Wno-deprecated-declarations", "-Wno-deprecated-declarations", false},
	{"--verbose", "-v", "-v", false},
	{"--save-temps", "-save-temps", "-save-temps", false},

	// A compile has no use for these, with nvcc as with gcc.
	{"--library", "-l", "-l{}", true},
	{"--library-path", "-L", "-L{}", true},
	{"--linker-options", "-Xlinker", "-Xlinker {}", true},
	{"--shared", "-shared", "-shared", false},
}

func lookUpShared(name string) *sharedOption {
	for i, option := range sharedOptions {
		if name == option.long || name == option.short {
			return &sharedOptions[i]
		}
	}
	return nil
}

func (s *sharedOption) takesValue() bool { return strings.Contains(s.gcc, "{}") }

// inGccSpelling returns an option for each of the values.
func (s *sharedOption) inGccSpelling(value string) []Option {
	values := []string{value}
	if s.isList {
		values = splitWords(value, ",")
	}
	var words []string
	for _, value := range values {
		words = append(words, fillIn(s.gcc, value)...)
	}
	return SplitGcc(words...)
}

// IsKnownToNvcc reports whether an option in gcc's spelling is one of the sharedOptions.
func (o Option) IsKnownToNvcc() bool {
	return slices.ContainsFunc(sharedOptions, func(shared sharedOption) bool {
		flag, _, _ := strings.Cut(shared.gcc, "{}")
		isJoined := shared.takesValue() && !strings.HasSuffix(flag, " ") && flag != "-m"
		return o.Is(strings.TrimSpace(flag)) || isJoined && o.Begins(flag)
	})
}
