package link

import (
	"strings"
	"testing"

	"cuda_configure/go/internal/base/binfile"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/capability"
)

// input makes up a library with one module, from words such as "sm_80" and "compute_90" (PTX alone).
func input(file, images string) relocatable {
	request, _ := capability.Parse(images, "")
	var module binfile.Module
	for _, c := range request.Listed {
		image := binfile.Image{Kind: binfile.MachineCode, Arch: c.Number, Suffix: c.Suffix}
		if c.PTX {
			image.Kind = binfile.PTX
		}
		module.Images = append(module.Images, image)
	}
	return relocatable{file: file, modules: []binfile.Module{module}, inToolkit: file == "libcufft_static.a"}
}

func TestTheDeviceLinkIsForWhatEveryInputCanServe(t *testing.T) {
	links := func(_, wanted capability.Arch) bool { return wanted.Number != 87 } // As nvlink answers.
	for _, c := range []struct{ first, secondFile, second, want string }{
		{"sm_80 sm_90", "b.a", "sm_80 sm_90", "sm_80 sm_90"},
		{"sm_80 sm_90", "b.a", "sm_80", "sm_80"},
		{"sm_86 sm_90a", "b.a", "compute_80", "sm_86 sm_90a"},
		{"sm_90", "b.a", "sm_90a", "sm_90a"},
		{"sm_35 sm_80", "b.a", "sm_35 sm_80", "sm_80"}, // The toolkit no longer has sm_35.
		{"sm_80", "libcufft_static.a", "sm_70 sm_80 sm_86 sm_90", "sm_80"},
		{"compute_80", "libmine_static.a", "sm_80 sm_90", "sm_80 sm_90"},
		{"sm_75", "b.a", "sm_80", ""},
		{"sm_86", "b.a", "sm_80", "sm_86"},
		{"sm_87", "b.a", "sm_80", ""},
	} {
		inputs := []relocatable{input("a.a", c.first), input(c.secondFile, c.second)}
		archs, _, err := commonArchitectures(inputs, capability.InRelease(version.V{12, 9}), links)
		got := strings.Join(capability.Names(archs), " ")
		if got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%s with %s gives %q (%v), want %q", c.first, c.second, got, err, c.want)
		}
	}
}
