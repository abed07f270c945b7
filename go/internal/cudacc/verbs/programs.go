// This file has the verbs for programs that are already built: bundle, extension and survey-gpus.

package verbs

import (
	"encoding/json"
	"fmt"
	"os"
	"path"

	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/tools/gpushare"
	"cuda_configure/go/internal/tools/ship"
)

type bundleOptions struct{ program, workspace, format, runfiles, watched, output string }

func bundleVerb(o *options) runFunc {
	v := &bundleOptions{}
	o.add(&v.program, "program=FILE", "The program to ship. Required.")
	o.add(&v.runfiles, "runfiles=FILE", "Has two lines for each runfile: its short path, and its source. Required.")
	o.add(&v.workspace, "workspace=NAME", "The directory of the runfiles at which short paths start. Required.")
	o.add(&v.format, "format=directory|tar", "The kind of output. Default: directory.")
	o.add(&v.output, "output=PATH", "The directory or tar file to make. Required.")
	o.add(&v.watched, "watched=DIR", "Gets links to source directories, so that Bazel sees their edits. Required.")
	return v.run
}

func (v *bundleOptions) run() (int, error) {
	lines, err := config.ReadLines(v.runfiles)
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
		return 0, bundle.WriteTar(v.output)
	}
	return 0, bundle.WriteDirectory(v.output)
}

func extensionVerb(o *options) runFunc {
	var e ship.Extension
	library := o.text("library=FILE", "The shared library that Bazel linked. Required.")
	o.add(&e.Depth, "depth=NUMBER", "How many directories below site-packages it is installed. Default: 0.")
	o.add(&e.SiteDirs, "site-dir=DIR", "A further directory below site-packages to search for libraries.")
	o.add(&e.CUDA, "cuda=VERSION", "The CUDA release that it was built with, such as 12.9. Required.")
	return convert(o, library, 0o777, func(content []byte) ([]byte, error) {
		return content, e.Relocate(*library, content)
	})
}

func surveyGPUsVerb(*options) runFunc {
	return func() (int, error) { return 0, json.NewEncoder(os.Stdout).Encode(gpushare.TakeSurvey()) }
}
