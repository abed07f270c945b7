package driver

import (
	"slices"
	"strings"

	"cuda_configure/go/internal/backend/cuda/capability"
	"cuda_configure/go/internal/base/diag"
)

// archRequest is every way in which a command line names architectures.
type archRequest struct {
	// The `archs` attribute, or else the build flag, replaces all but nvcc's own options.
	forTarget, forBuild string
	clangStyle          []option
	nvccStyle           []deviceOption
}

// resolve returns the architectures to compile for, from old to new. It is empty only where
// nvcc is given its own options and nothing else names any.
func (a archRequest) resolve(config *Config) ([]capability.Capability, error) {
	list, source := config.Capabilities, "The configuration"
	var err error
	switch {
	case a.forTarget != "":
		source = "The attribute archs"
		list, err = parseArchs(a.forTarget, source, config)
	case a.forBuild != "":
		source = "--@local_config_cuda//:archs"
		list, err = parseArchs(a.forBuild, source, config)
	case len(a.clangStyle) > 0:
		source = "--cuda-gpu-arch"
		if list, err = a.fromClangStyle(config); len(list) == 0 {
			list = config.Capabilities
		}
	case len(a.nvccStyle) > 0:
		list = nil
	}
	if err != nil {
		return nil, err
	}
	if config.Device != Nvcc {
		for _, d := range a.nvccStyle {
			named := capability.Mentioned(d.value)
			if len(named) == 0 || d.name == "--gpu-code" {
				return nil, refuse(d.written, "clang has no such flag.").WithFix("Use the `archs` attribute, which serves both compilers.")
			}
			_, code, _ := strings.Cut(d.value, "code=")
			list = append(slices.Clone(list), capability.Capability{Arch: named[len(named)-1], PTX: code == "" || strings.Contains(code, "compute_")})
		}
	}
	if problems := config.Support.Check(list, source); len(problems) > 0 {
		return nil, problems[0]
	}
	return capability.Merge(list), nil
}

func parseArchs(text, source string, config *Config) ([]capability.Capability, error) {
	request, problem := capability.Parse(text, source)
	switch {
	case problem != nil:
		return nil, problem
	case request.Native:
		return nil, refuse(source+"="+text, "a cached object must not depend on the machine that built it.").
			WithFix("Set TF_CUDA_COMPUTE_CAPABILITIES=native, which is resolved once, when configuring.")
	case request.Empty():
		return nil, diag.New(diag.BadCapability, "%s=%s names no architecture.", source, text).WithFix("Write entries such as %s.", capability.Forms)
	}
	return request.Expand(config.Support.Known(), nil), nil
}

func (a archRequest) fromClangStyle(config *Config) ([]capability.Capability, error) {
	var list []capability.Capability
	for _, o := range a.clangStyle {
		every := o.value == "all"
		var named []capability.Capability
		if !every {
			var err error
			if named, err = parseArchs(o.value, o.name, config); err != nil {
				return nil, err
			}
		}
		isNamed := func(c capability.Capability) bool {
			return every || slices.ContainsFunc(named, func(n capability.Capability) bool { return n.Arch == c.Arch })
		}
		switch o.name {
		case "--no-cuda-gpu-arch":
			list = slices.DeleteFunc(list, isNamed)
		case "--no-cuda-include-ptx", "--cuda-include-ptx":
			for i := range list {
				if isNamed(list[i]) {
					list[i].PTX = o.name == "--cuda-include-ptx"
				}
			}
		}
		if !strings.HasPrefix(o.name, "--no-") {
			for _, c := range named {
				list = append(list, capability.Capability{Arch: c.Arch, PTX: o.name == "--cuda-include-ptx"})
			}
		}
	}
	return list, nil
}

// architectures is resolve, narrowed to the one architecture that a PTX or cubin file can hold.
func (k *kernel) architectures(config *Config) ([]capability.Capability, error) {
	list, err := k.archs.resolve(config)
	switch {
	case err != nil || len(list) <= 1:
		return list, err
	case k.emit == "ptx" || k.has("-E"):
		return list[:1], nil // The oldest one's PTX runs on all of them.
	case k.emit == "cubin":
		return nil, refuse("archs="+strings.Join(capability.Names(list), ","), "a cubin holds one architecture.").
			WithFix(`Name one in the target's archs, or use format = "fatbin".`)
	}
	return list, nil
}
