//go:build e2e

package compiling

import (
	"regexp"
	"strings"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

func inDefaults(names string) (labels []string) {
	for name := range strings.FieldsSeq(names) {
		labels = append(labels, "//defaults:"+name)
	}
	return labels
}

// checkDefaults builds the targets of //defaults. Exactly those with "refused" in their names must fail.
func checkDefaults(w *Workspace, more string) {
	w.Helper()
	labels := inDefaults("refused_constexpr refused_lambda constexpr_by_flag constexpr_by_feature lambda_by_flag " +
		"tensorflow_constexpr tensorflow_lambda refused_tensorflow_constexpr refused_tensorflow_lambda " + more)
	built := w.BazelFails(append([]string{"build", "--keep_going"}, labels...)...).Has(RefusesConstexpr, RefusesLambda)
	for _, label := range labels {
		failed := regexp.MustCompile(`from target ` + label + `(__\w+)?\)`).MatchString(built.Text)
		if failed != strings.Contains(label, "refused") {
			w.Errorf("whether %s failed is %v:\n%.6000s", label, failed, built.Text)
		}
	}
}

func TestOnlyTensorFlowsMacrosHaveDefaultsForNvcc(t *testing.T) {
	w := SharedWorkspace(t).WithConfig("cuda")
	checkDefaults(w, "plain_by_feature plain_with_default_copts refused_plain refused_plain_with_default_copts")
	w.BazelFails("build", "--features=-cuda_relaxed_constexpr", "//defaults:plain_with_default_copts").
		Has(RefusesConstexpr)
}

func TestTheMigrationGuidesFlagReachesDeviceCode(t *testing.T) {
	guide := ReadFile(Checkout + "/docs/migrating.md")
	flag := regexp.MustCompile(`(?m)^build:cuda (--copt=\S*ftz\S*)$`).FindStringSubmatch(guide)[1]
	w := SharedWorkspace(t).WithConfig("cuda")
	w.Bazel("build", "//defaults:tensorflow_product")
	w.Text("bazel-bin/defaults/tensorflow_product.ptx").Has("mul.f32")
	w.Bazel("build", flag, "//defaults:tensorflow_product", "//defaults:product", "//flags:ordinary")
	w.Text("bazel-bin/defaults/tensorflow_product.ptx").Has("mul.ftz.f32")
	w.Text("bazel-bin/defaults/product.ptx").Has("mul.ftz.f32")
}
