package binfile

import (
	"bytes"
	"testing"

	"github.com/google/go-cmp/cmp"

	"cuda_configure/go/internal/fixture"
)

var sample = fixture.Library{
	Soname: "libcudnn.so.8", Needed: []string{"libm.so.6", "libcublas.so.11"}, SearchPath: "/opt/lib:${ORIGIN}/",
}

var sources = VersionSources{Libraries: []string{"cublas"}, Function: "cudnnGetCudartVersion"}

func TestReadsWhatALibrarySaysOfItself(t *testing.T) {
	got, err := ReadELF(bytes.NewReader(sample.ELF()))
	diff := cmp.Diff(SharedLibrary{sample.Soname, sample.Needed, "x86_64", []string{"/opt/lib", "${ORIGIN}/"}}, got)
	if diff != "" || err != nil || !got.SearchesOwnDirectory() {
		t.Error(diff, err)
	}
	const installName = "libcudart.8.0.dylib"
	got, err = ReadMachO(bytes.NewReader(fixture.Library{Soname: installName}.MachO()))
	if got.Soname != installName {
		t.Error(got, err)
	}
}

func TestWhichCudaALibraryWasBuiltFor(t *testing.T) {
	for name, c := range map[string]struct {
		library fixture.Library
		want    int
	}{
		"by what it needs":           {sample, 11},
		"by its banner":              {fixture.Library{Constants: "2.28.3+cuda13.0"}, 13},
		"not by any other libraries": {fixture.Library{Needed: []string{"libcufft.so.10", "libcublasXt.so.9"}}, 0},
	} {
		got := BuiltForCUDA(bytes.NewReader(c.library.ELF()), sources)
		if got != c.want {
			t.Errorf("%s: CUDA %d, want %d", name, got, c.want)
		}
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
	fatbinStart := []byte{0x50, 0xed, 0x55, 0xba, 1, 0, 16, 0, 64, 0, 0, 0, 0, 0, 0, 0, 2, 0, 1, 1, 64}
	f.Add(append(fatbinStart, make([]byte, 64)...))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = ReadELF(bytes.NewReader(data))
		_, _ = ReadMachO(bytes.NewReader(data))
		_, _ = ImportedDLL(bytes.NewReader(data)), ReleaseLine(bytes.NewReader(data))
		_, _ = ReadDeviceCode(bytes.NewReader(data))
		major := BuiltForCUDA(bytes.NewReader(data), sources)
		if major < 0 || len(fatbinImages(data))*48 > len(data) {
			t.Error("more was read than is there")
		}
	})
}
