// These tests open the files of testdata/stored, which earlier releases wrote.

package cudaconf

import (
	"encoding/json"
	"os"
	"regexp"
	"testing"

	"cuda_configure/go/internal/backend/cuda/configure"
	"cuda_configure/go/internal/backend/cuda/redist"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/base/jsonfile"
	"cuda_configure/go/internal/fixture"
)

func readStored(t *testing.T, name string) (file string, content []byte) {
	file = fixture.Testdata(t, "stored/"+name)
	content, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return file, content
}

func fieldsOf(t *testing.T, content []byte) (fields map[string]any) {
	if err := json.Unmarshal(content, &fields); err != nil {
		t.Fatal(err)
	}
	return fields
}

func TestStoredLockFilesOpenWithEveryField(t *testing.T) {
	for _, name := range []string{"format1.lock.json", "format2.lock.json"} {
		file, content := readStored(t, name)
		lock, problem := redist.ReadLock(file)
		if problem != nil {
			t.Fatal(problem)
		}
		fixture.Equal(t, name, fieldsOf(t, jsonfile.Encode(lock)), fieldsOf(t, content))
	}
}

func TestEveryArchiveOfAStoredLockFileReachesBazel(t *testing.T) {
	archiveField := regexp.MustCompile(`"(?:path|url|sha256)": "(.*)"`)
	for name, lacks := range map[string][]string{
		"format1.lock.json": {"The lock file has no nvdisasm", "Write it again"},
		"format2.lock.json": nil,
	} {
		file, content := readStored(t, name)
		downloads := ""
		for _, target := range []string{"SBSA", "jetson"} {
			out := t.TempDir()
			environ := []string{"CUDA_CROSS_TARGET=" + target, "HERMETIC_NCCL_VERSION=2.29.7"}
			if got := run(environ, "pins", "--lock", file, "--out", out); got.status != Success {
				t.Fatal(got.stderr)
			}
			downloads += fixture.DescribeTree(t, out)
		}
		for _, field := range archiveField.FindAllStringSubmatch(string(content), -1) {
			fixture.Contains(t, "the downloads of "+name, downloads, field[1])
		}
		fixture.Contains(t, "the messages for what "+name+" lacks", downloads, lacks...)
	}
}

func TestStoredConfigurationsOpenWithEveryField(t *testing.T) {
	root := fixture.Build(t, "opt/cuda: toolkit 12.9").Root
	for _, name := range []string{"format1.configuration.json", "format1-later.configuration.json"} {
		file, content := readStored(t, name)
		want := fieldsOf(t, content)
		delete(want, "format")
		loaded := configure.Load(host.New(host.Linux, root), file)
		fixture.Equal(t, name, fieldsOf(t, jsonfile.Encode(loaded)), want)
		got := run(nil, "substitutions", "--root", root, "--from", file)
		fixture.Equal(t, "%{cudart_lib} of "+name, got.lookUp("%{cudart_lib}"), "libcudart.so.12")
	}
}
