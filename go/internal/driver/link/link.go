// Package link links relocatable device code, for our rules and inside the links of our C++ toolchain.
package link

import (
	"slices"
	"strings"

	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/request"
	"cuda_configure/go/internal/driver/run"
)

// SolibDir is the one directory, below Bazel's _solib, that holds all of CUDA's shared libraries.
// They find each other, and what they open at run time, through $ORIGIN.
const SolibDir = "cuda_libraries"

const deviceRuntime = "libcudadevrt.a"

// Program returns the jobs of a host link, or none if the host linker can take the command as it is.
func Program(tools *config.Toolchain, r *request.Request) ([]*run.Job, error) {
	resolveBareNames(r)
	preferStaticRuntime(r)
	addLoaderPaths(r)
	var deviceLink *run.Job
	if !r.Has("-r") {
		job, err := Device(tools, r, staticInputs(r))
		if err != nil {
			return nil, err
		}
		deviceLink = job
	}
	if deviceLink == nil && !r.Rewritten {
		return nil, nil
	}
	hostLink := run.NewJob(tools.HostCompiler.Path, r.Output)
	if deviceLink == nil {
		hostLink.AddForGcc(argv.Flatten(r.HostFlags))
		return []*run.Job{hostLink}, nil
	}
	addDeviceRuntime(tools, r)
	hostLink.Files = deviceLink.Files // They share a scratch directory.
	// The device link's object comes first, since it refers to the members of archives.
	hostLink.AddForGcc(append([]string{Object(deviceLink)}, argv.Flatten(r.HostFlags)...))
	return []*run.Job{deviceLink, hostLink}, nil
}

// addDeviceRuntime puts it before the CUDA runtime, which it needs.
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

// staticInputs returns the objects and archives of a link, those named by -l included.
func staticInputs(r *request.Request) []string {
	var files, dirs []string
	for _, option := range r.HostFlags {
		if option.Is("-L") {
			dirs = append(dirs, option.Value)
		}
	}
	for _, option := range r.HostFlags {
		file := ""
		if option.IsInput() {
			file = option.Value
		} else if option.Is("-l") {
			file = findLibrary(option.Value, dirs)
		}
		if argv.HasAnySuffix(file, ".o", ".a", ".lo") && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	return files
}

func findLibrary(name string, dirs []string) string {
	names := []string{"lib" + name + ".so", "lib" + name + ".a"}
	if exact, ok := strings.CutPrefix(name, ":"); ok {
		names = []string{exact}
	}
	for _, dir := range dirs {
		for _, name := range names {
			if config.Exists(dir + "/" + name) {
				return dir + "/" + name
			}
		}
	}
	return ""
}
