package launch

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/diag"
)

// Tool is compute-sanitizer, cuda-gdb or ncu. It is located at run time, so that no build depends on it.
type Tool struct {
	Name string   `json:"name"`
	Args []string `json:"args"`
	// Prefixes are the directories of an installed toolkit to search.
	Prefixes []string `json:"prefixes"`
	// Download is set for a pinned toolkit. It names a runfile at the root of the repository that downloaded the tool.
	Download string `json:"download"`
}

// toolDirs are the directories to search, below a prefix or an unpacked archive.
var toolDirs = []string{"compute-sanitizer", "bin", ".", "nsight-compute*", "nsight-compute/*"}

func (l *Launcher) findTool() (string, error) {
	prefixes := l.Tool.Prefixes
	if l.Tool.Download != "" {
		marker, err := filepath.EvalSymlinks(l.runfile(l.Tool.Download))
		if err != nil {
			return "", err
		}
		prefixes, _ = filepath.Glob(filepath.Dir(marker) + "/archives/*")
	}
	for _, prefix := range prefixes {
		for _, dir := range toolDirs {
			found, _ := filepath.Glob(filepath.Join(prefix, dir, l.Tool.Name))
			for _, candidate := range slices.Backward(found) {
				if program, err := exec.LookPath(candidate); err == nil {
					return program, nil
				}
			}
		}
	}
	packages := map[string]string{"compute-sanitizer": "cuda-sanitizer-api", "ncu": "nsight-compute"}
	return "", diag.New(diag.ToolNotFound, "The toolkit has no %s.", l.Tool.Name).Looked("it", prefixes).
		WithFix("Install it into the toolkit. conda calls its package %s.", cmp.Or(packages[l.Tool.Name], l.Tool.Name))
}

// underTool returns the command that runs a program under the tool, with the user's options after the defaults.
func (l *Launcher) underTool(options, command []string) ([]string, error) {
	program, err := l.findTool()
	if err != nil {
		return nil, err
	}
	root, err := l.ExecutionRoot()
	if err != nil {
		return nil, err
	}

	// Debug information has paths from the execution root. The workspace is searched first, since an editor has its
	// files open.
	sources := []string{cmp.Or(os.Getenv("BUILD_WORKSPACE_DIRECTORY"), root), root}
	var before, after []string
	switch l.Tool.Name {
	case "cuda-gdb":
		before = []string{"--directory=" + sources[1], "--directory=" + sources[0]}
		before = append(before, "-iex", `set substitute-path /proc/self/cwd "`+root+`"`)
		after = []string{"--args"}
	case "ncu":
		before = []string{"--import-source=yes", "--source-folders=" + sources[0]}
	}
	defaults := withoutOverridden(l.Tool.Args, options)
	return slices.Concat([]string{program}, defaults, before, options, after, command), nil
}

// withoutOverridden drops each default --name=value that the user also passes, since compute-sanitizer rejects a
// repeated option.
func withoutOverridden(defaults, options []string) []string {
	return slices.DeleteFunc(slices.Clone(defaults), func(builtIn string) bool {
		name, _, _ := strings.Cut(builtIn, "=")
		isSame := func(option string) bool { return option == name || strings.HasPrefix(option, name+"=") }
		return slices.ContainsFunc(options, isSame)
	})
}
