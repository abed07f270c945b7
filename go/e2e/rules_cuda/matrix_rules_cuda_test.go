//go:build e2e && matrix

package rules_cuda

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

func TestMatrixRulesCudaOnBazel8(t *testing.T) {
	checkRulesCuda(RulesCudaWorkspace(t, "8.7.0-bzlmod", "").WithEnv("CUDA_PATH=" + Installed(t, "cuda-12.9")))
}

func TestMatrixRulesCudaDownloadsAToolkit(t *testing.T) {
	m := MirrorOf(t, "12.9")
	url := m.URL + "/cuda/redist/redistrib_12.9.0.json"
	manifest := fmt.Sprintf(`name = "redist", version = "12.9.0", urls = [%q], sha256 = %q`, url,
		ChecksumOf(m.Dir+"/cuda/redist/redistrib_12.9.0.json"))
	components := ""
	for _, name := range []string{"cccl", "cudart", "nvcc"} {
		file := Glob(m.Dir + "/cuda/redist/cuda_" + name + "/*/*")[0]
		top, _, _ := strings.Cut(filepath.Base(file), ".tar")
		integrity := base64.StdEncoding.EncodeToString(Must(hex.DecodeString(ChecksumOf(file))))
		const format = `cuda.component(name = "my_%s", url = "file://%s", integrity = "sha256-%s", strip_prefix = %q)`
		components += fmt.Sprintf(format, name, file, integrity, top) + "\n"
	}
	const mapping = `{"cccl": "@my_cccl", "cudart": "@my_cudart", "nvcc": "@my_nvcc"}`
	for bazelVersion, declarations := range map[string][]string{
		"7.7.1": {"cuda_redist_json(" + manifest + `)
load("@redist//:redist.bzl", "rules_cuda_components_and_toolchains")
rules_cuda_components_and_toolchains(register_toolchains = True)`},
		"7.7.1-bzlmod": {
			"cuda.redist_json(" + manifest + ")\ncuda.toolkit()",
			components + `cuda.toolkit(version = "12.9", components_mapping = ` + mapping + ")",
		},
	} {
		t.Run(bazelVersion, func(t *testing.T) {
			w := RulesCudaWorkspace(t, bazelVersion, "")
			w.TrustLocalServers()
			for _, lines := range declarations {
				w.DeclareToolkit(lines)
				w.Bazel("test", "//app:both", "//app:cuda_dependent")
			}
		})
	}
}
