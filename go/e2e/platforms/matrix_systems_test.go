//go:build e2e && matrix

package platforms

import (
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	. "cuda_configure/go/e2e/harness"
	"cuda_configure/go/internal/fixture"
)

const windowsToolkit = "C:/Program Files/NVIDIA GPU Computing Toolkit/CUDA/v11.2"

var windowsOf2021 = []string{
	"TF_CUDA_VERSION=11.2", "TF_CUDNN_VERSION=8",
	"TF_CUDA_COMPUTE_CAPABILITIES=sm_35,sm_50,sm_60,sm_70,sm_75,compute_80",
	"CUDA_TOOLKIT_PATH=" + windowsToolkit, "CUDNN_INSTALL_PATH=" + windowsToolkit,
}

func addLayout(t testing.TB, root, name string) {
	archive := Must(txtar.ParseFile(Checkout + "/testdata/layouts/" + name + ".txtar"))
	(&fixture.Tree{TB: t, Root: root}).Add(string(archive.Files[0].Data))
}

// foreignSystem configures a workspace for a fixture of another system, which Bazel can analyse and not build.
// It returns the flags that select that system.
func foreignSystem(w *Workspace, system, layout, constraint, cpu string) string {
	root := TempDir(w)
	addLayout(w, root, layout)
	w.Configure(`root = "` + root + `", os = "` + system + `"`)
	w.Write("foreign/BUILD", `platform(name = "foreign",
    constraint_values = ["@platforms//cpu:x86_64", "@platforms//os:`+constraint+`"])`)
	if w.BazelVersion == "4.2.2" {
		return "--host_cpu=k8 --cpu=" + cpu
	}
	return "--platforms=//foreign --extra_execution_platforms=//foreign"
}

func forWindows(w *Workspace) *Workspace {
	platform := foreignSystem(w, "windows", "windows-2021", "windows", "x64_windows")
	// aquery cannot show the content of a compiler's parameter file.
	return w.WithEnv(windowsOf2021...).WithConfig("win-cuda", platform, "--features=-compiler_param_file")
}

func TestMatrixBazelAnalysesTheWindowsRepository(t *testing.T) {
	EachBazel(t, "4.2.2 7.7.1", func(w *Workspace) {
		w = forWindows(w)
		w.Bazel("build", "--nobuild", "@local_config_cuda//cuda:cuda", "@local_config_cuda//cuda:cuda_driver",
			"@local_config_cuda//cuda:cupti_dsos", "//runtime:asks_for_static")
		w.Actions("CppCompile", "//smoke:kernel").
			Has("crosstool/nvcc/cudacc.exe", "/showIncludes", " /MD ", "-x cuda", "--cuda-gpu-arch=sm_35",
				"--cuda-include-ptx=sm_80", "kernel.obj /c smoke/kernel.cu").
			Lacks("-fPIC", "-MF")
		if !strings.HasPrefix(w.Read(w.OutputBase+"/external/local_config_cuda/crosstool/nvcc/cudacc.exe"), "MZ") {
			w.Error("cudacc is not for the machine that would run it")
		}
		w.Actions("CppCompile", "//smoke:kernel", "-c", "dbg", "--features=static_link_msvcrt").Has(" /MTd ")
		w.Actions("CppLink", "//smoke:versions").
			Has("x64/link.exe", "/OUT:", "versions.exe", "cuda/lib/cudart.lib", "cuda/lib/cudnn.lib",
				"cuda/lib/cublasLt.lib").Lacks("-lrt", "rpath")
		w.Actions(".*", "//smoke:versions").
			Has("smoke/cudart64_110.dll", "smoke/cudnn64_8.dll", "smoke/cudnn_ops_infer64_8.dll")
		w.Actions("CppArchive|CppLink", "//smoke:kernel").Has("x64/lib.exe", "kernel.lib")
	})
}

