// This file makes a CUDA source see the headers of its own toolkit, and of no other.

package compile

import (
	"path"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/request"
)

// UseWholeToolkit replaces the include directories of the CUDA repository's targets with the toolkit's complete one. In
// a sandbox the former hold only declared headers, which then miss their neighbours. The directory goes after the
// project's, so that a project's own CUB wins in any order of deps, and before the machine's.
func UseWholeToolkit(tools *config.Toolchain, c *request.Compile) {
	packages := []string{path.Join(tools.Repository, "cuda") + "/", path.Join(tools.Repository, "cccl") + "/"}
	isToolkits := func(option argv.Option) bool {
		dir := path.Clean(option.Value)
		return option.IsIncludeDir() && path.Base(dir) == "include" && argv.HasAnyPrefix(dir, packages...)
	}
	at := slices.IndexFunc(c.HostFlags, isToolkits)
	if at < 0 {
		return
	}
	c.Take(isToolkits)
	if tools.IsMSVC() {
		return // Package nvcc adds the toolkit's directory at the end of cl.exe's flags.
	}
	for i, option := range c.HostFlags {
		if option.Is("-isystem") && !path.IsAbs(option.Value) {
			at = max(at, i+1)
		}
	}
	c.HostFlags = slices.Insert(c.HostFlags, at, argv.Split("-isystem", tools.InToolkit("include"))...)
}

// In a workspace with several CUDA repositories, each adds the include directory ROOT + identityMark + NAME. ROOT is
// the repository's own path, and NAME is the repository that its configuration comes from.
const identityMark = "/identity/of_repository/"

// refuseOtherRepositories fails if a kernel would get the headers of another CUDA repository than its compiler's.
func refuseOtherRepositories(tools *config.Toolchain, c *request.Compile) error {
	own := path.Base(tools.Repository)
	for _, option := range c.HostFlags {
		root, name, isMarked := strings.Cut(option.Value, identityMark)
		if isMarked && option.IsIncludeDir() && name != own && path.Base(root) != own {
			const format = "%s would be compiled by the toolkit of @%s, with targets or macros of @%s."
			return diag.New(diag.MixedToolkits, format, c.Source, own, name).
				WithFix("Take CUDA's targets from @%s alone, in this target's deps and in theirs.", own)
		}
	}
	return nil
}
