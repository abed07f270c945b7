// This file chooses the GPU architectures of a device link.

package link

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/binfile"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/cuda/capability"
)

func archOf(image binfile.Image) capability.Arch {
	return capability.Arch{Number: image.Arch, Suffix: image.Suffix}
}

func (input relocatable) images() []binfile.Image {
	var images []binfile.Image
	for _, module := range input.modules {
		images = append(images, module.Images...)
	}
	return images
}

func (input relocatable) architectures() []capability.Arch {
	var archs []capability.Arch
	for _, image := range input.images() {
		archs = append(archs, archOf(image))
	}
	slices.SortFunc(archs, capability.Compare)
	return slices.Compact(archs)
}

// compatibility reports whether machine code for one architecture can be linked for another.
type compatibility func(built, wanted capability.Arch) bool

// canLinkFor reports whether each module of the input has code that can be linked for an architecture.
func (input relocatable) canLinkFor(arch capability.Arch, links compatibility) bool {
	serves := func(image binfile.Image) bool {
		own := capability.Capability{Arch: archOf(image), PTX: image.Kind != binfile.MachineCode}
		return own.Suffix != "a" && own.RunsOn(arch) && (own.PTX || links(own.Arch, arch))
	}
	for _, module := range input.modules {
		isExact := func(image binfile.Image) bool { return archOf(image) == arch }
		if !slices.ContainsFunc(module.Images, isExact) && !slices.ContainsFunc(module.Images, serves) {
			return false
		}
	}
	return true
}

// commonArchitectures returns the architectures to link for: each one that the user's code was compiled for, and that
// every module has usable code for. It also reports whether any input is for link-time optimisation.
func commonArchitectures(
	inputs []relocatable, supported []capability.Arch, links compatibility,
) ([]capability.Arch, bool, error) {
	var wanted, common, dropped []capability.Arch
	var summary []string
	lto := false
	allFromToolkit := !slices.ContainsFunc(inputs, func(input relocatable) bool { return !input.inToolkit })
	for _, input := range inputs {
		own := input.architectures()
		summary = append(summary, input.title()+": "+strings.Join(capability.Names(own), " "))
		lto = lto || slices.ContainsFunc(input.images(), func(i binfile.Image) bool { return i.Kind == binfile.LTO })
		// NVIDIA's static libraries have every architecture, which says nothing of what the user wants.
		if !input.inToolkit || allFromToolkit {
			wanted = append(wanted, own...)
		}
	}
	slices.SortFunc(wanted, capability.Compare)
	for _, arch := range slices.Compact(wanted) {
		lacking := slices.ContainsFunc(inputs, func(input relocatable) bool { return !input.canLinkFor(arch, links) })
		if lacking || !slices.Contains(supported, arch) {
			dropped = append(dropped, arch)
		} else {
			common = append(common, arch)
		}
	}
	if len(common) == 0 {
		const message = "The relocatable device code of this program has no architecture in common."
		return nil, false, diag.New(diag.DeviceLinkFailed, message).
			Because(summary...).
			WithFix("Give these libraries the same `archs`.")
	}
	if len(dropped) > 0 {
		const format = "cudacc: the device link is for %s. " +
			"It leaves out %s, which not all of its inputs can serve:\n  %s\n"
		fmt.Fprintf(os.Stderr, format, strings.Join(capability.Names(common), " "),
			strings.Join(capability.Names(dropped), " "), strings.Join(summary, "\n  "))
	}
	return common, lto, nil
}
