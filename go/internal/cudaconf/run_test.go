package cudaconf

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cuda_configure/go/internal/cudacc"
)

// noValue stands for a key or a link that is not there.
const noValue = "(none)"

type result struct {
	status         int
	stdout, stderr string
}

// TestMain lets the test program stand in for cudacc, which trial compiles run.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "cudacc" {
		os.Exit(cudacc.Main(os.Args))
	}
	m.Run()
}

func run(environ []string, args ...string) result {
	self, _ := os.Executable()
	return runWithCudacc(self, environ, args...)
}

func runWithCudacc(program string, environ []string, args ...string) result {
	var stdout, stderr strings.Builder
	cudaconf := Program{Release: "1.2.3", Environ: environ, Stdout: &stdout, Stderr: &stderr, CudaccPath: program}
	status := cudaconf.Run(args)
	return result{status, stdout.String(), stderr.String()}
}

// lookUp follows keys through the JSON on standard output.
func (r result) lookUp(keys ...string) string {
	var value any
	_ = json.Unmarshal([]byte(r.stdout), &value)
	for _, key := range keys {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	if value == nil {
		return noValue
	}
	if list, ok := value.([]any); ok {
		return strings.Trim(fmt.Sprint(list), "[]")
	}
	return fmt.Sprint(value)
}
