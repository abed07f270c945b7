// Package link runs device links, which link relocatable device code. Under the generated C++ toolchain it also runs
// host links, with a device link before them where one is needed.
package link

import (
	"slices"

	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/compile"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/request"
	"cuda_configure/go/internal/driver/run"
)

// SolibDir is the one directory, below Bazel's _solib, that holds all of CUDA's shared libraries.
const SolibDir = "cuda_libraries"

// DriverSolibDir holds the forward-compatibility driver, for the programs that ask for it.
const DriverSolibDir = "cuda_driver"

const deviceRuntime = "libcudadevrt.a"

// Host returns the jobs of any host link, or none if the host linker can take the command as it is.
func Host(tools *config.Toolchain, r *request.Request) ([]*run.Job, error) {
	resolveBareNames(r)
	if err := preferStaticRuntime(r); err != nil {
		return nil, err
	}
	allowUnlistedLibraries(r)
	var files []string
	if !r.Has("-r") { // A partial link leaves the device link to the final one.
		files = staticInputs(r)
	}
	deviceLink, err := Device(tools, r, files)
	if err != nil || deviceLink == nil && !r.Rewritten {
		return nil, err
	}
	if deviceLink == nil {
		return []*run.Job{compile.Host(tools, r.HostFlags, r.Output)}, nil
	}
	addDeviceRuntime(tools, r)
	hostLink := deviceLink.Next(tools.HostCompiler.Path)
	// The device link's object comes first, since it refers to the members of archives.
	hostLink.AddForGcc(append([]string{Object(deviceLink)}, argv.Flatten(r.HostFlags)...))
	return []*run.Job{deviceLink, hostLink}, nil
}

// addDeviceRuntime adds libcudadevrt.a to a host link, before the CUDA runtime that it depends on.
func addDeviceRuntime(tools *config.Toolchain, r *request.Request) {
	archive := tools.LibraryDir() + "/" + deviceRuntime
	if !config.Exists(archive) {
		return
	}
	at := slices.IndexFunc(r.HostFlags, func(option argv.Option) bool {
		return isSharedRuntime(option) || isStaticRuntime(option) || option.Is("-l") && option.Value == "cudart"
	})
	if at < 0 {
		at = len(r.HostFlags)
	}
	r.HostFlags = slices.Insert(r.HostFlags, at, argv.Split(archive)...)
}
