//go:build e2e && matrix

package versions

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

func TestMatrixBazelReleases(t *testing.T) {
	EachBazel(t, "4.2.2 6.5.0 7.7.1 7.7.1-bzlmod", func(w *Workspace) {
		w = w.WithEnv("CUDA_TOOLKIT_PATH=", "TF_CUDA_COMPUTE_CAPABILITIES=sm_90")
		w.Configure(`toolkit_path = ["` + Installed(w, "cuda-12.9") + `"], ` +
			`templates = {"notes.txt": "//own:notes.tpl"}`)
		w.Bazel("build", "//surface:config")
		w.RunDirectly("surface/config").Has("[] [] []")
		w.BazelFails("build", "//smoke:small").Has("build:cuda --repo_env=TF_NEED_CUDA=1")
		w.EachConfig(func(w *Workspace, compiler string) {
			w.Bazel("test", "//smoke:all", "//headers:all", "//linking:all", "//surface:libraries",
				"//surface:macros", "//runtime:opens_cupti", "//runtime:names_its_library",
				"//flags:arrive", "//flags:dynamic")
			w.RunDirectly("smoke/versions").Has("kernels by " + compiler)
			w.Bazel("build", "--@local_config_cuda//:archs=sm_86", "//smoke:plain")
			w.WantImages("smoke/libplain.a", "sm_86.cubin")
		})
		w.WithConfig("cuda").Bazel("run", "@local_config_cuda//:doctor").Has("No problems found")
	})
}

// bazelrcOf2017 is as TensorFlow wrote it then: variables through --action_env, clang preferred, and no sandbox.
const bazelrcOf2017 = `
build:cuda --crosstool_top=@local_config_cuda//crosstool:toolchain --define=using_cuda=true
build:cuda --define=using_cuda_nvcc=true --define=using_cuda_clang=false
build:cuda_clang --crosstool_top=@local_config_cuda//crosstool:toolchain --define=using_cuda=true
build:cuda_clang --define=using_cuda_clang=true
build --spawn_strategy=standalone --genrule_strategy=standalone
build --action_env TF_NEED_CUDA="1" --action_env TF_CUDA_CLANG="1" --action_env TF_CUDNN_VERSION=""
build --action_env TF_CUDA_VERSION="12.9"
build --action_env CLANG_CUDA_COMPILER_PATH="/usr/bin/clang-19" --action_env GCC_HOST_COMPILER_PATH="/usr/bin/gcc"
build --action_env CUDA_TOOLKIT_PATH="%[1]s" --action_env CUDNN_INSTALL_PATH="%[1]s"
build --action_env TF_CUDA_COMPUTE_CAPABILITIES="6.1"
`

func TestMatrixBazelrcOf2017(t *testing.T) {
	EachBazel(t, "4.2.2 7.7.1", func(w *Workspace) {
		w.Env = nil
		w.Write(".bazelrc", fmt.Sprintf(bazelrcOf2017, Installed(w, "cuda-12.9")))
		w.Bazel("build", "//surface:config")
		w.RunDirectly("surface/config").Has("[12.9] [12]")
		w.EachConfig(func(w *Workspace, compiler string) {
			w.Bazel("build", "//smoke:versions")
			w.RunDirectly("smoke/versions").Has("kernels by " + compiler)
			w.WantImages("smoke/_objs/kernel/kernel.pic.o", "sm_61.cubin sm_61.ptx")
		})
	})
}

func TestMatrixWhatWasWrittenForTheReleaseStillBuildsWithClang(t *testing.T) {
	checkReleased(releasedWorkspace(t, firstRelease), "cuda_clang")
}

func TestMatrixPinnedByCommit(t *testing.T) {
	w := NewWorkspace(t, "7.7.1")
	commit := Run(t, "git", "rev-parse", "HEAD").Line()
	w.Write("WORKSPACE", fmt.Sprintf(`load("@bazel_tools//tools/build_defs/repo:git.bzl", "git_repository")
git_repository(name = "cuda_configure", remote = "file://%s", commit = "%s")`+ConfigureAll, Checkout, commit, ""))
	w.WithConfig("cuda").Bazel("run", "//smoke:small").Has("kernels by nvcc")
}

func TestMatrixPinnedByReleaseArchiveWithoutGo(t *testing.T) {
	first, second := TempDir(t), TempDir(t)
	for _, dir := range []string{first, second} {
		Run(t, Checkout+"/tools/release", "1.2.3", dir)
	}
	archive := "/cuda_configure-1.2.3.tar.gz"
	if ReadFile(first+archive) != ReadFile(second+archive) {
		t.Error("two archives of the same sources differ")
	}
	Run(t, "tar", "-xf", first+archive, "-C", second, "--strip-components=1")
	Run(t, second+"/bin/linux_amd64/cudaconf", "--version").Has("cudaconf 1.2.3")
	magics := map[string]string{"linux_arm64/cudacc": "\x7fELF", "windows_amd64/cudaconf.exe": "MZ",
		"darwin_arm64/cudaconf": "\xcf\xfa\xed\xfe"}
	for file, magic := range magics {
		if !strings.HasPrefix(ReadFile(second+"/bin/"+file), magic) {
			t.Errorf("%s is not for its system", file)
		}
	}

	snippets := strings.Split(ReadFile(first+"/cuda_configure-1.2.3.md"), "```")
	byVersion := map[string][2]string{"4.2.2": {"WORKSPACE", snippets[1]},
		"7.7.1-bzlmod": {"MODULE.bazel", snippets[3]}}
	for bazelVersion, pin := range byVersion {
		t.Run(bazelVersion, func(t *testing.T) {
			w := NewWorkspace(t, bazelVersion).WithEnv(PathWithoutGo(t))
			content := strings.TrimPrefix(pin[1], "starlark")
			if bazelVersion == "4.2.2" {
				content = strings.Replace(content, ", "+KeepAttributes, "", 1)
			} else {
				content += `bazel_dep(name = "rules_cc", version = "0.0.17")` + "\n" +
					`bazel_dep(name = "platforms", version = "0.0.10")`
			}
			w.Write(pin[0], content)
			w.WithConfig("cuda").Bazel("run", "//smoke:small").Has("kernels by nvcc")
		})
	}
	t.Run("rules_cuda", func(t *testing.T) {
		w := RulesCudaWorkspace(t, "7.7.1-bzlmod", "").WithEnv(PathWithoutGo(t), "CUDA_PATH="+Installed(t, "cuda-12.9"))
		others := regexp.MustCompile(`(?m)^.*(module_name = "(cuda_configure|rules_cuda)"|"cuda_configure"\)).*$`).
			ReplaceAllString(w.Read("MODULE.bazel"), "")
		ours, _, _ := strings.Cut(snippets[3], "cuda = ")
		w.Write("MODULE.bazel", others+strings.ReplaceAll(ours+snippets[5], "starlark", ""))
		w.Bazel("test", "//app:both")
	})
}
