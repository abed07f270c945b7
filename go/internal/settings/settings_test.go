package settings

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/fixture"
)

func TestPaths(t *testing.T) {
	root := fixture.Build(t, "/a, b:c/\n/x /y/").Root
	for _, c := range []struct {
		system host.OS
		text   string
		want   []string
	}{
		{host.Linux, ` "/usr/local/cuda/" ` + "\r\n", []string{"/usr/local/cuda"}},
		{host.Linux, "/a;'/b c' , /d:/a,,", []string{"/a", "/b c", "/d"}},
		{host.Linux, `"/p" "/q"`, []string{"/p", "/q"}},
		{host.Linux, "/a, b:c", []string{"/a, b:c"}},
		{host.Linux, "/x /y,/z", []string{"/x /y", "/z"}},
		{host.Linux, "~/cuda,${HOME}/x,third/../cuda", []string{"/home/me/cuda", "/home/me/x", "/work/cuda"}},
		{host.Windows, `c:\Program Files\CUDA\;"D:/x"`, []string{"C:/Program Files/CUDA", "D:/x"}},
	} {
		s, problems := Read(host.New(c.system, root),
			Input{Variables: map[string]string{"TF_CUDA_PATHS": c.text, "HOME": "/home/me"}, Directory: "/work"})
		if diff := cmp.Diff(c.want, s.Get(CudaPaths).Paths); diff != "" || len(problems) > 0 {
			t.Errorf("%q: %s%s", c.text, diff, problems)
		}
	}
}

func TestAVariableBeatsItsAttributeUnlessEmpty(t *testing.T) {
	s, _ := Read(host.New(host.Linux, t.TempDir()), Input{
		Variables:  map[string]string{"TF_CUDA_VERSION": "12", "TF_CUDNN_VERSION": ` "" `},
		Attributes: map[string]string{"cuda_version": "11", "cudnn_version": "9"},
	})
	if got := s.Get(CudaVersion).String() + " " +
		s.GetNamed("TF_CUDNN_VERSION").String(); got != "TF_CUDA_VERSION=12 attribute cudnn_version=9" {
		t.Error(got)
	}
}

func TestEveryBadValueIsReportedWithItsSetting(t *testing.T) {
	_, problems := Read(host.New(host.Linux, t.TempDir()), Input{Variables: map[string]string{
		"TF_CUDA_CLANG": "maybe", "TF_CUDA_VERSION": "12,9", "TF_CUDA_PATHS": strings.Repeat("/a,",
			MaxValueSize), "TF_DOWNLOAD_CLANG": "1",
	}})
	wanted := []string{`TF_CUDA_CLANG: "maybe"`, `TF_CUDA_VERSION: "12,9"`, "TF_CUDA_PATHS is longer than the limit",
		"TF_DOWNLOAD_CLANG has no effect"}
	for _, want := range wanted {
		if !strings.Contains(problems.String(), want) {
			t.Errorf("%q is missing from:\n%s", want, problems)
		}
	}
}

func TestEverySettingHasAMeaningAFormatAndADefault(t *testing.T) {
	for _, v := range slices.Concat(Variables, SyclVariables) {
		if !strings.HasSuffix(v.Doc, ".") || v.ValueFormat() == "" || v.Default == "" {
			t.Errorf("%s lacks its Doc, Format or Default: %s", v.Attribute, v.Help())
		}
	}
}

func TestMisspeltNames(t *testing.T) {
	for name, want := range map[string]string{
		"TF_CUDA_COMPUTE_CAPABILITY": "TF_CUDA_COMPUTE_CAPABILITIES",
		"CUDA_COMPUTE_CAPABILITIES":  "TF_CUDA_COMPUTE_CAPABILITIES",
		"TF_CUDA_PATH":               "TF_CUDA_PATHS", "cuda_toolkit_path": "CUDA_TOOLKIT_PATH",
		"CUDA_TOOLKIT_PAHT": "CUDA_TOOLKIT_PATH", "TF_CUDA_TOOLKIT_PATH": "CUDA_TOOLKIT_PATH",
		"CUDA_VERSION": "", "CUDA_VISIBLE_DEVICES": "", "CONDA_PREFIX_1": "", "TF_NEED_ROCM": "",
		"NV_LIBCUBLAS_VERSION": "", "CUDA_CACHE_PATH": "", "TF_NEED_MPI": "",
	} {
		got := ""
		if warnings := misspeltNames(host.Linux, []string{name}); len(warnings) > 0 {
			got = strings.TrimSuffix(strings.TrimPrefix(warnings[0].Fix, "Did you mean "), "?")
		}
		if got != want {
			t.Errorf("%s suggests %q, want %q", name, got, want)
		}
	}
}

func TestAnyWayOfWritingAListGivesItsPaths(t *testing.T) {
	h := host.New(host.Linux, t.TempDir())
	fixture.Property(t, func(t *rapid.T) {
		paths := rapid.SliceOfNDistinct(rapid.StringMatching(`(/[a-z]+( [a-z$]+)?){1,3}`), 1, 4, rapid.ID).Draw(t,
			"paths")
		var text strings.Builder
		for _, path := range paths {
			quote := rapid.SampledFrom([]string{"", `"`, "'"}).Draw(t, "quote")
			text.WriteString(quote + path + rapid.SampledFrom([]string{"", "/"}).Draw(t, "slash") + quote)
			text.WriteString(rapid.StringMatching(` ?[,;:]{1,2} ?`).Draw(t, "separator"))
		}
		s, _ := Read(h, Input{Variables: map[string]string{"TF_CUDA_PATHS": text.String()}})
		if !slices.Equal(s.Get(CudaPaths).Paths, paths) {
			t.Fatalf("%q gives %q", text.String(), s.Get(CudaPaths).Paths)
		}
	})
}

func FuzzRead(f *testing.F) {
	root := f.TempDir()
	f.Add(`"/a b";C:\c,~/d`, true)
	f.Fuzz(func(t *testing.T, text string, windows bool) {
		system := map[bool]host.OS{true: host.Windows, false: host.Linux}[windows]
		variables := map[string]string{text: "1"}
		for _, variable := range Variables {
			variables[variable.Name] = text
		}
		s, _ := Read(host.New(system, root), Input{Variables: variables})
		for _, path := range s.Get(CudaPaths).Paths {
			if !system.IsAbs(path) {
				t.Errorf("%q gives the relative path %q", text, path)
			}
		}
	})
}
