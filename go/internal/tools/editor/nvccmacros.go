package editor

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/process"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/compile"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/request"
	"cuda_configure/go/internal/driver/run"
)

// lambdaTraits stands in for the type traits that are built into nvcc, which headers use once they see its macros.
// To clang a device lambda is an ordinary one.
var lambdaTraits = []string{
	"-D__nv_is_extended_device_lambda_closure_type(...)=false",
	"-D__nv_is_extended_host_device_lambda_closure_type(...)=false",
	"-D__nv_is_extended_device_lambda_with_preserved_return_type(...)=false",
}

// nvccMacros returns the flags that define what nvcc does for a source's host side. There are none if clang builds.
func (d *Database) nvccMacros(tools *config.Toolchain, c *request.Compile) []string {
	if tools.UsesClang() {
		return nil
	}

	// The user's macros are left out, since clangd gets them as they were written.
	bare := request.Request{
		DeviceFlags: slices.Clone(c.DeviceFlags), Archs: c.Archs,
		Relocatable: c.Relocatable, LinkTimeOpt: c.LinkTimeOpt, DeviceDebug: c.DeviceDebug,
	}
	for _, option := range c.HostFlags {
		if option.DescribesTarget() {
			bare.HostFlags = append(bare.HostFlags, option)
		}
	}
	key := fmt.Sprint(tools.HostCompiler.Path, bare)
	if _, isKnown := d.macroFlags[key]; !isKnown {
		macros, err := macrosFromDryRun(tools, &bare, c.Source)
		if err != nil {
			// One target that cannot be built must not cost all the others their commands.
			fmt.Fprintf(os.Stderr, "cudacc: warning: the command of %s lacks nvcc's macros: %v\n", c.Source, err)
		}
		d.macroFlags[key] = macros
	}
	return d.macroFlags[key]
}

func macrosFromDryRun(tools *config.Toolchain, r *request.Request, source string) ([]string, error) {
	c, err := request.CompileOf(r, source, fmt.Sprint("cudacc-editor-", os.Getpid(), ".o"), false)
	if err != nil {
		return nil, err
	}
	jobs, err := compile.Kernels(tools, c)
	if err != nil {
		return nil, err
	}
	var commands [][]string
	_, err = run.InScratch(jobs[0].Scratch, func(supervisor *process.Supervisor) (status int, err error) {
		if err = jobs[0].Prepare(""); err == nil {
			commands, err = jobs[0].DryRun(supervisor, run.NvccDryRun)
		}
		return 0, err
	})
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(commands, preprocessesHostSide)
	if i < 0 {
		return nil, errors.New("nvcc would not preprocess its host side")
	}
	return slices.Concat(lambdaTraits, redefine(argv.SplitGcc(commands[i][1:]...))), nil
}

func preprocessesHostSide(command []string) bool {
	isForDevice := func(word string) bool { return strings.HasPrefix(word, "-D__CUDA_ARCH__=") }
	return slices.Contains(command, "-E") && !slices.ContainsFunc(command, isForDevice)
}

// redefine undefines each macro first, since clang has values of its own for some.
func redefine(options []argv.Option) (flags []string) {
	for _, option := range options {
		name, _, _ := strings.Cut(option.Value, "=")
		if option.Is("-D") && name != "__CUDACC__" { // clang's headers must begin without this one.
			flags = append(flags, "-U"+name, "-D"+option.Value)
		}
	}
	return flags
}