func TestMatrixBazelAnalysesTheMacRepository(t *testing.T) {
	EachBazel(t, "4.2.2 7.7.1", func(w *Workspace) {
		platform := foreignSystem(w, "darwin", "macos", "osx", "darwin")
		w = w.WithEnv("CUDA_TOOLKIT_PATH=/Developer/NVIDIA/CUDA-8.0").WithConfig("cuda", platform)
		w.Actions("CppCompile", "//smoke:kernel").Has("crosstool/nvcc/cudacc", "-x cuda", "--cuda-gpu-arch=sm_20").
			Lacks("-fno-canonical-system-headers")
		w.Actions("CppLink", "//smoke:versions").
			Has("@loader_path/", "cuda_libraries", "cudart.8.0", "cudnn.6", "-lc++").Lacks("$ORIGIN", "relro")
		w.Actions("CppLink", "//runtime:asks_for_static").Has("libcudart_static.a", "-lpthread").Lacks("-lrt")
		w.Actions("CppArchive|CppLink", "//smoke:kernel").Has("/usr/bin/libtool", "-static")
	})
}

// wine is a C: drive with testdata/layouts/windows-2021.txtar. Its compilers are stand-ins that print their arguments.
type wine struct {
	prefix, drive string
}

func newWine(t *testing.T) wine {
	w := wine{prefix: TempDir(t) + "/wine"}
	w.drive = w.prefix + "/drive_c"
	Run(t, "cp", "-a", Installed(t, "wine"), w.prefix)
	t.Cleanup(func() {
		stop := exec.Command("wineserver", "--kill")
		stop.Env = append(os.Environ(), "WINEPREFIX="+w.prefix)
		_ = stop.Run()
	})
	addLayout(t, w.drive, "windows-2021")
	build := exec.Command("go", "build", "-o", w.drive+"/", AllPrograms, "./testdata/standin")
	build.Env = append(os.Environ(), "GOOS=windows", "GOARCH=amd64")
	Succeeds(t, build)
	programs := Glob(w.drive + "/Program Files*/Microsoft Visual Studio/*/*/VC/Tools/MSVC/*/bin/*/x64/cl.exe")
	Run(t, "mkdir", w.drive+"/Program Files (x86)/Microsoft Visual Studio/Installer")
	standIns := append(programs, w.drive+windowsToolkit[2:]+"/bin/nvcc.exe",
		w.drive+"/Program Files (x86)/Microsoft Visual Studio/Installer/vswhere.exe")
	for _, program := range standIns {
		Run(t, "cp", w.drive+"/standin.exe", program)
	}
	return w
}

func (w wine) command(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command("wine", args...)
	cmd.Dir = w.drive + dir
	cmd.Env = append(append([]string{"WINEPREFIX=" + w.prefix, "WINEDEBUG=-all"}, CleanEnvironment()...),
		windowsOf2021...)
	return cmd
}

