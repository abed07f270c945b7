package cudaconf

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cuda_configure/go/internal/codegen"
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/fixture"
	"cuda_configure/go/internal/repo"
	"cuda_configure/go/internal/settings"
)

// These tests check that adding a library takes only one row of the catalog.

// addRow adds a row to the catalog, with its settings, until the test ends.
func addRow(t *testing.T, row func() *catalog.Component) {
	rows, variables := catalog.Components, settings.Variables
	t.Cleanup(func() { catalog.Components, settings.Variables = rows, variables })
	added := row()
	catalog.Components = append(slices.Clone(rows), added)
	settings.DefineForLibrary(added)
}

// minimalRow has only what the catalog says that a row needs.
func minimalRow() *catalog.Component {
	return &catalog.Component{
		Name: "cuwidget", Title: "cuWIDGET", Library: "cuwidget",
		Markers: []string{"cuwidget.h"}, Headers: []string{"cuwidget*"},
	}
}

func addOnRow() *catalog.Component {
	row := minimalRow()
	row.Origin = catalog.AddOn
	return row
}

func fullRow() *catalog.Component {
	row := addOnRow()
	row.VersionHeaders = []string{"cuwidget.h"}
	row.VersionMacros = []string{"CUWIDGET_MAJOR", "CUWIDGET_MINOR", "CUWIDGET_PATCH"}
	row.PathSettings = []string{"CUWIDGET_INSTALL_PATH"}
	row.VersionSetting = "TF_CUWIDGET_VERSION"
	row.Archive, row.Product = "libcuwidget", "cuwidget"
	row.PinSetting = "HERMETIC_CUWIDGET_VERSION"
	return row
}

const cuwidgetFiles = `
include/cuwidget.h: version CUWIDGET 2.3.1
include/cuwidget/types.h
lib/libcuwidget.so.2: soname needs=libcublasLt.so.12
`

const toolkitWithCublas = `
usr/local/cuda: toolkit 12.4
usr/local/cuda/include/cublas_api.h: version CUBLAS_VER 12.4.5
usr/local/cuda/lib64/lib{cublas,cublasLt}.so.12: soname
`

// generatedTargets is a repository that `cudaconf generate` wrote, with the targets of its libraries.
type generatedTargets struct {
	*testing.T
	dir     string
	targets map[string]fixture.Target
}

func generateTargets(t *testing.T, environ []string, flags ...string) generatedTargets {
	t.Helper()
	dir := t.TempDir()
	got := run(environ, append([]string{"generate", "--out", dir}, flags...)...)
	if got.status != Success {
		t.Fatal(got.stderr)
	}
	return generatedTargets{t, dir, fixture.Targets(t, readFact(t, dir, "components"))}
}

// expect checks an attribute, whose strings are separated by blanks.
func (g generatedTargets) expect(target, attribute, want string) {
	g.Helper()
	fixture.Equal(g, attribute+" of "+target, g.targets[target].Attributes[attribute], strings.Fields(want))
}

// expectFiles also checks that each file or pattern leads to something.
func (g generatedTargets) expectFiles(target, attribute, want string) {
	g.Helper()
	g.expect(target, attribute, want)
	for _, file := range strings.Fields(want) {
		if _, err := os.Stat(filepath.Join(g.dir, "cuda", strings.TrimSuffix(file, "/**"))); err != nil {
			g.Error(err)
		}
	}
}

func (g generatedTargets) expectWorkingCuwidget(cublasLt string) {
	g.Helper()
	const include = "third_party/gpus/cuda/include/"
	g.expectFiles("cuwidget_own_headers", "hdrs", include+"cuwidget.h "+include+"cuwidget/**")
	g.expectFiles("cuwidget", "shared", "cuda/lib/libcuwidget.so.2")
	g.expect("cuwidget", "deps", ":cuwidget_own_headers "+cublasLt)
	g.expect("cuwidget", "tags", "")
	g.expect("cuwidget_headers", "name", "cuwidget_headers")
}

