// Package bazelrc builds the lines that users put in .bazelrc, so that cuda.bazelrc, the docs, the doctor and error
// messages all show the same ones.
package bazelrc

import "strings"

// Line returns "build:CONFIG FLAGS...", or "build FLAGS..." if config is empty.
func Line(config string, flags ...string) string {
	command := "build"
	if config != "" {
		command += ":" + config
	}
	return command + " " + strings.Join(flags, " ")
}

// RepoEnv returns the flag that passes an environment variable to repository rules.
func RepoEnv(name, value string) string { return "--repo_env=" + quote(name+"="+value) }

// Indent formats lines for display inside a message.
func Indent(lines ...string) string { return "    " + strings.Join(lines, "\n    ") }

// Section returns a comment followed by lines, ready to be written to a file.
func Section(comment string, lines ...string) string {
	return "# " + comment + "\n" + strings.Join(lines, "\n") + "\n"
}

// selectToolchain returns the flags that select a repository's C++ toolchain. Bazel 6 and earlier obey --crosstool_top,
// and later releases --extra_toolchains.
func selectToolchain(repository string) []string {
	return []string{
		"--crosstool_top=@" + repository + "//crosstool:toolchain",
		"--extra_toolchains=@" + repository + "//toolchains:all",
	}
}

// quote keeps a word in one piece when Bazel splits a line of .bazelrc.
func quote(word string) string {
	if !strings.ContainsAny(word, " \t\"'\\#") {
		return word
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(word) + `"`
}
