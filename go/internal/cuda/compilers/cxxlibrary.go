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

// clangReleaseOffset is how far clang's release number is ahead of that of the gcc of the same year.
const clangReleaseOffset = 5

// CheckLibstdcxx returns why a clang cannot compile device code with a release of libstdc++, or nil. The title names
// the clang. Starting clang is slow, so it is run only if it is older than the library.
func (r Runner) CheckLibstdcxx(title string, clang version.V, release int) *diag.Diagnostic {
	if clang.Major() >= release+clangReleaseOffset {
		return nil
	}
	forDevice := append(strings.Fields("-w -fsyntax-only --cuda-device-only -nocudainc -nocudalib -x cuda"), os.DevNull)
	output, err := r.Run(append(forDevice, "-include", "limits")...)
	if err == nil {
		return nil
	}
	if _, err := r.Run(forDevice...); err != nil {
		return nil // The library is not the cause.
	}
	const format = "%s cannot compile device code with its C++ library, the libstdc++ of gcc %d."
	const fix = "Use clang %d or later, or an older gcc's library: --cxxopt=--gcc-install-dir=DIR."
	return diag.New(diag.CxxLibraryUnusable, format, title, release).
		Because(host.Excerpt(output)...).
		WithFix(fix, release+clangReleaseOffset)
}

// GCCRelease returns the major version of the gcc whose C++ library a clang uses, or 0.
func (info Info) GCCRelease() int {
	return version.OrUnknown(path.Base(info.GCCInstallation)).Major()
}

// CheckCxxHeaders reports a clang that chose the newest installed gcc, although that gcc has no C++ library.
func (r Runner) CheckCxxHeaders(title string, info Info) *diag.Diagnostic {
	isForCxx := func(dir string) bool { return strings.Contains(dir, "/c++") }
	if info.GCCInstallation == "" || slices.ContainsFunc(info.IncludeDirs, isForCxx) {
		return nil
	}
	if _, err := r.Run("-w", "-E", "-include", "cstddef", "-x", "c++", os.DevNull); err == nil {
		return nil
	}
	const format = "%s has no C++ library: it uses the gcc in %s, which was installed without one."
	const fix = "Install it (libstdc++-%d-dev or g++-%[1]d), or choose another gcc: --cxxopt=--gcc-install-dir=DIR."
	return diag.New(diag.CxxLibraryUnusable, format, title, path.Clean(info.GCCInstallation)).
		WithFix(fix, info.GCCRelease())
}