func TestMatrixTheWindowsProgramsUnderWine(t *testing.T) {
	w := newWine(t)
	Succeeds(t, w.command("", `C:\cudaconf.exe`, "detect")).
		Has(`"os": "windows"`, `"soname": "cudart64_110.dll"`, `"version": "11.2.152"`, `"chosen_by": "vswhere"`,
			`"version": "19.29.30133"`, windowsToolkit+"/lib/x64/cudnn.lib")
	Succeeds(t, w.command("", `C:\cudaconf.exe`, "doctor")).Has("trial compile passed")

	const execroot, repository = "/My Work", "/external/local_config_cuda"
	var generated struct{ Substitutions map[string]string }
	if err := json.Unmarshal(Must(w.command("", `C:\cudaconf.exe`, "generate", "--out",
		"C:"+execroot+repository).Output()), &generated); err != nil {
		t.Fatal(err)
	}
	fixture.Equal(t, "%{cudart_version}", generated.Substitutions["%{cudart_version}"], "64_110")
	Run(t, "find", w.drive+execroot).
		Has("cuda/cuda/lib/cudart.lib", "cuda/dll/cudart/cudart64_110.dll", "third_party/gpus/cuda/include/cuda.h",
			"toolkit/cuda/bin/nvcc.exe")
	Run(t, "cp", w.drive+"/cudacc.exe", w.drive+execroot+repository+"/crosstool/nvcc/")

	cudacc := func(args ...string) Output {
		return Succeeds(t, w.command(execroot,
			append([]string{`external\local_config_cuda\crosstool\nvcc\cudacc.exe`}, args...)...))
	}
	params := "/nologo\r\n/showIncludes\r\n/MD\r\n\"/DTEXT=\\\"a, b\\\"\"\r\n" +
		strings.Repeat("\"/IC:\\a long\\include directory\"\r\n", 2000)
	WriteFile(t, w.drive+execroot+"/k.params", params+"-x\r\ncuda\r\n/Fok.obj\r\n/c\r\nk.cc\r\n")
	WriteFile(t, w.drive+execroot+"/a.params", params+"/Foa.obj\r\n/c\r\na.cc\r\n")
	cudacc("@k.params").Has("nvcc.exe got [-ccbin] [C:/Program Files (x86)/Microsoft Visual Studio/2019/",
		"[-gencode=arch=compute_35,code=sm_35]", "[-gencode=arch=compute_80,code=compute_80]",
		"[--use-local-env]", "[-Xcompiler] [-MD]", "[-x] [cu] [k.cc] [-o] [k.obj]", `"/DTEXT=\"a, b\""`).
		HasOnce(`Note: including file: C:\My Work\mine.h`).Lacks(`toolkit\cuda\include\cuda.h`)
	cudacc("@a.params").
		Has("cl.exe got [@a.obj.cudacc.tmp/0.rsp]", `"/DTEXT=\"a, b\""`, `"/IC:\a long\include directory"`)
	cudacc("/c", "/DX=a b", "a.cc").Has("cl.exe got [/c] [/DX=a b] [a.cc]")
}

func TestMatrixVisualCxxWritesDebugFilesAndKeysOnlyKernels(t *testing.T) {
	w := forWindows(NewWorkspace(t, "7.7.1"))
	w.Actions("CppCompile", "//cc_features:plain").Lacks("/std:", "--cudacc-key")
	w.Actions("CppCompile", "//cc_features:kernel").Has("--cudacc-key")
	w.Actions("CppLink", "//cc_features:plain").Has("/DEBUG", "plain.pdb")
}

func TestMatrixCrossBuildForArm(t *testing.T) {
	libraries := TempDir(t)
	w := SharedWorkspace(t).WithEnv("CUDA_CROSS_TARGET=jetson", "CUDA_CROSS_PATHS="+libraries,
		"TF_CUDA_COMPUTE_CAPABILITIES=sm_87").WithConfig("cuda")
	w.WritePackage("arm",
		`platform(name = "arm", constraint_values = ["@platforms//cpu:aarch64", "@platforms//os:linux"])`)
	w.Bazel("run", "//smoke:small").Has("kernels by nvcc")
	w = w.WithConfig("cuda", "--platforms=//arm", "--platform_suffix=arm")
	w.Bazel("build", "//smoke:kernel")
	w.Inspect("smoke/libkernel.a", "readelf", "-h").Has("AArch64")
	w.WantImages("smoke/libkernel.a", "sm_87.cubin")
	w.BazelFails("build", "//smoke:small").Has("it is for x86_64, not aarch64", "CUDA_CROSS_PATHS")

	// No runtime for Arm can be installed here, so this one has only the names.
	var functions string
	for _, name := range strings.Fields("cudaGetErrorName cudaLaunchKernel __cudaPopCallConfiguration " +
		"__cudaPushCallConfiguration __cudaRegisterFatBinary " +
		"__cudaRegisterFatBinaryEnd __cudaRegisterFunction __cudaUnregisterFatBinary __cudaInitModule") {
		functions += "void " + name + "(void) {}\n"
	}
	lib := libraries + "/targets/aarch64-linux/lib"
	w.Write(lib+"/cudart.c", functions)
	Run(t, "aarch64-linux-gnu-gcc", "-shared", "-Wl,-soname,libcudart.so.12", "-o",
		lib+"/libcudart.so.12", lib+"/cudart.c")
	w.WithEnv("CUDA_CROSS_PATHS="+lib).Bazel("build", "//smoke:small")
	w.Inspect("smoke/small", "readelf", "-hd").Has("AArch64", "[libcudart.so.12]")
}
