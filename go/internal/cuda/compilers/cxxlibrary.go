package compilers

import (
	"os"
	"path"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/base/version"
)

// LibraryClang is one that has the flags of a build.
type LibraryClang struct {
	Title   string
	Version version.V
	Run     func(args ...string) (output string, err error)
}

// clangsLead is how far clang's release number is ahead of that of the gcc of the same year.
const clangsLead = 5

// CheckRelease returns why device code cannot include the libstdc++ of a release, or nil.
// Starting clang is expensive, so only one that is older than the library is tried.
func (c LibraryClang) CheckRelease(release int) *diag.Diagnostic {
	if c.Version.Major() >= release+clangsLead {
		return nil
	}
	forDevice := append(strings.Fields("-w -fsyntax-only --cuda-device-only -nocudainc -nocudalib -x cuda"), os.DevNull)
	output, err := c.Run(append(forDevice, "-include", "limits")...)
	if err == nil {
		return nil
	}
	if _, err := c.Run(forDevice...); err != nil {
		return nil // The library is not the cause.
	}
	const format = "%s cannot compile device code with its C++ library, the libstdc++ of gcc %d."
	const fix = "Use clang %d or later, or an older gcc's library: --cxxopt=--gcc-install-dir=DIR."
	return diag.New(diag.CxxLibraryUnusable, format, c.Title, release).
		Because(host.Excerpt(output)...).
		WithFix(fix, release+clangsLead)
}

// ReleaseOf returns the release of the gcc whose library a clang takes, or 0.
func ReleaseOf(said Info) int {
	return version.OrUnknown(path.Base(said.GCCInstallation)).Major()
}

// CheckHeaders explains a clang that took the newest gcc, although that one came without its C++ library.
func (c LibraryClang) CheckHeaders(said Info) *diag.Diagnostic {
	isForCxx := func(dir string) bool { return strings.Contains(dir, "/c++") }
	if said.GCCInstallation == "" || slices.ContainsFunc(said.IncludeDirs, isForCxx) {
		return nil
	}
	if _, err := c.Run("-w", "-E", "-include", "cstddef", "-x", "c++", os.DevNull); err == nil {
		return nil
	}
	const format = "%s has no C++ library: it takes that of the gcc in %s, which has none."
	const fix = "Install it (libstdc++-%d-dev or g++-%[1]d), or choose another gcc: --cxxopt=--gcc-install-dir=DIR."
	return diag.New(diag.CxxLibraryUnusable, format, c.Title, path.Clean(said.GCCInstallation)).
		WithFix(fix, ReleaseOf(said))
}
