// Package split runs a compiler's own plan for one source in several actions, which Bazel caches apart.
//
// Each action leaves pieces for the next. Whenever a piece cannot be made, the last action compiles the source whole.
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

// valueOf returns the word after the first of some flags, or "".
func (c Command) valueOf(flags ...string) string {
	i := slices.IndexFunc(c, func(word string) bool { return slices.Contains(flags, word) })
	if i < 0 || i+1 == len(c) {
		return ""
	}
	return c[i+1]
}

func (c Command) output() string { return c.valueOf("-o", "--output-file") }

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

// Plan is what a compiler says that it would run.
type Plan struct {
	Env []string
	// Front makes nvcc's host code, and the module's name that all architectures share.
	Front   []Command
	Devices []Device
	// Finish makes the fat binary and the object.
	Finish []Command
	// Scratch is where the commands have their files. Prepared are those there that cudacc writes itself.
	Scratch  string
	Prepared []string
}

// Device is the commands of one architecture.
type Device struct {
	// Arch is such as "90a".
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

// cutFinish takes fatbinary and what follows it, and returns the commands before.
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

// inPiece stands for the scratch directory of whichever action runs a piece's commands.
const inPiece = "{scratch}/"

// portable returns an architecture's commands from its compile on, and the plan's name for each file of theirs.
// The plan's names depend on the other architectures, or on chance, so the files are numbered.
func (p *Plan) portable(d Device) (commands []Command, planned map[string]string) {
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
		return inPiece + numbered[file]
	}
	inScratch := regexp.MustCompile(regexp.QuoteMeta(p.Scratch+"/") + "[^,]+")
	numberAll := func(word string) string { return inScratch.ReplaceAllStringFunc(word, number) }
	for _, command := range append([]Command{d.Compile}, d.Assemble...) {
		commands = append(commands, command.edited(numberAll))
	}
	return commands, planned
}

// mentions reports whether some of a piece's commands name one of its files.
func mentions(commands []Command, file string) bool {
	return strings.Contains(strings.Join(slices.Concat(commands...), " "), inPiece+file)
}