func TestANewRowIsFoundWhereItIsInstalled(t *testing.T) {
	for name, c := range map[string]struct {
		row             func() *catalog.Component
		prefix, further string
		environ         []string
	}{
		"in the toolkit": {row: minimalRow, prefix: "usr/local/cuda"},
		"in a listed prefix": {
			row: minimalRow, prefix: "x", environ: []string{"TF_CUDA_PATHS=/usr/local/cuda,/x"},
		},
		"an add-on in /usr":        {row: addOnRow, prefix: "usr"},
		"an add-on under its name": {row: addOnRow, prefix: "opt/cuwidget"},
		"among many headers":       {row: crowdedRow, prefix: "usr", further: "include: crowd 4100"},
		"by its own settings": {
			row: fullRow, prefix: "x", environ: []string{"CUWIDGET_INSTALL_PATH=/x/lib", "TF_CUWIDGET_VERSION=2.3"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			addRow(t, c.row)
			root := fixture.Build(t, toolkitWithCublas+"in "+c.prefix+cuwidgetFiles+c.further).Root
			generated := generateTargets(t, c.environ, "--root", root, "--os", "linux")
			generated.expectWorkingCuwidget(":cublasLt")
			generated.expect("cudart_own_headers", "hdrs", "third_party/gpus/cuda/include/cuda.h")
		})
	}
}

// crowdedRow names its directory of headers exactly, since wildcards find nothing in a directory too large to list.
func crowdedRow() *catalog.Component {
	row := addOnRow()
	row.Headers = []string{"cuwidget*.h", "cuwidget"}
	return row
}

func TestANewRowThatIsMissingBreaksOnlyItsUsers(t *testing.T) {
	for name, row := range map[string]func() *catalog.Component{
		"minimal": minimalRow,
		"add-on":  addOnRow,
		"full":    fullRow,
	} {
		t.Run(name, func(t *testing.T) {
			addRow(t, row)
			root := fixture.Build(t, toolkitWithCublas).Root
			generated := generateTargets(t, nil, "--root", root, "--os", "linux")
			generated.expect("cuwidget", "tags", "manual")
			problem := strings.Join(generated.targets["cuwidget_own_headers"].Attributes["problem"], "")
			fixture.Contains(t, "the problem", problem, "cuWIDGET was not found", "cuwidget.h", "Fix: Install it")
			fixture.Contains(t, "the doctor's report", run(nil, "doctor", "--json", "--root", root).stdout, "cuWIDGET")
		})
	}
}

func TestANewRowOnWindows(t *testing.T) {
	addRow(t, addOnRow)
	root := fixture.Build(t, `
in cuda
bin/{nvcc.exe,cudart64_12.dll,cuwidget.dll}
include/cuda.h: cuda 12.4
include/cuwidget.h
lib/x64/{cudart,cuwidget}.lib`).Root
	generated := generateTargets(t, []string{`CUDA_PATH=C:\cuda`}, "--root", root, "--os", "windows")
	generated.expectFiles("cuwidget", "import_library", "cuda/lib/cuwidget.lib")
	generated.expectFiles("cuwidget", "shared", "cuda/dll/cuwidget/cuwidget.dll")
}

func TestANewRowOfTheWrongVersionIsRefused(t *testing.T) {
	addRow(t, fullRow)
	root := fixture.Build(t, toolkitWithCublas+"in usr"+cuwidgetFiles).Root
	got := run([]string{"TF_CUWIDGET_VERSION=1"}, "detect", "--root", root, "--os", "linux")
	fixture.Equal(t, "the status", got.status, Misconfigured)
	fixture.Contains(t, "the message", got.stderr, "TF_CUWIDGET_VERSION=1 asks for a cuWIDGET", "holds cuWIDGET 2.3.1")
}

// lockWithMirror pins CUDA 12.4, and whatever else the variables say, from a mirror that has cuBLAS and cuWIDGET.
func lockWithMirror(t *testing.T, variables ...string) (file string, environ []string) {
	t.Helper()
	mirror := fixture.Build(t, `
cuda/redist/{cuda_cudart,cuda_nvcc,libcublas}-archive.tar.xz
cuwidget/redist/libcuwidget-archive.tar.xz`)
	entry := func(name, release string) string {
		const format = `%q: {"version": %q, "linux-x86_64": %s, "linux-sbsa": %[3]s}`
		return fmt.Sprintf(format, name, release, archiveJSON(name))
	}
	ofCuda := []string{entry("cuda_cudart", "12.4.1"), entry("cuda_nvcc", "12.4.1"), entry("libcublas", "12.4.5.8")}
	mirror.Write("cuda/redist/redistrib_12.4.0.json", "{"+strings.Join(ofCuda, ",")+"}")
	mirror.Write("cuwidget/redist/redistrib_2.3.1.json", "{"+entry("libcuwidget", "2.3.1.0")+"}")
	file = t.TempDir() + "/cuda.lock.json"
	environ = append(variables, "HERMETIC_CUDA_VERSION=12.4", "CUDA_REDIST_MIRRORS=file://"+mirror.Root)
	got := run(environ, "lock", "--out", file)
	if got.status != Success {
		t.Fatal(got.stderr)
	}
	return file, environ
}

