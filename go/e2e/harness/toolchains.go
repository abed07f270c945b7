//go:build e2e

// This file adds the C++ toolchains of testdata/toolchains to a workspace.

package harness

import (
	"os"
	"path/filepath"
	"strings"
)

// WithToolchain adds a C++ toolchain of testdata/toolchains until the test ends, and returns a copy that selects it.
// The copy keeps the earlier flags, and has an output directory of its own.
func (w *Workspace) WithToolchain(name string) *Workspace {
	w.addToolchains(name)
	suffix := name
	for _, flag := range w.Flags {
		if earlier, ok := strings.CutPrefix(flag, "--platform_suffix="); ok {
			suffix = earlier + "-" + name
		}
	}
	w = w.WithFlags("--extra_toolchains=//toolchains/"+name+":toolchain", "--platform_suffix="+suffix)
	if name == "cross" {
		w = w.WithFlags("--platforms=//toolchains/cross:platform")
	}
	if strings.HasPrefix(w.BazelVersion, "6.") {
		w.Write("toolchains/cc.bzl", w.Read("toolchains/cc_bazel6.bzl"))
		w = w.WithFlags("--incompatible_enable_cc_toolchain_resolution")
	}
	return w
}

// addToolchains copies the packages, and links in the programs of the named one. A test can call it only once.
func (w *Workspace) addToolchains(name string) {
	w.CopyPackage("toolchains", "toolchains")
	link := func(name, target string) {
		w.Check(os.MkdirAll(filepath.Dir(w.Path(name)), 0o777))
		w.Check(os.Symlink(target, w.Path(name)))
	}
	switch name {
	case "hermetic":
		link("toolchains/hermetic/llvm", Installed(w, "relocatable-clang"))
		link("toolchains/hermetic/sysroot", Installed(w, "sysroot"))
	case "rule_based":
		for _, program := range []string{"ar", "g++", "gcc", "strip"} {
			link("toolchains/rule_based/bin/"+program, "/usr/bin/"+program)
		}
	}
}
