package redist

import (
	"strings"
	"testing"

	"cuda_configure/go/internal/fixture"
)

var sample = `{"cccl": {"version": "13.3.1", "linux-sbsa": {"cuda13": ` + archiveEntry("cccl-archive") + `}}}`

func TestARenamedPackageAndAJetsonWithoutItsOwnArchives(t *testing.T) {
	packages, problem := ParseManifest([]byte(sample), "m", 13)
	downloads := (&Lock{Packages: packages}).Groups(Jetson, "", []string{"file:///a", "file:///b"})[Core].Downloads
	fixture.Equal(t, "the problem", problem, nil)
	const file = "/cuda/redist/x/cccl-archive.tar.xz"
	fixture.Equal(t, "the downloads", downloads, []Download{{
		Directory:   "cuda_cccl",
		URLs:        []string{"file:///a" + file, "file:///b" + file},
		SHA256:      someChecksum,
		StripPrefix: "cccl-archive",
	}})
}

func FuzzManifest(f *testing.F) {
	f.Add([]byte(sample))
	f.Fuzz(func(t *testing.T, data []byte) {
		packages, _ := ParseManifest(data, "m", 13)
		for _, pinned := range packages {
			for _, archive := range pinned.Archives {
				if strings.Contains("/"+archive.Path, "/..") || strings.HasPrefix(archive.Path, "/") {
					t.Errorf("%q leads out of the mirror", archive.Path)
				}
			}
		}
	})
}
