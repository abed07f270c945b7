//go:build e2e && matrix

package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"cuda_configure/go/internal/fixture"
)

const windowsToolkit = "C:/Program Files/NVIDIA GPU Computing Toolkit/CUDA/v11.2"

var windowsOf2021 = []string{
	"TF_CUDA_VERSION=11.2", "TF_CUDNN_VERSION=8",
	"TF_CUDA_COMPUTE_CAPABILITIES=sm_35,sm_50,sm_60,sm_70,sm_75,compute_80",
	"CUDA_TOOLKIT_PATH=" + windowsToolkit, "CUDNN_INSTALL_PATH=" + windowsToolkit,
}

func addLayout(t *testing.T, root, name string) {
	archive := must(txtar.ParseFile(checkout + "/testdata/layouts/" + name + ".txtar"))
	(&fixture.Tree{TB: t, Root: root}).Add(string(archive.Files[0].Data))
}

// foreign configures a workspace for a fixture of another system, which Bazel can analyse and not build.
func foreign(t *testing.T, flavour, system, layout, constraint string) *workspace {
	root := tempDir(t)
	addLayout(t, root, layout)
	w := newWorkspace(t, flavour).with("CUDA_TOOLKIT_PATH=")
	w.configure(`root = "` + root + `", os = "` + system + `"`)
	w.write("foreign/BUILD", `platform(name = "foreign",
    constraint_values = ["@platforms//cpu:x86_64", "@platforms//os:`+constraint+`"])`)
	return w
}

func (w *workspace) actions(mnemonic, target string, flags ...string) output {
	w.Helper()
	found := w.bazel(append([]string{"aquery", "--include_param_files", `mnemonic("` + mnemonic + `", ` + target + `)`},
		flags...)...)
	found.text = strings.Join(strings.Fields(strings.NewReplacer("\\\n", "", "'", "").Replace(found.text)), " ")
	return found
}

func TestMatrixBazelAnalysesTheWindowsRepository(t *testing.T) {
	byFlavour := map[string][]string{"4.2.2": {"--cpu=x64_windows", "--host_cpu=k8"},
		"7.7.1": {"--platforms=//foreign", "--extra_execution_platforms=//foreign"}}
	for flavour, platform := range byFlavour {
		t.Run(flavour, func(t *testing.T) {
			w := foreign(t, flavour, "windows", "windows-2021", "windows").with(windowsOf2021...).
				under("win-cuda", append(platform,
					"--features=-compiler_param_file")...) // aquery cannot show what is in that file.
			w.bazel("build", "--nobuild", "@local_config_cuda//cuda:cuda", "@local_config_cuda//cuda:cuda_driver",
				"@local_config_cuda//cuda:cupti_dsos", "//runtime:asks_for_static")
			w.actions("CppCompile", "//smoke:kernel").
				has("crosstool/nvcc/cudacc.exe", "/showIncludes", " /MD ", "-x cuda", "--cuda-gpu-arch=sm_35",
					"--cuda-include-ptx=sm_80", "kernel.obj /c smoke/kernel.cu").
				lacks("-fPIC", "-MF")
			if !strings.HasPrefix(w.read(w.outputBase+"/external/local_config_cuda/crosstool/nvcc/cudacc.exe"), "MZ") {
				t.Error("cudacc is not for the machine that would run it")
			}
			w.actions("CppCompile", "//smoke:kernel", "-c", "dbg", "--features=static_link_msvcrt").has(" /MTd ")
			w.actions("CppLink", "//smoke:versions").
				has("x64/link.exe", "/OUT:", "versions.exe", "cuda/lib/cudart.lib", "cuda/lib/cudnn.lib",
					"cuda/lib/cublasLt.lib").lacks("-lrt", "rpath")
			w.actions(".*", "//smoke:versions").
				has("smoke/cudart64_110.dll", "smoke/cudnn64_8.dll", "smoke/cudnn_ops_infer64_8.dll")
			w.actions("CppArchive|CppLink", "//smoke:kernel").has("x64/lib.exe", "kernel.lib")
		})
	}
}

func TestMatrixBazelAnalysesTheMacRepository(t *testing.T) {
	byFlavour := map[string][]string{"4.2.2": {"--cpu=darwin", "--host_cpu=k8"},
		"7.7.1": {"--platforms=//foreign", "--extra_execution_platforms=//foreign"}}
	for flavour, platform := range byFlavour {
		t.Run(flavour, func(t *testing.T) {
			w := foreign(t, flavour, "darwin", "macos", "osx").with("CUDA_TOOLKIT_PATH=/Developer/NVIDIA/CUDA-8.0").
				under("cuda", platform...)
			w.actions("CppCompile", "//smoke:kernel").has("crosstool/nvcc/cudacc", "-x cuda", "--cuda-gpu-arch=sm_20").
				lacks("-fno-canonical-system-headers")
			w.actions("CppLink", "//smoke:versions").
				has("@loader_path/", "cuda_libraries", "cudart.8.0", "cudnn.6", "-lc++").lacks("$ORIGIN", "relro")
			w.actions("CppLink", "//runtime:asks_for_static").has("libcudart_static.a", "-lpthread").lacks("-lrt")
			w.actions("CppArchive|CppLink", "//smoke:kernel").has("/usr/bin/libtool", "-static")
		})
	}
}

