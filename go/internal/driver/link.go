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
	resolveBareNames(r)
	s.preferStaticRuntime(r)
	s.addLoaderPaths(r)
	deviceLink, object, err := s.deviceLink(r)
	if err != nil {
		return nil, err
	}
	args := append(s.linkPrefix(r), flatten(r.host)...)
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
	if runtime := s.libraries() + "/libcudadevrt.a"; exists(runtime) {
		args = slices.Insert(args, runtimeAt, runtime)
	}
	job := &Job{Program: s.Host.Path, Scratch: deviceLink.Scratch, Files: deviceLink.Files}
	job.addOrRespond(append([]string{object}, args...))
	return []*Job{deviceLink, job}, nil
}

// resolveBareNames makes a -lcudnn in linkopts mean the cuDNN that the target depends on.
// The linker would find none, since only sonames are staged, or that of another install.
func resolveBareNames(r *request) {
	if !slices.ContainsFunc(r.host, func(o option) bool { return o.name == "-L" && path.Base(o.value) == SolibDir }) {
		return
	}
	for i, bare := range r.host {
		if bare.name != "-l" || !hasAnyPrefix(bare.value, "cu", "nv", "nccl", "npp") {
			continue
		}
		declared := func(o option) bool { return o.name == "-l" && strings.HasPrefix(o.value, ":lib"+bare.value+".so.") }
		if j := slices.IndexFunc(r.host, declared); j >= 0 {
			r.host[i], r.rewritten = r.host[j], true
		}
	}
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

// linkPrefix is empty for a question such as --version.
func (s Site) linkPrefix(r *request) []string {
	if len(r.inputs) == 0 {
		return nil
	}
	return slices.Clone(s.Host.LinkFlags)
}

// addLoaderPaths completes Bazel's run-time search paths for CUDA's libraries.
func (s Site) addLoaderPaths(r *request) {
	var marked string
	linked := false
	for _, o := range r.host {
		if dir, ok := strings.CutPrefix(o.name, "-Wl,-rpath-link,"); ok && path.Base(dir) == SolibDir {
			marked = dir
		}
		linked = linked || strings.Contains(o.String(), "$ORIGIN") && path.Base(o.String()) == SolibDir
	}
	add := func(fromOrigin string) {
		r.host, r.rewritten = append(r.host, split([]string{"-Xlinker", "-rpath", "-Xlinker", "$ORIGIN/" + fromOrigin + SolibDir})...), true
	}
	if linked && r.has("-shared") {
		add("../") // Programs load a shared library from a directory beside CUDA's, not from where it was built.
	}
	// Bazel adds no path for libraries that are only opened at run time. Their targets mark them with -rpath-link.
	solib := path.Dir(marked)
	if below, ok := strings.CutPrefix(path.Dir(r.output)+"/", path.Dir(solib)+"/"); ok && marked != "" && !linked {
		add(strings.Repeat("../", strings.Count(below, "/")) + path.Base(solib) + "/")
	}
}
