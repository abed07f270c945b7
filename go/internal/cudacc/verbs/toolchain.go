// This file has the verb probe, and the options by which other verbs read its result.

package verbs

import (
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/request"
	"cuda_configure/go/internal/driver/toolchain"
)

// compilerOptions are the options of every verb that runs a compiler.
type compilerOptions struct {
	toolchain, output string
	flags, env        []string
}

// declareCommand declares all but --toolchain, which is the output of probe and an input of the other verbs.
func (c *compilerOptions) declareCommand(o *options) {
	o.add(&c.output, "output=FILE", "The file to make. For a step of a compile, the compile's own output. Required.")
	o.add(&c.flags, "flag=WORD", "One word of the compiler's command line, from the C++ toolchain or the user.\n"+
		"Each word between --cudacc-begin-flags and --cudacc-end-flags counts as one too.")
	o.add(&c.env, "env=NAME=VALUE", "An environment variable for the compiler.")
}

func (c *compilerOptions) declare(o *options) {
	o.add(&c.toolchain, "toolchain=FILE", "The output of the verb probe. Required.")
	c.declareCommand(o)
}

// load sets up the compilers' environment, and returns the tools and the request that the flags make.
func (c *compilerOptions) load() (*config.Toolchain, *request.Request, error) {
	config.SetVariables(c.env)
	tools, err := toolchain.Load(c.toolchain)
	if err != nil {
		return nil, nil, err
	}
	r, err := request.Parse(tools.KernelDialect(), argv.SeparateValues(c.flags))
	if err != nil {
		return nil, nil, err
	}
	r.Output = c.output
	return tools, r, nil
}

const repositoryHelp = "The CUDA repository's path from the execution root. Required."

func probeVerb(o *options) runFunc {
	var c compilerOptions
	var p toolchain.Probe
	c.declareCommand(o)
	o.add(&p.Repository, "repository=DIR", repositoryHelp)
	o.add(&p.DeviceCompiler, "device-compiler=nvcc|clang", "The compiler of device code. Required.")
	o.add(&p.HostCompiler, "host-compiler=PROGRAM", "The C++ toolchain's compiler. Required.")
	o.add(&p.IsMSVC, "msvc", "The host compiler takes the command line of cl.exe.")
	o.add(&p.HostIsCudacc, "host-compiler-is-cudacc", "Examines the compiler that the cudacc.json beside it names.")
	o.add(&p.AllowUnsupported, "allow-unsupported", "Accepts a host compiler release that nvcc does not support.")
	return func() (int, error) {
		config.SetVariables(c.env)
		return 0, p.Run(argv.SeparateValues(c.flags), c.output)
	}
}