// wine is a C: drive with the set-up of 2021, whose compilers are stand-ins that record their arguments.
type wine struct {
	*testing.T
	prefix, drive string
}

func newWine(t *testing.T) wine {
	w := wine{T: t, prefix: tempDir(t) + "/wine"}
	w.drive = w.prefix + "/drive_c"
	succeeds(t, exec.Command("cp", "-a", part(t, "wine"), w.prefix))
	t.Cleanup(func() {
		stop := exec.Command("wineserver", "--kill")
		stop.Env = append(os.Environ(), "WINEPREFIX="+w.prefix)
		_ = stop.Run()
	})
	addLayout(t, w.drive, "windows-2021")
	build := exec.Command("go", "build", "-o", w.drive+"/", "../cmd/cudaconf", "../cmd/cudacc", "./testdata/standin")
	build.Env = append(os.Environ(), "GOOS=windows", "GOARCH=amd64")
	succeeds(t, build)
	programs := must(filepath.Glob(w.drive + "/Program Files*/Microsoft Visual " +
		"Studio/*/*/VC/Tools/MSVC/*/bin/*/x64/cl.exe"))
	succeeds(t, exec.Command("mkdir", w.drive+"/Program Files (x86)/Microsoft Visual Studio/Installer"))
	standIns := append(programs, w.drive+windowsToolkit[2:]+"/bin/nvcc.exe",
		w.drive+"/Program Files (x86)/Microsoft Visual Studio/Installer/vswhere.exe")
	for _, program := range standIns {
		succeeds(t, exec.Command("cp", w.drive+"/standin.exe", program))
	}
	return w
}

func (w wine) command(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command("wine", args...)
	cmd.Dir = w.drive + dir
	cmd.Env = append(append([]string{"WINEPREFIX=" + w.prefix, "WINEDEBUG=-all"}, cleanEnvironment()...),
		windowsOf2021...)
	return cmd
}

func TestMatrixTheWindowsProgramsUnderWine(t *testing.T) {
	w := newWine(t)
	succeeds(t, w.command("", `C:\cudaconf.exe`, "detect")).
		has(`"os": "windows"`, `"soname": "cudart64_110.dll"`, `"version": "11.2.152"`, `"chosen_by": "vswhere"`,
			`"version": "19.29.30133"`, windowsToolkit+"/lib/x64/cudnn.lib")
	succeeds(t, w.command("", `C:\cudaconf.exe`, "doctor")).has("trial compile passed")

	const execroot, repository = "/My Work", "/external/local_config_cuda"
	var generated struct{ Substitutions map[string]string }
	if err := json.Unmarshal(must(w.command("", `C:\cudaconf.exe`, "generate", "--out",
		"C:"+execroot+repository).Output()), &generated); err != nil {
		t.Fatal(err)
	}
	if got := generated.Substitutions["%{cudart_version}"]; got != "64_110" {
		t.Errorf("%%{cudart_version} is %q", got)
	}
	succeeds(t, exec.Command("find", w.drive+execroot)).
		has("cuda/cuda/lib/cudart.lib", "cuda/dll/cudart/cudart64_110.dll", "third_party/gpus/cuda/include/cuda.h",
			"toolkit/cuda/bin/nvcc.exe")
	succeeds(t, exec.Command("cp", w.drive+"/cudacc.exe", w.drive+execroot+repository+"/crosstool/nvcc/"))

	cudacc := func(args ...string) output {
		return succeeds(t, w.command(execroot,
			append([]string{`external\local_config_cuda\crosstool\nvcc\cudacc.exe`}, args...)...))
	}
	params := "/nologo\r\n/showIncludes\r\n/MD\r\n\"/DTEXT=\\\"a, b\\\"\"\r\n" +
		strings.Repeat("\"/IC:\\a long\\include directory\"\r\n", 2000)
	(&fixture.Tree{TB: t, Root: w.drive + execroot}).Write("k.params",
		params+"-x\r\ncuda\r\n/Fok.obj\r\n/c\r\nk.cc\r\n")
	(&fixture.Tree{TB: t, Root: w.drive + execroot}).Write("a.params", params+"/Foa.obj\r\n/c\r\na.cc\r\n")
	cudacc("@k.params").
		has("nvcc.exe got [-ccbin] [C:/Program Files (x86)/Microsoft Visual Studio/2019/",
			"[-gencode=arch=compute_35,code=sm_35]", "[-gencode=arch=compute_80,code=compute_80]",
			"[--use-local-env]", "[-Xcompiler] [-MD]", "[-x] [cu] [k.cc] [-o] [k.obj]", `"/DTEXT=\"a, b\""`).
		hasOnce(`Note: including file: C:\My Work\mine.h`).lacks(`toolkit\cuda\include\cuda.h`)
	cudacc("@a.params").
		has("cl.exe got [@a.obj.cudacc.tmp/0.rsp]", `"/DTEXT=\"a, b\""`, `"/IC:\a long\include directory"`)
	cudacc("/c", "/DX=a b", "a.cc").has("cl.exe got [/c] [/DX=a b] [a.cc]")
}
