// This file works out which GPU architectures a source is compiled for.

package request

import (
	"cmp"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/cuda/capability"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
)

// Archs has each source of GPU architectures in a request.
type Archs struct {
	// FromTarget is the attribute archs, and FromBuildFlag is //:archs. The first that is set replaces clang's options
	// and the configured architectures. nvcc's options always add to the result.
	FromTarget, FromBuildFlag string
	// IgnoresBuildFlag is set if NvccOptions are the target's own list, which overrides the build flag.
	IgnoresBuildFlag bool
	// TargetSource is what messages call FromTarget, if that did not come from the attribute.
	TargetSource string
	NvccOptions  []argv.DeviceOption
	clangOptions []argv.Option
}

// Architectures returns the architectures to compile for, from old to new. The list is empty only if nvcc compiles, and
// its own options, such as -gencode, are the only source.
func (c *Compile) Architectures(tools *config.Toolchain) ([]capability.Capability, error) {
	list, err := c.Archs.resolve(tools)
	switch {
	case err != nil || len(list) <= 1:
		return list, err
	case c.Emit == "ptx" || c.Emit == OptixIR || c.Has("-E"):
		return list[:1], nil // The oldest one's PTX runs on all of them.
	case c.Emit == "cubin":
		return nil, Refuse("archs="+strings.Join(capability.Names(list), ","), "a cubin holds one architecture.").
			WithFix(`Name one in the target's archs, or use format = "fatbin".`)
	}
	return list, nil
}

// AllArchitectures returns every architecture of the request, including those in nvcc's options, for any output.
func (c *Compile) AllArchitectures(tools *config.Toolchain) ([]capability.Arch, error) {
	list, err := c.Archs.resolve(tools)
	names := capability.Names(list)
	for _, option := range c.Archs.NvccOptions {
		_, code, _ := strings.Cut(option.Value, "code=")
		names = append(names, cmp.Or(code, option.Value))
	}
	return capability.Mentioned(strings.Join(names, " ")), err
}

func (a Archs) resolve(tools *config.Toolchain) ([]capability.Capability, error) {
	for _, option := range a.NvccOptions {
		if option.Value == "native" {
			return nil, refuseNative("The flag " + option.Written)
		}
	}
	list, source, err := a.chosen(tools)
	if err != nil {
		return nil, err
	}
	if tools.UsesClang() {
		translated, err := a.fromNvccOptions()
		if err != nil {
			return nil, err
		}
		list = slices.Concat(list, translated)
	}
	problems := tools.Support().Check(list, source)
	if len(problems) > 0 {
		return nil, problems[0]
	}
	return capability.Merge(list), nil
}

// chosen returns the list with the highest precedence, and what messages call its source.
func (a Archs) chosen(tools *config.Toolchain) (list []capability.Capability, source string, err error) {
	switch {
	case a.FromTarget != "":
		source = cmp.Or(a.TargetSource, "The attribute archs")
		list, err = parseArchs(a.FromTarget, source, tools.Support())
	case a.FromBuildFlag != "" && !a.IgnoresBuildFlag:
		source = "The build flag //:archs"
		list, err = parseArchs(a.FromBuildFlag, source, tools.Support())
	case len(a.clangOptions) > 0:
		source = "--cuda-gpu-arch"
		list, err = a.fromClangOptions(tools.Support())
		if len(list) == 0 {
			list = tools.Capabilities()
		}
	case len(a.NvccOptions) > 0:
		source = a.NvccOptions[0].Written
	default:
		source = "The configuration"
		list = tools.Capabilities()
	}
	return list, source, err
}

func parseArchs(text, source string, support capability.Support) ([]capability.Capability, error) {
	wanted, problem := capability.Parse(text, source)
	switch {
	case problem != nil:
		return nil, problem
	case wanted.Native:
		return nil, refuseNative(source)
	case wanted.Empty():
		return nil, diag.New(diag.BadCapability, "%s=%s names no architecture.", source, text).
			WithFix("Write entries such as %s.", capability.Forms)
	}
	return wanted.Expand(support.Known(), nil), nil
}

func refuseNative(source string) error {
	const format = "%s asks for this machine's GPU, but a cached object must not depend on the machine that built it."
	return diag.New(diag.FlagRefused, format, source).
		WithFix("Set TF_CUDA_COMPUTE_CAPABILITIES=native, which is resolved once, when configuring.")
}

// fromNvccOptions translates nvcc's options for clang, which makes machine code even if they ask only for PTX.
func (a Archs) fromNvccOptions() ([]capability.Capability, error) {
	var list []capability.Capability
	isArch := func(option argv.DeviceOption) bool { return option.Name == "--gpu-architecture" }
	for i, option := range a.NvccOptions {
		if isArch(option) && slices.ContainsFunc(a.NvccOptions[i+1:], isArch) {
			continue // For nvcc the last one wins.
		}
		named := capability.Mentioned(option.Value)
		if len(named) != 1 || option.Name == "--gpu-code" || strings.Contains(option.Value, "lto_") {
			return nil, Refuse(option.Written, "clang has no flag with that meaning.").
				WithFix("Use the `archs` attribute, which serves both compilers.")
		}
		_, code, _ := strings.Cut(option.Value, "code=")
		if code == "" && !isArch(option) {
			return nil, Refuse(option.Written, "it does not say which code to keep.").
				WithFix("Write it as arch=compute_80,code=sm_80.")
		}
		withPTX := code == "" || strings.Contains(code, "compute_")
		list = append(list, capability.Capability{Arch: named[0], PTX: withPTX})
	}
	return list, nil
}

func (a Archs) fromClangOptions(support capability.Support) ([]capability.Capability, error) {
	var list []capability.Capability
	for _, option := range a.clangOptions {
		var named []capability.Capability
		if option.Value != "all" {
			parsed, err := parseArchs(option.Value, option.Name, support)
			if err != nil {
				return nil, err
			}
			named = parsed
		}
		list = applyClangOption(option, named, list)
	}
	return list, nil
}

// applyClangOption returns the list after one of clang's options, whose value stands for the named architectures.
func applyClangOption(option argv.Option, named, list []capability.Capability) []capability.Capability {
	isNamed := func(c capability.Capability) bool {
		sameArch := func(other capability.Capability) bool { return other.Arch == c.Arch }
		return option.Value == "all" || slices.ContainsFunc(named, sameArch)
	}
	if option.Is("--no-cuda-gpu-arch") {
		return slices.DeleteFunc(list, isNamed)
	}
	withPTX := option.Is("--cuda-include-ptx")
	for i := range list {
		if option.Is("--no-cuda-include-ptx", "--cuda-include-ptx") && isNamed(list[i]) {
			list[i].PTX = withPTX
		}
	}
	if !option.Begins("--no-") {
		for _, c := range named {
			list = append(list, capability.Capability{Arch: c.Arch, PTX: withPTX})
		}
	}
	return list
}
