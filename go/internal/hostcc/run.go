package hostcc

import (
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/settings"
)

// once returns the result of compute for a key. It calls compute only for the first caller with that key.
func once[T, E any](results *sync.Map, key any, compute func() (T, E)) (T, E) {
	result, _ := results.LoadOrStore(key, sync.OnceValues(compute))
	return result.(func() (T, E))()
}

// runWith runs a compiler with only the variables that every build action has, and the given NAME=value entries.
// A repeated command gets the first result. The directory is the root, so that no output names the workspace.
func (p *Prober) runWith(variables []string, program string, args ...string) (string, error) {
	key := strings.Join(slices.Concat(variables, []string{program}, args), "\x00")
	return once(p.outputs, key, func() (string, error) {
		env := slices.DeleteFunc(os.Environ(), func(entry string) bool { return !isInEveryAction(entry) })
		return p.host.Run(host.Command{
			Program: program, Args: args, Dir: "/", Env: append(env, variables...), ReplaceEnv: true,
			Cacheable: len(variables) == 0, // The user's variables may hold secrets, so they are never cached.
		})
	})
}

// runner runs a compiler with some flags, the user's sysroot, and the variables that the compiler needs.
func (p *Prober) runner(executable string, flags ...string) compilers.Runner {
	var sysroot []string
	if value := p.settings.Get(settings.Sysroot); value.IsSet() {
		sysroot = []string{"--sysroot=" + value.Paths[0]}
	}
	return compilers.Runner{Source: os.DevNull, Run: func(args ...string) (string, error) {
		return p.runWith(p.variablesOf(executable), executable, slices.Concat(flags, args, sysroot)...)
	}}
}

// Our C++ toolchain gives gcc this flag, which changes how gcc spells its include directories. clang rejects it.
const gccOnlyFlag = "-fno-canonical-system-headers"

// describe asks a compiler what it is. The raw output serves to explain a failure.
func (p *Prober) describe(executable string) (info compilers.Info, output string, err error) {
	runner := p.runner(executable)
	if isNamedClang(executable) {
		if info, _, ok := runner.DescribeHostAndGPU(); ok {
			return info, "", nil
		}
		return runner.Describe()
	}
	info, output, err = runner.Describe(gccOnlyFlag)
	if err != nil && strings.Contains(output, "unknown argument") {
		return runner.Describe() // A clang under another name, such as cc.
	}
	return info, output, err
}

func isNamedClang(executable string) bool { return strings.Contains(path.Base(executable), "clang") }

// DescribeDeviceClang returns what a compiler that was probed supports for device code.
func (p *Prober) DescribeDeviceClang(c *Compiler) compilers.DeviceClang {
	runner, gpuListing := p.runner(c.Executable), ""
	if isNamedClang(c.Executable) {
		_, gpuListing, _ = runner.DescribeHostAndGPU()
	}
	info := compilers.Info{Kind: c.Kind, Version: c.Version, IncludeDirs: c.IncludeDirs}
	return runner.DescribeDeviceClang(info, gpuListing, p.host.ReadText)
}
