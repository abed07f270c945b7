//go:build e2e

package harness

import (
	"os"
	"path/filepath"
	"strings"
)

// WithToolchain makes a C++ toolchain of testdata/toolchains available until the test ends, and selects it.
// Its flags follow those of an earlier call of under, and it has outputs of its own.
func (w *Workspace) WithToolchain(name string, flags ...string) *Workspace {
	w.Helper()
	w.addToolchain(name)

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
		w = w.WithFlags("--incompatible_enable_cc_toolchain_resolution")
	}
	return w.WithFlags(flags...)
}

func (w *Workspace) addToolchain(name string) {
	w.Helper()
	for _, common := range []string{"BUILD.bazel", "cc.bzl", "declare.bzl", "plain"} {
		w.copyFromToolchains(common)
	}
	if strings.HasPrefix(w.BazelVersion, "6.") {
		w.Write("toolchains/cc.bzl", string(Must(os.ReadFile(toolchainSources+"/cc_bazel6.bzl"))))
	}
	if !w.copyFromToolchains(name) {
		return
	}
	switch name {
	case "hermetic":
		w.linkIntoToolchains("hermetic/llvm", Installed(w.TB, "relocatable-clang"))
		w.linkIntoToolchains("hermetic/sysroot", Installed(w.TB, "sysroot"))
	case "rule_based":
		for _, program := range []string{"ar", "g++", "gcc", "strip"} {
			w.linkIntoToolchains("rule_based/bin/"+program, "/usr/bin/"+program)
		}
		if strings.HasSuffix(w.BazelVersion, "-bzlmod") {
			w.Edit("MODULE.bazel", "bazel_dep(", "bazel_dep(name = \"bazel_skylib\", version = \"1.7.1\")\nbazel_dep(")
		}
	}
}

var toolchainSources = Checkout + "/testdata/toolchains"

// copyFromToolchains copies a file or a package unless it is there, and reports whether it did.
// The copy goes when the test ends, so that //... means the same to the next test of a shared workspace.
func (w *Workspace) copyFromToolchains(name string) bool {
	w.Helper()
	from, to := filepath.Join(toolchainSources, name), w.Path("toolchains/"+name)
	if _, err := os.Stat(to); err == nil {
		return false
	}
	info, err := os.Stat(from)
	w.Check(err)
	if info.IsDir() {
		w.Check(os.CopyFS(to, os.DirFS(from)))
	} else {
		w.Write(to, string(Must(os.ReadFile(from))))
	}
	w.Cleanup(func() { w.Check(os.RemoveAll(to)) })
	return true
}

func (w *Workspace) linkIntoToolchains(name, target string) {
	w.Helper()
	link := w.Path("toolchains/" + name)
	w.Check(os.MkdirAll(filepath.Dir(link), 0o777))
	w.Check(os.Symlink(target, link))
}
