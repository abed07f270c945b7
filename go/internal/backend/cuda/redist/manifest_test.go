package redist

import (
	"strings"
	"testing"
)

var sample = `{"cccl": {"version": "13.3.1", "linux-sbsa": {"cuda13": {"relative_path": "c/cccl-archive.tar.xz", "sha256": "` + strings.Repeat("a", 64) + `"}}}}`

func TestARenamedPackageAndAJetsonWithoutItsOwnArchives(t *testing.T) {
	packages, problem := ParseManifest([]byte(sample), "m", 13)
	downloads := (&Lock{Packages: packages}).Groups(Jetson, "", []string{"http://a", "http://b"})[Core].Downloads
	if problem != nil || len(downloads) != 1 || downloads[0].StripPrefix != "cccl-archive" || downloads[0].URLs[1] != "http://b/cuda/redist/c/cccl-archive.tar.xz" {
		t.Error(downloads, problem)
	}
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
