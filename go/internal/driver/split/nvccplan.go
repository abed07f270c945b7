package split

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
)

var assignment = regexp.MustCompile(`^([A-Z_][A-Z0-9_]*)=(.*)$`)

// readNvcc fills the plan from the output of `nvcc --dryrun`, and returns the other lines, such as warnings.
func (p *Plan) readNvcc(text, hostCompiler string) (messages string, err error) {
	variables := map[string]string{}
	var commands []Command
	for line := range strings.Lines(text) {
		step, isStep := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "#$ ")
		if !isStep {
			messages += line
		} else if match := assignment.FindStringSubmatch(step); match != nil {
			variables[match[1]] = match[2]
			p.Env = append(p.Env, step)
		} else {
			command, err := withoutShell(step, variables)
			if err != nil {
				return "", err
			}
			commands = append(commands, withoutAbsoluteSource(command))
		}
	}
	return messages, p.groupNvcc(commands, path.Base(hostCompiler))
}

// withoutShell splits a line and expands its variables as nvcc's shell would. It refuses any other shell syntax.
func withoutShell(line string, variables map[string]string) (Command, error) {
	expand := func(word string) string { return os.Expand(word, func(name string) string { return variables[name] }) }
	command := Command(argv.GccWords(line)).edited(expand)
	if len(command) == 0 || strings.ContainsAny(line, "\\`;&|<>()*?#") {
		return nil, errors.New("it has a step that needs a shell")
	}
	if strings.Contains(command[0], "/") {
		return command, nil
	}
	for _, dir := range filepath.SplitList(variables["PATH"]) {
		if config.Exists(dir + "/" + command[0]) {
			command[0] = dir + "/" + command[0]
			return command, nil
		}
	}
	return nil, unknownStep(command)
}

// withoutAbsoluteSource drops nvcc's --orig_src_path_name, which has the sandbox's path, if a later one overrides it.
func withoutAbsoluteSource(c Command) Command {
	const flag = "--orig_src_path_name"
	isReplaced := slices.ContainsFunc(c, func(word string) bool { return strings.HasPrefix(word, flag+"=") })
	if i := slices.Index(c, flag); i >= 0 && isReplaced {
		return slices.Delete(c, i, i+2)
	}
	return c
}

// groupNvcc assigns each command to its part of the plan. It fails at a command that it does not recognise.
func (p *Plan) groupNvcc(commands []Command, hostCompiler string) error {
	before, err := p.cutFinish(commands)
	if err != nil {
		return err
	}
	var preprocessed Command
	for _, c := range before {
		switch {
		case c.is(hostCompiler) && preprocessed == nil:
			preprocessed = c
		case c.is("cudafe++") && c.reads(preprocessed) && p.Front == nil:
			p.HostPreprocess, preprocessed = preprocessed, nil
			// Without this flag, cudafe++ reads the module ID from its file, as cicc does.
			p.Front = slices.DeleteFunc(c, func(word string) bool { return word == "--gen_module_id_file" })
		case c.is("cicc") && c.reads(preprocessed):
			if p.Front == nil || slices.Contains(c, "--gen_module_id_file") {
				return errors.New("one architecture's compile names the module for the others")
			}
			if err := p.addDevice(strings.TrimPrefix(c.valueOf("-arch"), "compute_"), c); err != nil {
				return err
			}
			p.Devices[len(p.Devices)-1].Preprocess, preprocessed = preprocessed, nil
		case c.is("ptxas"):
			if err := p.addAssembly(c); err != nil {
				return err
			}
		default:
			return unknownStep(c)
		}
	}
	if preprocessed != nil {
		return unknownStep(preprocessed)
	}
	if p.stubDevice().Arch == "" || p.Front.valueOf("--module_id_file_name") == "" {
		return errors.New("its host code and device code are not connected by a stub and a module ID")
	}
	for _, c := range p.Finish[1:] {
		if !c.is(hostCompiler) {
			return unknownStep(c)
		}
	}
	return nil
}