// pinnedFlags unpacks the core of the toolkit, or one library, as the repository rules do.
func pinnedFlags(t *testing.T, lock, archives string) []string {
	root := fixture.Build(t, archives).Root
	return []string{"--root", root, "--os", "linux", "--lock", lock, "--archives", "/archives"}
}

const pinnedCore = "archives/cuda_cudart: toolkit 12.4"

func TestANewRowCanBePinned(t *testing.T) {
	addRow(t, fullRow)
	lock, environ := lockWithMirror(t, "HERMETIC_CUWIDGET_VERSION=2.3.1")
	locked, _ := os.ReadFile(lock)
	fixture.Contains(t, "the lock file", string(locked), `"cuwidget_version": "2.3.1"`)

	groups := t.TempDir()
	got := run(environ, "pins", "--lock", lock, "--out", groups)
	group, _ := os.ReadFile(groups + "/cuwidget.json")
	fixture.Contains(t, "its downloads", got.stderr+string(group), "/cuwidget/redist/libcuwidget-archive.tar.xz")

	main := generateTargets(t, environ, pinnedFlags(t, lock, pinnedCore)...)
	for _, target := range []string{"cuwidget", "cuwidget_headers"} {
		main.expect(target, "actual", "@local_config_cuda_cuwidget//cuda:"+target)
	}

	flags := pinnedFlags(t, lock, "in archives/libcuwidget"+cuwidgetFiles)
	own := generateTargets(t, nil, append(flags, "--library", "cuwidget")...)
	own.expectWorkingCuwidget("@local_config_cuda//cuda:cublasLt")
}

func TestANewRowThatIsNotPinnedSaysWhatToDo(t *testing.T) {
	for want, row := range map[string]func() *catalog.Component{
		"Set HERMETIC_CUWIDGET_VERSION, or the attribute hermetic_cuwidget_version.": fullRow,
		"cuWIDGET cannot be pinned.":           addOnRow,
		"cuWIDGET was not found for CUDA 12.4": minimalRow,
	} {
		t.Run(want, func(t *testing.T) {
			addRow(t, row)
			lock, environ := lockWithMirror(t)
			generated := generateTargets(t, environ, pinnedFlags(t, lock, pinnedCore)...)
			problem := generated.targets["cuwidget_own_headers"].Attributes["problem"]
			fixture.Contains(t, "the problem", strings.Join(problem, ""), want)
		})
	}
}

func TestANewRowReachesTheGeneratedFiles(t *testing.T) {
	addRow(t, fullRow)
	files := codegen.Files()
	for file, pieces := range map[string][]string{
		"cuda/private/repo/generated.bzl": {`"cuwidget",`, `"CUWIDGET_INSTALL_PATH",`, "hermetic_cuwidget_version ="},
		"docs/libraries.md":               {"`cuwidget`", "`cuwidget_headers`"},
		"docs/settings.md":                {"CUWIDGET_INSTALL_PATH", "HERMETIC_CUWIDGET_VERSION"},
	} {
		fixture.Contains(t, file, files[file], pieces...)
	}
	var off map[string]repo.Plan
	if err := json.Unmarshal([]byte(files["cuda/private/repo/off.json"]), &off); err != nil {
		t.Fatal(err)
	}
	targets := fixture.Targets(t, fixture.Fact(t, off["linux"].Files[repo.FactsFile], "components"))
	want := map[string][]string{"name": {"cuwidget"}, "deps": {":cuwidget_own_headers"}}
	fixture.Equal(t, "its target with CUDA off", targets["cuwidget"].Attributes, want)
}
