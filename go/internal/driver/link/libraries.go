package link

import (
	"path"
	"slices"
	"strings"

	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/request"
)

// resolveBareNames makes a -lcudnn in linkopts mean the cuDNN that the target depends on.
// The linker would find none, since only sonames are staged, or that of another install.
func resolveBareNames(r *request.Request) {
	linksCuda := slices.ContainsFunc(r.HostFlags, func(option argv.Option) bool {
		return option.Is("-L") && path.Base(option.Value) == SolibDir
	})
	if !linksCuda {
		return
	}
	for i, bare := range r.HostFlags {
		if !bare.Is("-l") {
			continue
		}
		declared := slices.IndexFunc(r.HostFlags, func(option argv.Option) bool {
			return option.Is("-l") && strings.HasPrefix(option.Value, ":lib"+bare.Value+".so.")
		})
		if declared >= 0 {
			r.HostFlags[i] = r.HostFlags[declared]
			r.Rewritten = true
		}
	}
}

func isSharedRuntime(option argv.Option) bool {
	return option.Is("-l") && strings.HasPrefix(option.Value, ":libcudart.so") ||
		option.IsInput() && strings.HasPrefix(path.Base(option.Value), "libcudart.so")
}

func isStaticRuntime(option argv.Option) bool {
	return option.IsInput() && path.Base(option.Value) == "libcudart_static.a"
}

// preferStaticRuntime keeps the shared runtime, which cuda_library adds, out of a program that
// asked for the static one. It stays only if a shared library in the link needs it.
func preferStaticRuntime(r *request.Request) {
	if !slices.ContainsFunc(r.HostFlags, isStaticRuntime) {
		return
	}
	shared := r.Take(isSharedRuntime)
	if len(shared) == 0 {
		return
	}
	before, after := argv.Split("-Wl,--push-state,--as-needed"), argv.Split("-Wl,--pop-state")
	r.HostFlags = slices.Concat(r.HostFlags, before, shared, after)
	r.Rewritten = true
}

// addLoaderPaths completes Bazel's run-time search paths for CUDA's libraries.
func addLoaderPaths(r *request.Request) {
	marked, linked := "", false
	for _, option := range r.HostFlags {
		if dir, ok := strings.CutPrefix(option.Name, "-Wl,-rpath-link,"); ok && path.Base(dir) == SolibDir {
			marked = dir
		}
		if strings.Contains(option.String(), "$ORIGIN") && path.Base(option.String()) == SolibDir {
			linked = true
		}
	}
	add := func(fromOrigin string) {
		flags := argv.Split("-Xlinker", "-rpath", "-Xlinker", "$ORIGIN/"+fromOrigin+SolibDir)
		r.HostFlags = append(r.HostFlags, flags...)
		r.Rewritten = true
	}
	if linked && r.Has("-shared") {
		add("../") // Programs load a shared library from a directory beside CUDA's, not from where it was built.
	}
	// Bazel adds no path for libraries that are only opened at run time. Their targets mark them with -rpath-link.
	solib := path.Dir(marked)
	below, isBelow := strings.CutPrefix(path.Dir(r.Output)+"/", path.Dir(solib)+"/")
	if isBelow && marked != "" && !linked {
		add(strings.Repeat("../", strings.Count(below, "/")) + path.Base(solib) + "/")
	}
}
