//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// underToolchain makes a C++ toolchain of testdata/toolchains available until the test ends, and selects it.
// Its flags follow those of an earlier call of under, and it has outputs of its own.
func (w *workspace) underToolchain(name string, flags ...string) *workspace {
	w.Helper()
	w.addToolchain(name)

	all := w.flagsSoFar()
	suffix := name
	for _, flag := range all {
		if earlier, ok := strings.CutPrefix(flag, "--platform_suffix="); ok {
			suffix = earlier + "-" + name
		}
	}
	all = append(all, "--extra_toolchains=//toolchains/"+name+":toolchain", "--platform_suffix="+suffix)
	if name == "cross" {
		all = append(all, "--platforms=//toolchains/cross:platform")
	}
	if strings.HasPrefix(w.flavour, "6.") {
		all = append(all, "--incompatible_enable_cc_toolchain_resolution")
	}
	return w.with(flagsVariable + strings.Join(append(all, flags...), " "))
}

func (w *workspace) withFlags(flags string) *workspace {
	return w.with(flagsVariable + strings.Join(w.flagsSoFar(), " ") + " " + flags)
}

func (w *workspace) flagsSoFar() []string {
	for _, variable := range slices.Backward(w.env) {
		if flags, ok := strings.CutPrefix(variable, flagsVariable); ok {
			return strings.Fields(flags)
		}
	}
	return nil
}

func (w *workspace) addToolchain(name string) {
	w.Helper()
	for _, common := range []string{"BUILD.bazel", "cc.bzl", "declare.bzl", "plain"} {
		w.copyFromToolchains(common)
	}
	if strings.HasPrefix(w.flavour, "6.") {
		w.write("toolchains/cc.bzl", string(must(os.ReadFile(toolchainSources+"/cc_bazel6.bzl"))))
	}
	if !w.copyFromToolchains(name) {
		return
	}
	switch name {
	case "hermetic":
		w.linkIntoToolchains("hermetic/llvm", part(w.TB, "relocatable-clang"))
		w.linkIntoToolchains("hermetic/sysroot", part(w.TB, "sysroot"))
	case "rule_based":
		for _, program := range []string{"ar", "g++", "gcc", "strip"} {
			w.linkIntoToolchains("rule_based/bin/"+program, "/usr/bin/"+program)
		}
		if strings.HasSuffix(w.flavour, "-bzlmod") {
			w.edit("MODULE.bazel", "bazel_dep(", "bazel_dep(name = \"bazel_skylib\", version = \"1.7.1\")\nbazel_dep(")
		}
	}
}

var toolchainSources = checkout + "/testdata/toolchains"

// copyFromToolchains copies a file or a package unless it is there, and reports whether it did.
// The copy goes when the test ends, so that //... means the same to the next test of a shared workspace.
func (w *workspace) copyFromToolchains(name string) bool {
	w.Helper()
	from, to := filepath.Join(toolchainSources, name), w.path("toolchains/"+name)
	if _, err := os.Stat(to); err == nil {
		return false
	}
	info, err := os.Stat(from)
	w.check(err)
	if info.IsDir() {
		w.check(os.CopyFS(to, os.DirFS(from)))
	} else {
		w.write(to, string(must(os.ReadFile(from))))
	}
	w.Cleanup(func() { w.check(os.RemoveAll(to)) })
	return true
}

func (w *workspace) linkIntoToolchains(name, target string) {
	w.Helper()
	link := w.path("toolchains/" + name)
	w.check(os.MkdirAll(filepath.Dir(link), 0o777))
	w.check(os.Symlink(target, link))
}
