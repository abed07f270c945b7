package cudaconf

import (
	"encoding/json"
	"fmt"
	"strings"
)

// noValue stands for a key or a link that is not there.
const noValue = "(none)"

type result struct {
	status         int
	stdout, stderr string
}

func run(environ []string, args ...string) result {
	var stdout, stderr strings.Builder
	status := Program{Release: "1.2.3", Environ: environ, Stdout: &stdout, Stderr: &stderr}.Run(args)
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
