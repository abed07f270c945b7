package link

import (
	"strings"
	"testing"

	"cuda_configure/go/internal/backend/cuda/capability"
	"cuda_configure/go/internal/base/binfile"
	"cuda_configure/go/internal/base/version"
)

// input makes up a library with one module, from words such as "sm_80" and "compute_90" (PTX alone).
func input(file, images string) relocatable {
	request, _ := capability.Parse(images, "")
	var module binfile.Module
	for _, c := range request.Listed {
		module.Images = append(module.Images, binfile.Image{Kind: map[bool]binfile.ImageKind{true: binfile.PTX, false: binfile.MachineCode}[c.PTX], Arch: c.Number, Suffix: c.Suffix})
	}
	return relocatable{file, []binfile.Module{module}}
}

func TestTheDeviceLinkIsForWhatEveryInputCanServe(t *testing.T) {
	for _, c := range []struct{ first, secondFile, second, want string }{
		{"sm_80 sm_90", "b.a", "sm_80 sm_90", "sm_80 sm_90"},
		{"sm_80 sm_90", "b.a", "sm_80", "sm_80"},
		{"sm_86 sm_90a", "b.a", "compute_80", "sm_86 sm_90a"},
		{"sm_80", "libcufft_static.a", "sm_70 sm_80 sm_86 sm_90", "sm_80"},
		{"sm_75", "b.a", "sm_80", ""},
	} {
		archs, _, err := commonArchitectures([]relocatable{input("a.a", c.first), input(c.secondFile, c.second)}, capability.InRelease(version.V{12, 9}))
		if got := strings.Join(capability.Names(archs), " "); got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%s with %s gives %q (%v), want %q", c.first, c.second, got, err, c.want)
		}
	}
}
