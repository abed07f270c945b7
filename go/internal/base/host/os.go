package host

import (
	"path"
	"regexp"
	"runtime"
	"strings"
)

// OS is the system whose conventions paths and file names follow.
type OS string

// The systems that CUDA has supported. FreeBSD counts as Linux.
const (
	Linux   OS = "linux"
	Darwin  OS = "darwin"
	Windows OS = "windows"
)

// CurrentOS returns the system that this program runs on.
func CurrentOS() OS {
	system := OS(runtime.GOOS)
	if system == Darwin || system == Windows {
		return system
	}
	return Linux
}

var drive = regexp.MustCompile(`^[A-Za-z]:(/|$)`)

// Clean returns a path's canonical form: forward slashes, an upper-case drive letter, and no "." or "..".
func (o OS) Clean(name string) string {
	if o != Windows {
		return path.Clean(name)
	}
	name = strings.ReplaceAll(name, `\`, "/")
	switch {
	case drive.MatchString(name):
		return strings.ToUpper(name[:2]) + path.Clean("/"+name[2:])
	case strings.HasPrefix(name, "//"):
		return "/" + path.Clean(name)
	}
	return path.Clean(name)
}

// Join appends elements to a directory.
func (o OS) Join(dir string, elements ...string) string {
	return o.Clean(strings.TrimSuffix(dir, "/") + "/" + path.Join(elements...))
}

// Parent returns the directory that holds a path.
func (o OS) Parent(name string) string { return o.Join(name, "..") }

// IsAbs reports whether a cleaned path is absolute.
func (o OS) IsAbs(name string) bool {
	return strings.HasPrefix(name, "/") || o == Windows && drive.MatchString(name)
}

// FoldCase returns a name in lower case if the system ignores case in file names.
func (o OS) FoldCase(name string) string {
	if o == Windows {
		return strings.ToLower(name)
	}
	return name
}

// Match reports whether a file name fits a shell pattern.
func (o OS) Match(pattern, name string) bool {
	matched, _ := path.Match(o.FoldCase(pattern), o.FoldCase(name))
	return matched
}

// Exe returns the file name of a program.
func (o OS) Exe(name string) string {
	if o == Windows {
		return name + ".exe"
	}
	return name
}

// ListSeparator separates the entries of PATH.
func (o OS) ListSeparator() string {
	if o == Windows {
		return ";"
	}
	return ":"
}
