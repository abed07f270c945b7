package cudaconf

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/fixture"
)

// unsuitableCompilers has a toolkit that accepts no host compiler, and a clang that lacks sm_90.
const unsuitableCompilers = `
cuda: toolkit 12.4
cuda/include/host_config.h: text #if __GNUC__ > 3\n#error\n#endif\n#if __clang_major__ > 2\n#error\n#endif
bin/gcc: gcc 6.3
bin/clang: clang 18.1 sm_80 ptx78
`

func keepingTheToolchain(root string) []string {
	return []string{
		"CUDA_KEEP_CC_TOOLCHAIN=1", "CUDA_TOOLKIT_PATH=" + root + "/cuda", "PATH=" + root + "/bin",
		"TF_CUDA_COMPUTE_CAPABILITIES=sm_90",
	}
}

func TestCudaccCanCheckAKeptToolchainWhateverTheMachineHas(t *testing.T) {
	out := t.TempDir()
	got := run(keepingTheToolchain(fixture.Build(t, unsuitableCompilers).Root), "generate", "--out", out)
	if got.status != Success || strings.Contains(got.stderr, "compiler") {
		t.Fatal(got.stderr)
	}
	var tools config.Toolchain
	for file, part := range map[string]any{
		config.ToolkitFile: &tools.Toolkit, config.KernelsFile: &tools.Kernels, config.ClangFile: &tools.Clang,
	} {
		if err := config.Read(filepath.Join(out, file), part); err != nil {
			t.Fatal(err)
		}
	}
	if tools.Toolkit.NvccProblem != "" || tools.Toolkit.HostLimits.Compilers["gcc"].Newest != 3 {
		t.Errorf("nvcc is not left to be judged by its limits: %+v", tools.Toolkit)
	}
	if len(tools.Kernels.Capabilities) != 1 || tools.Kernels.Request.Empty() {
		t.Errorf("the capabilities are not resolved: %+v", tools.Kernels)
	}
	// cudacc reports this only if the toolchain's compiler is not clang.
	if !strings.Contains(tools.Clang.Problem, "error[unsupported-capability]") || tools.Clang.Named {
		t.Errorf("the machine's clang is not known to be unsuitable: %+v", tools.Clang)
	}
}

func TestTheWorkspaceThatLoadsAConfigurationSaysWhetherTheToolchainIsKept(t *testing.T) {
	out := t.TempDir()
	file := out + "/cuda_configuration.json"
	environ := keepingTheToolchain(fixture.Build(t, unsuitableCompilers).Root)
	saving := run(environ, "save", "--out", out)
	kept := run(environ, "substitutions", "--from", file)
	if saving.status != Success || kept.status != Success {
		t.Fatal(saving.stderr, kept.stderr)
	}
	ours := run(nil, "substitutions", "--from", file)
	if ours.status != Misconfigured || !strings.Contains(ours.stderr, "error[host-compiler-rejected]") {
		t.Errorf("status %d: %s", ours.status, ours.stderr)
	}

	saved, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for old, damaged := range map[string]string{
		`"machine_problems": [`: `"machine_problems": [null,`,
		`"format": 1,`:          `"format": 1, "cross": {"components": {"cudart": null}},`,
	} {
		if err := os.WriteFile(file, []byte(strings.Replace(string(saved), old, damaged, 1)), 0o666); err != nil {
			t.Fatal(err)
		}
		got := run(environ, "substitutions", "--from", file)
		if !strings.Contains(got.stderr, "error[bad-stored-file]") {
			t.Errorf("%s: %s", damaged, got.stderr)
		}
	}
}
