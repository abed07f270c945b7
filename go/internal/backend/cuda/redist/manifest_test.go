package redist

import (
	"strings"
	"testing"

	"cuda_configure/go/internal/fixture"
)

var sample = `{"cccl": {"version": "13.3.1", "linux-sbsa": {"cuda13": ` + archiveEntry("cccl-archive") + `}}}`

func TestARenamedPackage(t *testing.T) {
	packages, err := ParseManifest([]byte(sample), 13)
	fixture.Equal(t, "the error", err, nil)
	s := settingsOf(t, "CUDA_REDIST_MIRRORS=file:///a,file:///b")
	const file = "/cuda/redist/x/cccl-archive.tar.xz"
	fixture.Equal(t, "the downloads", (&Lock{Packages: packages}).Groups(s, SBSA, "")[Core].Downloads, []Download{{
		Directory:   "cuda_cccl",
		File:        "cccl-archive.tar.xz",
		URLs:        []string{"file:///a" + file, "file:///b" + file},
		SHA256:      someChecksum,
		Type:        "tar.xz",
		StripPrefix: "cccl-archive",
	}})
}

func FuzzManifest(f *testing.F) {
	f.Add([]byte(sample))
	f.Fuzz(func(t *testing.T, data []byte) {
		packages, _ := ParseManifest(data, 13)
		for _, pinned := range packages {
			for _, archive := range pinned.Archives {
				if strings.Contains("/"+archive.Path, "/..") || strings.HasPrefix(archive.Path, "/") {
					t.Errorf("%q leads out of the mirror", archive.Path)
				}
			}
		}
	})
}
