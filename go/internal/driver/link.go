package driver

import (
	"path"
	"slices"
	"strings"
)

// SolibDir is the one directory, below Bazel's _solib, that holds all of CUDA's shared libraries.
// They find each other, and what they open at run time, through $ORIGIN.
const SolibDir = "cuda_libraries"

// linkJobs returns the jobs of a link, or none if the host linker can take the command as it is.
func (s Site) linkJobs(r *request) ([]*Job, error) {
	s.preferStaticRuntime(r)
	s.addLoaderPath(r)
	deviceLink, object, err := s.deviceLink(r)
	if err != nil {
		return nil, err
	}
	args := flatten(r.host)
	if deviceLink == nil {
		if !r.rewritten {
			return nil, nil
		}
		job := newJob(s.Host.Path, r.output)
		job.addOrRespond(args)
		return []*Job{job}, nil
	}
	// The device link's object comes first, since it refers to the members of archives. The device
	// runtime goes before the first library that could be the CUDA runtime, which it needs.
	runtimeAt := slices.IndexFunc(args, func(arg string) bool { return strings.Contains(path.Base(arg), "cudart") })
	if runtimeAt < 0 {
		runtimeAt = len(args)
	}
	if runtime := s.root("lib/libcudadevrt.a"); exists(runtime) {
		args = slices.Insert(args, runtimeAt, runtime)
	}
	job := &Job{Program: s.Host.Path, Scratch: deviceLink.Scratch, Files: deviceLink.Files}
	job.addOrRespond(append([]string{object}, args...))
	return []*Job{deviceLink, job}, nil
}

func isSharedRuntime(o option) bool {
	return o.name == "-l" && strings.HasPrefix(o.value, ":libcudart.so") || o.name == "" && strings.HasPrefix(path.Base(o.value), "libcudart.so")
}

// preferStaticRuntime keeps the shared runtime, which cuda_library adds, out of a program that
// asked for the static one. It stays only if a shared library in the link needs it.
func (s Site) preferStaticRuntime(r *request) {
	if !slices.ContainsFunc(r.inputs, func(input string) bool { return path.Base(input) == "libcudart_static.a" }) {
		return
	}
	if shared := r.take(isSharedRuntime); len(shared) > 0 {
		r.host = slices.Concat(r.host, split([]string{"-Wl,--push-state,--as-needed"}), shared, split([]string{"-Wl,--pop-state"}))
		r.rewritten = true
	}
}

// addLoaderPath lets a program open the libraries that it has only as data. Bazel adds a
// run-time path just for linked ones; the targets mark the rest with -rpath-link.
func (s Site) addLoaderPath(r *request) {
	var dir string
	for _, o := range r.host {
		if marked, ok := strings.CutPrefix(o.name, "-Wl,-rpath-link,"); ok && path.Base(marked) == SolibDir {
			dir = marked
		} else if strings.Contains(o.String(), "$ORIGIN") && strings.HasSuffix(o.String(), "/"+SolibDir) {
			return
		}
	}
	below, ok := strings.CutPrefix(path.Dir(r.output)+"/", path.Dir(path.Dir(dir))+"/")
	if dir != "" && ok {
		relative := strings.Repeat("../", strings.Count(below, "/")) + path.Base(path.Dir(dir)) + "/" + SolibDir
		r.host, r.rewritten = append(r.host, split([]string{"-Xlinker", "-rpath", "-Xlinker", "$ORIGIN/" + relative})...), true
	}
}
