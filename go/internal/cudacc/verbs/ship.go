package verbs

import (
	"flag"
	"fmt"
	"os"
	"path"

	"cuda_configure/go/internal/tools/ship"
)

// bundleVerb copies a program and its runfiles into a directory or a tar.
type bundleVerb struct {
	program, workspace, format string
	// runfiles is a file with two lines for each: its path from the workspace's runfiles, and its source.
	runfiles string
	// watched is a second output, for ship.WatchSourceDirectories.
	watched string
}

func (v *bundleVerb) declare(flags *flag.FlagSet) {
	flags.StringVar(&v.program, "program", "", "")
	flags.StringVar(&v.workspace, "workspace", "", "")
	flags.StringVar(&v.format, "format", "", "")
	flags.StringVar(&v.runfiles, "runfiles", "", "")
	flags.StringVar(&v.watched, "watched", "", "")
}

func (v *bundleVerb) run(shared *arguments) (int, error) {
	lines, err := readLines(v.runfiles)
	if err != nil {
		return 0, err
	}
	runfiles := map[string]string{}
	for ; len(lines) > 1; lines = lines[2:] {
		runfiles[path.Join(v.workspace, lines[0])] = lines[1]
	}
	bundle, err := ship.NewBundle(v.program, runfiles)
	if err != nil {
		return 0, err
	}
	if err := ship.WatchSourceDirectories(v.watched, runfiles); err != nil {
		return 0, err
	}
	for _, soname := range bundle.LeftOut() {
		const format = "cudacc: warning: %s needs %s, which is not in its bundle, " +
			"nor one of this system's libraries. To ship it, depend on it through a cc_import.\n"
		fmt.Fprintf(os.Stderr, format, v.program, soname)
	}
	if v.format == "tar" {
		return 0, bundle.WriteTar(shared.output)
	}
	return 0, bundle.WriteDirectory(shared.output)
}

// extensionVerb makes a wheel's copy of a shared library.
type extensionVerb struct {
	ship.Extension
	library string
}

func (v *extensionVerb) declare(flags *flag.FlagSet) {
	flags.StringVar(&v.library, "library", "", "")
	flags.IntVar(&v.Depth, "depth", 0, "")
	flags.Var((*list)(&v.SiteDirs), "site-dir", "")
	flags.TextVar(&v.CUDA, "cuda", v.CUDA, "")
}

func (v *extensionVerb) run(shared *arguments) (int, error) {
	content, err := os.ReadFile(v.library)
	if err != nil {
		return 0, err
	}
	if err := v.Relocate(v.library, content); err != nil {
		return 0, err
	}
	return 0, os.WriteFile(shared.output, content, 0o777)
}
