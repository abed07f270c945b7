//go:build e2e

package tensorflow

import (
	"strings"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

func TestEverySpellingCompilesAndEveryTargetBuilds(t *testing.T) {
	w := SharedWorkspace(t).WithConfig("cuda")
	w.Bazel("test", "//surface/...")
	// Wildcards leave out what may be missing. This toolkit lacks only these.
	const absent = "cc-compiler-aarch64|tensorrt|nvonnxparser|cufile|nvjpeg|npp|nvfatbin|nvshmem|" +
		"cutensor|cusparse[lL]t|cudss|cuda_compat|(cublas|cublasLt|cupti|curand|cusolver|cusparse|nvjitlink)_static"
	found := w.WithEnv("TF_NEED_CUDA=1").
		Bazel("query", "let all = @local_config_cuda//... in $all - filter('"+absent+"', $all)")
	targets := SortedMatches(`(?m)^(@.*)$`, found.Text)
	w.Bazel(append([]string{"build", "@local_config_cuda//...", "@local_config_nccl//...",
		"@local_config_tensorrt//..."}, targets...)...)
	w.RunDirectly("surface/config").Has("[12.9] [12] [" + Installed(t, "cuda-12.9") + "]")
}

func TestMacrosAndSettings(t *testing.T) {
	const configured = "configured=True,True archs=sm_80,compute_90 bare newer=y,y,n,y dotted=y,n,n never=n " +
		"Linux,readlink,12.9,9 " +
		"lib64/libcublas.so,lib64/libcudart_static.a,lib64/libcudnn.so.9,extras/CUPTI/lib64/libcupti.so.12.9 "
	const archs = "--cuda-gpu-arch=sm_80 --cuda-include-ptx=sm_90 --cuda-gpu-arch=sm_90 "
	for flags, want := range map[string]string{
		"": "off by_neither :is_cuda_disabled :is_cuda_compiler_nvcc flag=False",
		"--config=cuda --@local_config_cuda//:runtime=static " +
			"--@local_config_cuda//cuda:include_cuda_libs": "on exec static by_nvcc -x cuda -DGOOGLE_CUDA=1 " + archs +
			"-Xcuda-fatbinary=--compress-all -nvcc_options=expt-relaxed-constexpr :is_cuda_enabled " +
			":is_cuda_compiler_nvcc " +
			"cuda:using_nvcc cuda:cuda_tools cuda:any_cuda_libs cuda:cuda_tools_and_libs flag=True",
		"--config=cuda_clang -c opt": "on exec if_clang if_clang_opt by_clang -x cuda -DGOOGLE_CUDA=1 -O3 " +
			"--no-cuda-include-ptx=all " + archs +
			"-Xcuda-fatbinary --compress-all :is_cuda_enabled :is_cuda_compiler_clang cuda:using_clang " +
			"cuda:using_clang_opt cuda:cuda_tools flag=False",
	} {
		w := SharedWorkspace(t).WithEnv("TF_NEED_CUDA=1")
		w.Bazel(append([]string{"build", "//surface:macros"}, strings.Fields(flags)...)...)
		w.Equal("the macros with "+flags, w.Text("bazel-bin/surface/macros.txt").Line(), configured+want)
	}
}

func TestNamesThatOtherProjectsUse(t *testing.T) {
	w := SharedWorkspace(t).WithConfig("cuda")
	w.Edit("WORKSPACE", "\nsycl_configure(", `
load("//surface:copying.bzl", "copying")
copying(name = "copied")
sycl_configure(`)
	w.Bazel("build", "//surface:libexported.so", "//surface:own_architecture", "@copied//:list")
	w.WantImages("surface/libexported.so", "sm_80.cubin sm_90.cubin sm_90.ptx")
	w.WantImages("surface/libown_architecture.a", "sm_86.cubin")
	w.Text("bazel-bin/external/copied/list.txt").
		Has("out/api/library.cuh", "out/one.h", "rest/system/table.def").Lacks("same.c")
}

func TestOwnTemplates(t *testing.T) {
	w := SharedWorkspace(t).WithConfig("cuda")
	w.Write("own/windows.tpl", "\ufeff"+strings.ReplaceAll(w.Read("own/BUILD.tpl"), "\n", "\r\n"))
	w.Configure(`templates = {"cuda/BUILD": "//own:windows.tpl", "notes.txt": "//own:notes.tpl"}`)
	w.Bazel("test", "//own:from_2016", "@local_config_cuda//cuda:cublas_headers")
	w.Text(w.OutputBase + "/external/local_config_cuda/notes.txt").Has("cudnn=libcudnn.so.9 " +
		"again=libcudnn.so.9 kept=%{cudnn_lib} 100% %{ not a key")

	w.Configure(`templates = {"typo.txt": "//own:typo.tpl"}`)
	w.BazelFails("build", "//smoke:cpu").Has("//own:typo.tpl, line 2: there is no key %{cudart_lbi}")
	for _, key := range []string{
		"%{cuda-version}", "%<cuda.version>", "%{}", "%{cuda_version)", `%{"cuda_version"}`,
		"%{component_targets}", "%{repository_fields}", // A key of an earlier release, and one of the stock templates.
	} {
		w.Edit("own/typo.tpl", w.Read("own/typo.tpl"), "%%{a-b} %{\"exe\": 1} "+key)
		w.BazelFails("build", "//smoke:cpu").Has("error[bad-template]", "line 1: there is no key "+key)
	}
	w.Configure(`templates = {"cuda/include/crt/host_config.h": "//own:notes.tpl"}`)
	w.BazelFails("build", "//smoke:cpu").Has("which is the toolkit's")
}

func TestVariablesOverrideAttributes(t *testing.T) {
	w := SharedWorkspace(t).WithEnv("CUDA_TOOLKIT_PATH=", "TF_CUDA_COMPUTE_CAPABILITIES=").WithConfig("cuda")
	w.Configure(`toolkit_path = "` + Installed(t, "cuda-12.9") + `", compute_capabilities = ["sm_75", "8.6"]`)
	w.Bazel("build", "//smoke:kernel")
	w.WantImages("smoke/libkernel.a", "sm_75.cubin sm_86.cubin sm_86.ptx")
	w.WithEnv("TF_CUDA_COMPUTE_CAPABILITIES=sm_89").Bazel("build", "//smoke:kernel")
	w.WantImages("smoke/libkernel.a", "sm_89.cubin")
}

func TestASavedConfigurationIsUsedWithNoDetection(t *testing.T) {
	w := SharedWorkspace(t).WithConfig("cuda")
	Succeeds(t, Cudaconf(ToolkitEnv(t, "cuda-12.9"), "TF_CUDA_COMPUTE_CAPABILITIES=sm_86", "save",
		"--out", w.Path("saved")))
	w = w.WithEnv("TF_CUDA_CONFIG_REPO=//saved", "CUDA_TOOLKIT_PATH=/nowhere")
	w.Bazel("run", "//smoke:small").Has("kernels by nvcc")
	w.WantImages("smoke/small", "sm_86.cubin")
	w.Edit("saved/cuda_configuration.json", `"format": 1`, `"format": 99`)
	w.BazelFails("build", "//smoke:small").Has("has format 99", "Upgrade cuda_configure")
}
