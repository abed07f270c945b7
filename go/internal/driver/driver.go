package driver

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/process"
)

// Main runs one command line, and returns the exit status.
func Main(argv []string) int {
	status, err := run(argv)
	if err != nil {
		fmt.Fprintln(os.Stderr, "cudacc:", err)
		return 1
	}
	return status
}

func run(argv []string) (int, error) {
	if len(argv) == 3 && argv[1] == ownPrefix+"explain" {
		// The target of a missing component fails through this, so that it can still be analysed.
		fmt.Fprintln(os.Stderr, argv[2])
		return 1, nil
	}
	home := filepath.ToSlash(filepath.Dir(argv[0]))
	config, err := readConfig(home)
	if err != nil {
		return 0, err
	}
	site := Site{config, path.Join(home, "../..", ToolkitDir)}
	site.setEnvironment()
	r, err := site.parse(argv[1:])
	if err != nil {
		return 0, err
	}
	if config.Sycl == nil && !r.hasKernels() && r.compiles && !r.rewritten {
		return process.Become(config.Host.Path, argv[1:])
	}
	if err := reachToolkit(home, site.Toolkit); err != nil {
		return 0, err
	}
	jobs, err := site.jobs(r)
	if err != nil {
		return 0, err
	}
	if len(jobs) == 0 {
		return process.Become(config.Host.Path, append(site.linkPrefix(r), argv[1:]...))
	}
	return runJobs(jobs, r.log)
}

func readConfig(home string) (*Config, error) {
	text, err := os.ReadFile(path.Join(home, ConfigFile))
	if err != nil {
		return nil, fmt.Errorf("this program is run by Bazel, from the crosstool package of @local_config_cuda, where %s lies beside it: %w", ConfigFile, err)
	}
	config := &Config{}
	if err := json.Unmarshal(text, config); err != nil {
		return nil, fmt.Errorf("%s is damaged; refetch @local_config_cuda: %w", ConfigFile, err)
	}
	if config.Host.Path == "" {
		return nil, errors.New(config.Problem)
	}
	return config, nil
}

func (s Site) setEnvironment() {
	dirs := slices.Concat(s.Host.ToolDirs, filepath.SplitList(os.Getenv("PATH")))
	os.Setenv("PATH", strings.Join(dirs, string(filepath.ListSeparator)))
}

func (s Site) parse(args []string) (*request, error) {
	words, group := gccWords, split
	if s.msvc() {
		words, group = windowsWords, splitCl
	}
	expanded, err := expand(args, words, 0)
	if err != nil {
		return nil, err
	}
	r, err := parseRequest(group(expanded))
	if err == nil && s.msvc() {
		r.rewritten = r.rewritten || !slices.Equal(args, expanded) // cl.exe cannot read every response file of Bazel's.
	}
	return r, err
}

// Jobs translates a command line. No jobs means that the host compiler takes it unchanged.
func (s Site) Jobs(args []string) ([]*Job, error) {
	r, err := s.parse(args)
	if err != nil {
		return nil, err
	}
	return s.jobs(r)
}

func (s Site) jobs(r *request) ([]*Job, error) {
	switch {
	case s.Sycl != nil:
		return s.syclJobs(r)
	case r.hasKernels():
		job, err := s.compileKernel(r)
		return []*Job{job}, err
	case s.msvc():
		return []*Job{s.clJob(r)}, nil
	case !r.compiles:
		return s.linkJobs(r)
	case !r.rewritten:
		return nil, nil
	}
	job := newJob(s.Host.Path, r.output)
	job.addOrRespond(flatten(r.host))
	return []*Job{job}, nil
}

func (s Site) compileKernel(r *request) (*Job, error) {
	if s.Problem != "" {
		return nil, errors.New(s.Problem)
	}
	k, err := newKernel(r, s.msvc())
	if err != nil {
		return nil, err
	}
	s.useWholeToolkit(k)
	if s.Device == Clang {
		return s.compileWithClang(k)
	}
	return s.compileWithNvcc(k)
}

// reachToolkit makes the toolkit visible at its path below the execution root. In a sandbox that
// takes one link, in place of thousands of declared inputs, and keeps absolute paths out of outputs.
func reachToolkit(home, toolkit string) error {
	if exists(toolkit) {
		return nil
	}
	config, err := filepath.EvalSymlinks(path.Join(home, ConfigFile))
	if err != nil {
		return err
	}
	real := filepath.Join(config, "../../..", ToolkitDir)
	if !filepath.IsAbs(real) || !exists(real) {
		return nil // A plain link works without it, and runJobs explains the rest.
	}
	if err := os.Symlink(real, toolkit); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}
