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

// lambdaTraits replaces nvcc's built-in type traits, which headers use when they see nvcc's macros. clang treats a
// device lambda as an ordinary one.
var lambdaTraits = []string{
	"-D__nv_is_extended_device_lambda_closure_type(...)=false",
	"-D__nv_is_extended_host_device_lambda_closure_type(...)=false",
	"-D__nv_is_extended_device_lambda_with_preserved_return_type(...)=false",
}

// nvccMacros returns -D flags for the macros that nvcc defines on a source's host side, or nil if clang builds.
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
			// Only a warning, so that one broken target does not leave all the others without commands.
			fmt.Fprintf(os.Stderr, "cudacc: warning: the command of %s lacks nvcc's macros: %v\n", c.Source, err)
		}
		d.macroFlags[key] = macros
	}
	return d.macroFlags[key]
}

// macrosFromDryRun reads the macros from the host preprocessor's command in `nvcc --dryrun`.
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
		if err = jobs[0].Prepare(); err == nil {
			commands, err = jobs[0].DryRun(supervisor, run.NvccDryRun)
		}
		return 0, err
	})
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(commands, preprocessesHostSide)
	if i < 0 {
		return nil, errors.New("nvcc's dry run has no command that preprocesses the host side")
	}
	return slices.Concat(lambdaTraits, redefine(argv.SplitGcc(commands[i][1:]...))), nil
}

func preprocessesHostSide(command []string) bool {
	isForDevice := func(word string) bool { return strings.HasPrefix(word, "-D__CUDA_ARCH__=") }
	return slices.Contains(command, "-E") && !slices.ContainsFunc(command, isForDevice)
}

// redefine returns a -U and a -D for each defined macro, since clang has its own values for some.
func redefine(options []argv.Option) (flags []string) {
	for _, option := range options {
		name, _, _ := strings.Cut(option.Value, "=")
		if option.Is("-D") && name != "__CUDACC__" { // clang's CUDA headers need this macro to be undefined.
			flags = append(flags, "-U"+name, "-D"+option.Value)
		}
	}
	return flags
}
