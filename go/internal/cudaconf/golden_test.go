package cudaconf

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"cuda_configure/go/internal/fixture"
)

func TestGeneratedRepositories(t *testing.T) {
	for layout, flags := range map[string]string{
		"nvidia-packages": "--os linux",
		"windows-2021":    "--os windows",
		"nothing":         "--os linux --defer-errors",
		"sycl":            "--os linux --sycl",
	} {
		t.Run(layout, func(t *testing.T) {
			archive, err := txtar.ParseFile(fixture.Testdata(t, "layouts/"+layout+".txtar"))
			if err != nil {
				t.Fatal(err)
			}
			root, out := fixture.Build(t, string(archive.Files[0].Data)).Root, t.TempDir()
			args := append([]string{"generate", "--root", root, "--out", out}, strings.Fields(flags)...)
			got := run([]string{"TF_CUDA_COMPUTE_CAPABILITIES=sm_75,compute_80"}, args...)
			if got.status != Success {
				t.Fatal(got.stderr)
			}
			text := fixture.DescribeTree(t, out) + describeSubstitutions(t, got.stdout)
			fixture.Golden(t, "repository-"+layout+".txt", strings.ReplaceAll(text, root, ""))
		})
	}
}

func describeSubstitutions(t *testing.T, output string) string {
	var printed struct{ Substitutions map[string]string }
	if err := json.Unmarshal([]byte(output), &printed); err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	for _, key := range slices.Sorted(maps.Keys(printed.Substitutions)) {
		fmt.Fprintf(&text, "-- %s --\n%s\n", key, printed.Substitutions[key])
	}
	return text.String()
}
