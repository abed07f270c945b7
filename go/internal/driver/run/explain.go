package run

import (
	"fmt"
	"os"
	"strings"
	"syscall"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/process"
)

// ExplainReadOnly returns the fix if a compiler failed because it could not write outside the sandbox, or nil.
func ExplainReadOnly(messages string) error {
	if !strings.Contains(strings.ToLower(messages), syscall.EROFS.Error()) {
		return nil
	}
	const problem = "The compiler, or a wrapper such as ccache in front of it, tried to write outside Bazel's sandbox."
	return diag.New(diag.ProgramFailed, problem).
		WithFix("Name the compiler itself in CC or GCC_HOST_COMPILER_PATH, since Bazel has its own cache. " +
			"To keep the wrapper, build with --sandbox_writable_path=DIRECTORY for the directory that it writes.")
}

// explainFailure prints advice on the messages of a failed job, if there is any.
func (j *Job) explainFailure(status int, messages string) {
	if status == 0 || status == process.Interrupted {
		return
	}
	explanation := ExplainReadOnly(messages)
	if explanation == nil && j.Explain != nil {
		explanation = j.Explain(withoutColour(messages))
	}
	if explanation != nil {
		fmt.Fprintln(os.Stderr, "cudacc:", explanation)
	}
}
