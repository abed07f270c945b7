package binfile

import (
	"bytes"
	"testing"

	"github.com/google/go-cmp/cmp"

	"cuda_configure/go/internal/fixture"
)

var sample = fixture.Library{Soname: "libcudnn.so.8", Needed: []string{"libm.so.6", "libcublas.so.11"}}

func TestReadsWhatALibrarySaysOfItself(t *testing.T) {
	got, err := ReadELF(bytes.NewReader(sample.ELF()))
	if diff := cmp.Diff(Shared{sample.Soname, sample.Needed, "x86_64"}, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
	if major := BuiltForCUDA(bytes.NewReader(sample.ELF())); major != 11 {
		t.Errorf("built for CUDA %d", major)
	}
	if got, err := ReadMachO(bytes.NewReader(fixture.Library{Soname: "libcudart.8.0.dylib"}.MachO())); got.Soname != "libcudart.8.0.dylib" {
		t.Error(got, err)
	}
}

func TestEveryTruncationIsAnError(t *testing.T) {
	whole := sample.ELF()
	for length := range whole {
		if got, err := ReadELF(bytes.NewReader(whole[:length])); err == nil {
			t.Fatalf("%d of %d bytes read as %v", length, len(whole), got)
		}
	}
}

func FuzzFiles(f *testing.F) {
	f.Add(sample.ELF())
	f.Add(sample.MachO())
	f.Add([]byte(archiveMagic + "/               0           0     0     0       14        `\n" + modulePrefix + "x"))
	f.Add(append([]byte{0x50, 0xed, 0x55, 0xba, 1, 0, 16, 0, 64, 0, 0, 0, 0, 0, 0, 0, 2, 0, 1, 1, 64}, make([]byte, 64)...))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = ReadELF(bytes.NewReader(data))
		_, _ = ReadMachO(bytes.NewReader(data))
		_, _ = ReadDeviceCode(bytes.NewReader(data))
		if major := BuiltForCUDA(bytes.NewReader(data)); major < 0 || len(fatbinImages(data))*48 > len(data) {
			t.Error("more was read than is there")
		}
	})
}
