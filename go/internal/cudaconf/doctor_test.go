package cudaconf

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"cuda_configure/go/internal/base/bazelrc"
	"cuda_configure/go/internal/base/jsonfile"
	"cuda_configure/go/internal/fixture"
	"cuda_configure/go/internal/settings"
)

const (
	cudaTree = "usr/local/cuda: toolkit 12.4\n"
	syclTree = "opt/intel/oneapi/{bin/icpx,lib/libsycl.so}\n"
)

type byName = map[string]string

// runAsRule runs a command on a tree, with the settings file that the repository rule would write.
func runAsRule(t *testing.T, tree string, input settings.Input, args ...string) result {
	t.Helper()
	file := filepath.Join(t.TempDir(), "settings.json")
	content := struct {
		Format int `json:"format"`
		settings.Input
	}{1, input}
	if err := jsonfile.Write(file, content); err != nil {
		t.Fatal(err)
	}
	return run(nil, append(args, "--settings", file, "--root", fixture.Build(t, tree).Root, "--os", "linux")...)
}

func TestTheDoctorsLinesFitTheWorkspace(t *testing.T) {
	const pin = "build:cuda --repo_env=CUDA_TOOLKIT_PATH=/usr/local/cuda"
	const keep = "build:cuda --repo_env=CUDA_KEEP_CC_TOOLCHAIN=yes"
	const ours = "build:cuda --crosstool_top=@gpu//crosstool:toolchain --extra_toolchains=@gpu//toolchains:all"
	alwaysOn := byName{"enabled": "1", "keep_cc_toolchain": "1"}
	for name, c := range map[string]struct {
		input settings.Input
		want  []string
	}{
		"our toolchain, under another name": {
			settings.Input{Repository: "gpu"},
			[]string{bazelrc.FetchCuda, ours, bazelrc.UseNvcc, pin, bazelrc.UseClang},
		},
		"kept by a variable": {
			settings.Input{Variables: byName{"CUDA_KEEP_CC_TOOLCHAIN": "yes", "GCC_HOST_COMPILER_PATH": "gcc-9"}},
			[]string{bazelrc.FetchCuda, bazelrc.UseNvcc, keep, pin, bazelrc.UseClang},
		},
		"kept by a variable, after a failure": {
			settings.Input{Variables: byName{"CUDA_KEEP_CC_TOOLCHAIN": "yes", "TF_CUDA_CLANG": "maybe"}},
			[]string{bazelrc.FetchCuda, bazelrc.UseNvcc, keep, pin, bazelrc.UseClang},
		},
		"kept and enabled": {settings.Input{Attributes: alwaysOn}, []string{}},
		"also under --config=cuda": {
			settings.Input{Attributes: alwaysOn, Variables: byName{"TF_NEED_CUDA": "1"}}, []string{},
		},
		"with a variable of the shell": {
			settings.Input{Attributes: alwaysOn, Variables: byName{"TF_CUDA_COMPUTE_CAPABILITIES": "sm_80"}},
			[]string{"build --repo_env=TF_CUDA_COMPUTE_CAPABILITIES=sm_80"},
		},
		"with a wrong path": {
			settings.Input{Attributes: alwaysOn, Variables: byName{"CUDA_TOOLKIT_PATH": "/nowhere"}},
			[]string{"build --repo_env=CUDA_TOOLKIT_PATH=/usr/local/cuda"},
		},
	} {
		var report struct{ Bazelrc []string }
		got := runAsRule(t, cudaTree, c.input, "doctor", "--json")
		if err := json.Unmarshal([]byte(got.stdout), &report); err != nil {
			t.Fatalf("%s: %v: %s", name, err, got.stderr)
		}
		difference := cmp.Diff(c.want, report.Bazelrc)
		if difference != "" {
			t.Errorf("%s (-want +got):\n%s", name, difference)
		}
	}
	got := runAsRule(t, cudaTree, settings.Input{Attributes: alwaysOn}, "doctor")
	if got.status != Success || !strings.HasSuffix(got.stdout, "No lines are needed in .bazelrc.\n") {
		t.Error(got)
	}
}

func TestMessagesUseTheRepositorysOwnName(t *testing.T) {
	input := settings.Input{
		Repository: "gpu",
		Variables:  byName{"LD_LIBRARY_PATH": "/usr/local/cuda/lib64/stubs", "HERMETIC_CUDA_VERSION": "12.4"},
	}
	out := t.TempDir()
	generate := []string{"generate", "--defer-errors", "--out", out}
	for _, c := range []struct {
		tree string
		args []string
		want string
	}{
		{cudaTree, []string{"doctor"}, "@gpu//cuda:cuda_driver"},
		{cudaTree, []string{"detect"}, "@gpu//:doctor"},
		{cudaTree, generate, "@gpu//crosstool:toolchain"},
		{"", generate, "@gpu//crosstool:toolchain"},
		// Under Bzlmod, a pinned toolkit's repositories know it by a name that the user cannot reach.
		{cudaTree, append(generate, "--repository=local_config_cuda"), "@gpu//crosstool:toolchain"},
	} {
		got := runAsRule(t, c.tree, input, c.args...)
		said := got.stdout + got.stderr
		if c.args[0] == "generate" {
			said += readFact(t, out, "bazelrc_lines") + readFact(t, out, "failure") + readFact(t, out, "components")
		}
		if !strings.Contains(said, c.want) || strings.Contains(said, settings.CudaRepository) {
			t.Errorf("%s should say %s, and never the usual name:\n%.3000s", c.args[0], c.want, said)
		}
	}
}

func TestTheDoctorChecksTheBackendInUse(t *testing.T) {
	for name, c := range map[string]struct {
		tree, switchedOn string
		status           int
		problem          string
	}{
		"only SYCL":              {syclTree, "TF_NEED_SYCL", Success, ""},
		"SYCL is only installed": {syclTree, "", Misconfigured, "toolkit-not-found"},
		"CUDA is wanted too":     {syclTree, "TF_NEED_SYCL TF_NEED_CUDA", Misconfigured, "toolkit-not-found"},
		"only CUDA":              {cudaTree, "TF_NEED_CUDA", Success, ""},
		"SYCL is wanted too":     {cudaTree, "TF_NEED_SYCL TF_NEED_CUDA", Success, "sycl-not-found"},
	} {
		input := settings.Input{Variables: byName{}}
		for _, variable := range strings.Fields(c.switchedOn) {
			input.Variables[variable] = "1"
		}
		got := runAsRule(t, c.tree, input, "doctor")
		want := "No problems found."
		if c.problem != "" {
			want = "error[" + c.problem + "]"
		}
		if got.status != c.status || !strings.Contains(got.stdout, want) {
			t.Errorf("%s: want status %d and %q, got %+v", name, c.status, want, got)
		}
	}
}

func TestTheDoctorsJSONKeepsItsKeys(t *testing.T) {
	input := settings.Input{Attributes: byName{"toolkit_path": "/usr/local/cuda"}, Repository: "gpu"}
	got := runAsRule(t, cudaTree+syclTree, input, "doctor", "--json")
	var report map[string]any
	if err := json.Unmarshal([]byte(got.stdout), &report); err != nil {
		t.Fatal(err)
	}
	keys := strings.Join(slices.Sorted(maps.Keys(report)), " ")
	if keys != "bazelrc configuration healthy machine other_installs problems release sycl trials" {
		t.Error(keys)
	}
	// CUDA's attributes and name are not SYCL's.
	if got.lookUp("sycl", "kind") != "dpcpp" || !strings.Contains(got.lookUp("bazelrc"), "@local_config_sycl//") {
		t.Error(got.stdout)
	}
}
