// This file has the verb editor, which collects the compiles of a build for clangd.

package verbs

import (
	"errors"
	"fmt"
	"os"
	"path"
	"strings"

	"cuda_configure/go/internal/cudacc/adapter"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/request"
	"cuda_configure/go/internal/tools/editor"
)

type editorOptions struct{ actions, repository, name string }

// action is one compile, as cuda/private/rules/compile_commands.bzl describes it.
type action struct {
	// Arguments is a file with one word on each line: the options of the verb compile if IsVerb, or else a command.
	Arguments string   `json:"arguments"`
	IsVerb    bool     `json:"is_verb"`
	Headers   []string `json:"headers"`
}

// editorVerb runs in the execution root, to which its launcher has changed.
func editorVerb(o *options) runFunc {
	v := &editorOptions{}
	o.add(&v.actions, "actions=FILE", "A JSON list of compiles, as cuda_compile_commands writes it. Required.")
	o.add(&v.repository, "repository=DIR", repositoryHelp)
	o.add(&v.name, "name=LABEL", "The target, which keeps its copy of the toolkit apart from others. Required.")
	return v.run
}

func (v *editorOptions) run() (int, error) {
	workspace := os.Getenv("BUILD_WORKSPACE_DIRECTORY")
	if workspace == "" {
		return 0, errors.New("this target writes into your workspace, so start it with `bazel run`")
	}
	var actions []action
	if err := config.Read(v.actions, &actions); err != nil {
		return 0, err
	}
	database, err := editor.NewDatabase(workspace, v.repository, v.name)
	if err != nil {
		return 0, err
	}
	for _, each := range actions {
		if err := each.addTo(database); err != nil {
			return 0, err
		}
	}
	file, count, err := database.Write()
	if err == nil {
		fmt.Printf("Wrote %s. Files in it: %d.\n", file, count)
	}
	return 0, err
}

func (a action) addTo(database *editor.Database) error {
	words, err := config.ReadLines(a.Arguments)
	if err != nil {
		return err
	}
	if !a.IsVerb {
		return a.addCommand(database, words)
	}
	var o options
	s := declareSourceOptions(&o)
	if err := o.parse(words); err != nil {
		return err
	}
	if s.action.HostProgram != "" {
		return a.addCommand(database, append([]string{s.action.HostProgram}, argv.SeparateValues(s.flags)...))
	}
	compileAction, err := s.newAction()
	if err != nil {
		return err
	}
	c, err := compileAction.CudaRequest()
	if err != nil {
		return err
	}
	return database.AddKernels(compileAction.Tools, c, a.Headers)
}

// addCommand adds a command of any C++ toolchain. A command of the generated toolchain may compile CUDA.
func (a action) addCommand(database *editor.Database, command []string) error {
	adapterFile := path.Join(path.Dir(strings.ReplaceAll(command[0], `\`, "/")), config.AdapterFile)
	if !config.Exists(adapterFile) {
		return database.AddPlain(command[0], argv.SplitGcc(argv.SeparateValues(command[1:])...), a.Headers)
	}
	tools, r, err := adapter.Read(adapterFile, command[1:])
	if err != nil {
		return err
	}
	if !r.HasKernels() {
		return database.AddPlain(tools.HostCompiler.Path, r.HostFlags, a.Headers)
	}
	c, err := request.CompileFromCommandLine(r, tools.IsMSVC())
	if err != nil {
		return err
	}
	return database.AddKernels(tools, c, a.Headers)
}
