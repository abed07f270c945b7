// Package bazelrc is the one source of the lines that users put in .bazelrc. cuda.bazelrc, the docs, the doctor and
// the messages all take them from here.
package bazelrc

import "strings"

// Line returns a line of one config. The flags of the empty config apply to every build.
func Line(config string, flags ...string) string {
	command := "build"
	if config != "" {
		command += ":" + config
	}
	return command + " " + strings.Join(flags, " ")
}

// RepoEnv returns the flag that gives a variable to the repository rules.
func RepoEnv(name, value string) string { return "--repo_env=" + quote(name+"="+value) }

// Indent sets lines off from the message that shows them.
func Indent(lines ...string) string { return "    " + strings.Join(lines, "\n    ") }

// Section returns lines under a comment, as they stand in a file.
func Section(comment string, lines ...string) string {
	return "# " + comment + "\n" + strings.Join(lines, "\n") + "\n"
}

// selectToolchain returns the flags that put a repository's C++ toolchain before any other.
// Bazel 6 and earlier go by the first, and later releases by the second.
func selectToolchain(repository string) []string {
	return []string{
		"--crosstool_top=@" + repository + "//crosstool:toolchain",
		"--extra_toolchains=@" + repository + "//toolchains:all",
	}
}

// quote protects a word from .bazelrc's splitting.
func quote(word string) string {
	if !strings.ContainsAny(word, " \t\"'\\#") {
		return word
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(word) + `"`
}
