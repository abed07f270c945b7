// This file corrects the flags of CUDA's libraries in a host link.

package link

import (
	"os"
	"path"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/binfile"
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/request"
)

// resolveBareNames makes a flag such as -lcudnn in linkopts mean the library that the target depends on. Bazel stages
// only libcudnn.so.9, so the linker would find no libcudnn.so, or that of another install.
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

// staticRuntimeAsShared is the shared library that Bazel's dynamic mode links in place of libcudart_static.a.
const staticRuntimeAsShared = "static_cuda_runtime"

func isStaticRuntime(option argv.Option) bool {
	name := path.Base(option.Value)
	return option.IsInput() && (name == "libcudart_static.a" || name == "lib"+staticRuntimeAsShared+".so") ||
		option.Is("-l") && option.Value == staticRuntimeAsShared
}

// preferStaticRuntime keeps the shared runtime, which cuda_library adds, out of a program that
// asked for the static one. It stays only if a shared library in the link needs it.
func preferStaticRuntime(r *request.Request) error {
	if !slices.ContainsFunc(r.HostFlags, isSharedRuntime) {
		return nil
	}
	if !slices.ContainsFunc(r.HostFlags, isStaticRuntime) {
		if isFullyStatic(r) {
			return request.Refuse("-static", "this program has the shared CUDA runtime.").
				WithFix(`Make it a cuda_binary with runtime = "static", or add //cuda:cudart_static to its deps.`)
		}
		return nil
	}
	shared := r.Take(isSharedRuntime)
	r.Rewritten = true
	if !isFullyStatic(r) {
		before, after := argv.Split("-Wl,--push-state,--as-needed"), argv.Split("-Wl,--pop-state")
		r.HostFlags = slices.Concat(r.HostFlags, before, shared, after)
	}
	return nil
}

// allowUnlistedLibraries lets a program link a shared library that needs CUDA libraries which are not in this link, as
// a prebuilt one in srcs may. gold and lld allow that by default, but GNU ld would search for the libraries.
func allowUnlistedLibraries(r *request.Request) {
	if r.Has("-shared") {
		return
	}
	var listed, needed []string
	for _, name := range linkedFiles(r) {
		file, err := os.Open(name)
		if err != nil {
			continue
		}
		if !binfile.IsObjectOrArchive(file) {
			shared, _ := binfile.ReadELF(file) // A linker script gives an empty result.
			listed, needed = append(listed, shared.Soname), append(needed, shared.Needed...)
		}
		file.Close()
	}
	isUnlisted := func(soname string) bool {
		return catalog.OfSoname(soname) != nil && !slices.Contains(listed, soname)
	}
	if slices.ContainsFunc(needed, isUnlisted) {
		r.HostFlags = append(argv.Split("-Wl,--allow-shlib-undefined"), r.HostFlags...)
		r.Rewritten = true
	}
}
