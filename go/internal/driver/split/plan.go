// Package split divides the compile of one source into several actions, which Bazel caches separately. The commands are
// the compiler's own plan, from `nvcc --dryrun` or `clang -###`.
//
// Each action writes pieces, which are tar archives, for the later ones. If a piece cannot be made, the last action
// falls back to a whole compile: one ordinary run of the compiler.
package split

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Command is a program and its arguments.
type Command []string

func (c Command) is(program string) bool { return path.Base(c[0]) == program }

// valueOf returns the value of the first occurrence of any of the flags, or "".
func (c Command) valueOf(flags ...string) string {
	for i, word := range c {
		flag, value, isJoined := strings.Cut(word, "=")
		if slices.Contains(flags, flag) && isJoined {
			return value
		} else if slices.Contains(flags, flag) && i+1 < len(c) {
			return c[i+1]
		}
	}
	return ""
}

func (c Command) output() string { return c.valueOf("-o", "--output-file") }

// stub returns the name of the stub that cicc writes, or that the output of cudafe++ includes.
func (c Command) stub() string { return path.Base(c.valueOf("--stub_file_name")) }

func (c Command) reads(other Command) bool {
	return other.output() != "" && other.output() != c.output() && slices.Contains(c, other.output())
}

func (c Command) edited(edit func(word string) string) Command {
	edited := make(Command, len(c))
	for i, word := range c {
		edited[i] = edit(word)
	}
	return edited
}

// Plan is the commands that a compiler would run for one source, grouped by action.
type Plan struct {
	Env []string
	// HostPreprocess and Front, which is cudafe++, make the C++ code for the host compiler. They are empty under clang.
	HostPreprocess, Front Command
	Devices               []Device
	// Finish makes the fat binary and the object.
	Finish []Command
	// Scratch is the directory of the commands' files. Prepared are the files in it that cudacc writes itself.
	Scratch  string
	Prepared []string
}

// Device is the commands of one architecture.
type Device struct {
	// Arch is a name such as "90a".
	Arch string
	// Preprocess is empty under clang.
	Preprocess Command
	Compile    Command
	Assemble   []Command
}

func (p *Plan) device(arch string) (Device, bool) {
	i := slices.IndexFunc(p.Devices, func(d Device) bool { return d.Arch == arch })
	if i < 0 {
		return Device{}, false
	}
	return p.Devices[i], true
}

// stubDevice returns the architecture whose stub the host code includes. It is empty under clang.
func (p *Plan) stubDevice() Device {
	for _, device := range p.Devices {
		if p.Front != nil && device.Compile.stub() == p.Front.stub() {
			return device
		}
	}
	return Device{}
}

// stub, wrapper and fatbin return the paths of nvcc's stub, of nvcc's C source of the fat binary, and of the binary.
func (p *Plan) stub() string    { return p.stubDevice().Compile.valueOf("--stub_file_name") }
func (p *Plan) wrapper() string { return p.Finish[0].valueOf("--embedded-fatbin") }
func (p *Plan) fatbin() string  { return p.Finish[0].valueOf("--create") }

// hostArch takes the place of an architecture's name in the pieces that go to and come from cudafe++.
const hostArch = "host"

// commandsOf returns the commands that follow the preprocessor of an architecture. For hostArch they are cudafe++, and
// the run of cicc that makes only the stub.
func (p *Plan) commandsOf(arch string) []Command {
	if device, isPlanned := p.device(arch); isPlanned {
		return append([]Command{device.Compile}, device.Assemble...)
	}
	if arch != hostArch {
		return nil
	}
	return []Command{p.Front, slices.Insert(slices.Clone(p.stubDevice().Compile), 1, "--device-syntax-only")}
}

// unpack writes the files of some pieces to their paths in the plan's commands.
func (p *Plan) unpack(pieces []piece) error {
	for _, each := range pieces {
		rewriteDependencyFiles(each.files, scratchToken, p.Scratch+"/")
		_, planned := p.withNumberedFiles(p.commandsOf(each.Arch))
		err := each.unpack(func(name string) string {
			if each.Arch == "" && isDependencyFile(name) {
				return path.Join(p.Scratch, name)
			}
			return planned[name]
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) addDevice(arch string, compile Command) error {
	if _, isThere := p.device(arch); isThere || arch == "" || compile.output() == "" {
		return errors.New("it does not compile each architecture once, to one file")
	}
	p.Devices = append(p.Devices, Device{Arch: arch, Compile: compile})
	return nil
}

func (p *Plan) addAssembly(ptxas Command) error {
	i := slices.IndexFunc(p.Devices, func(d Device) bool { return ptxas.reads(d.Compile) })
	if i < 0 {
		return errors.New("it runs ptxas on a file that no architecture's compile makes")
	}
	p.Devices[i].Assemble = append(p.Devices[i].Assemble, ptxas)
	return nil
}

// cutFinish moves fatbinary and the commands after it into p.Finish, and returns the commands before it.
func (p *Plan) cutFinish(commands []Command) ([]Command, error) {
	i := slices.IndexFunc(commands, func(c Command) bool { return c.is("fatbinary") })
	if i < 0 || i == len(commands)-1 {
		return nil, errors.New("it does not end with fatbinary and a compile of host code")
	}
	p.Finish = commands[i:]
	return commands[:i], nil
}

func unknownStep(c Command) error {
	return fmt.Errorf("it has an unknown step, which runs %s", path.Base(c[0]))
}

// scratchToken stands for the scratch directory of whichever action runs a piece's commands.
const scratchToken = "{scratch}/"

// withNumberedFiles returns some of the plan's commands with their files renamed f0, f1 and so on, and the plan's path
// for each new name. The plan's own names are random, or depend on the other architectures.
func (p *Plan) withNumberedFiles(original []Command) (commands []Command, planned map[string]string) {
	planned = map[string]string{}
	numbered := map[string]string{}
	number := func(file string) string {
		if slices.Contains(p.Prepared, file) {
			return file
		}
		if numbered[file] == "" {
			numbered[file] = fmt.Sprintf("f%d%s", len(numbered), path.Ext(file))
			planned[numbered[file]] = file
		}
		return scratchToken + numbered[file]
	}
	inScratch := regexp.MustCompile(regexp.QuoteMeta(p.Scratch+"/") + "[^,]+")
	numberAll := func(word string) string { return inScratch.ReplaceAllStringFunc(word, number) }
	for _, command := range original {
		commands = append(commands, command.edited(numberAll))
	}
	return commands, planned
}

// mentions reports whether any of a piece's commands names a given file of the piece.
func mentions(commands []Command, file string) bool {
	return strings.Contains(strings.Join(slices.Concat(commands...), " "), scratchToken+file)
}
