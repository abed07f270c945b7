package launch

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/cuda/gpu"
	"cuda_configure/go/internal/tools/gpushare"
)

// Run runs the program with the launcher's command-line arguments, and returns its exit status.
func (l *Launcher) Run(args []string) (int, error) {
	options, command, err := l.splitArguments(args)
	if err != nil {
		return 0, err
	}
	if l.Tool.Name != "" {
		command, err = l.underTool(options, command)
	} else {
		err = l.readOptions(options)
	}
	if err != nil {
		return 0, err
	}
	if l.Tool.Name == "compute-sanitizer" {
		if err := prepareSanitizer(os.Stderr); err != nil {
			return 0, err
		}
	}
	cmd := exec.Command(command[0], command[1:]...)
	if l.GPUs == 0 || gpushare.IsInherited() {
		return runInForeground(cmd)
	}
	share, err := l.takeShare()
	if err != nil {
		return 0, err
	}

	// The test inherits the share's locks. If the launcher is killed, the share then lasts until the test has exited
	// and the driver has freed its memory.
	defer share.Release()
	cmd.ExtraFiles = share.Files
	cmd.Env = append(os.Environ(), share.Variables(os.Stderr)...)
	return runInForeground(cmd)
}

// splitArguments separates the launcher's own options, which end with "--", from the command to run.
func (l *Launcher) splitArguments(args []string) (options, command []string, err error) {
	if l.Program != "" {
		return nil, append([]string{l.runfile(l.Program)}, args...), nil
	}
	command = args
	if end := slices.Index(args, "--"); end >= 0 && strings.HasPrefix(args[0], "-") {
		options, command = args[:end], args[end+1:]
	}
	if len(command) == 0 || strings.HasPrefix(command[0], "-") || slices.ContainsFunc(options, isTestBinary) {
		return nil, nil, diag.New(diag.BadSetting, "%s was given no program to run.", filepath.Base(l.path)).
			WithFix("Name it in --run_under, and end any options of its own with --.")
	}
	test, err := Find(command[0])
	if test == nil || test.Program == "" {
		return options, command, err
	}

	// The command is a cuda_test's launcher. Use that test's share, and start its real binary so that a tool sees it.
	l.Program, l.GPUs, l.GPUMemory = test.Program, test.GPUs, test.GPUMemory
	return options, append([]string{test.runfile(test.Program)}, command[1:]...), err
}

// isTestBinary reports whether an argument names the test. A "--" after the test is the test's own argument.
func isTestBinary(word string) bool {
	test := os.Getenv("TEST_BINARY")
	return test != "" && (word == test || strings.HasSuffix(word, "/"+test))
}

// readOptions parses on_gpu's options, and TF_TESTS_PER_GPU as TensorFlow's parallel_gpu_execute.sh does.
func (l *Launcher) readOptions(options []string) error {
	if l.Program != "" {
		return nil
	}
	memory := ""
	if tests, err := positiveVariable("TF_TESTS_PER_GPU"); err != nil {
		return err
	} else if tests > 0 {
		memory = strconv.FormatFloat(100/float64(tests), 'f', -1, 64) + "%"
	}
	flags := flag.NewFlagSet("on_gpu", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.IntVar(&l.GPUs, "gpus", 1, "")
	flags.StringVar(&l.GPUMemory, "gpu_memory", memory, "")
	flags.StringVar(&l.GPUMemory, "gpu-memory", memory, "")
	if flags.Parse(options) != nil || flags.NArg() > 0 {
		return diag.New(diag.BadSetting, "on_gpu cannot read the options %q.", options).
			WithFix("Write options such as --gpus=2 --gpu_memory=4GB, and end them with --.")
	}
	_, err := gpushare.ParseNeed(l.GPUs, l.GPUMemory)
	return err
}

// positiveVariable returns the positive number in an environment variable, or 0 if the variable is unset.
func positiveVariable(variable string) (int, error) {
	text := strings.TrimSpace(os.Getenv(variable))
	number, _ := strconv.Atoi(text)
	if text != "" && number < 1 {
		return 0, diag.New(diag.BadSetting, "%s is %q.", variable, text).WithFix("Write a number from 1, or unset it.")
	}
	return number, nil
}

func (l *Launcher) takeShare() (*gpushare.Share, error) {
	need, badNeed := gpushare.ParseNeed(l.GPUs, l.GPUMemory)
	most, badCount := positiveVariable("TF_GPU_COUNT")
	installed, unlisted := gpu.Installed(filepath.SplitList(os.Getenv("PATH")))
	visible, err := gpu.Visible(installed)
	if err = cmp.Or(badNeed, badCount, unlisted, err); err != nil {
		return nil, err
	}
	if most > 0 {
		visible = visible[:min(most, len(visible))]
	}

	// /tmp would not do, since each sandbox has its own. All sandboxes can write to /dev/shm.
	lockDir := cmp.Or(os.Getenv("CUDA_TEST_LOCK_DIR"), "/dev/shm/cuda_configure_gpus")
	endWait := logWait(os.Stderr, "other tests to free its share of the GPUs",
		"Give it a longer timeout, or run fewer tests at once with --local_test_jobs.")
	share, err := gpushare.Take(lockDir, need, visible)
	endWait()
	if ofFile := (*os.PathError)(nil); errors.As(err, &ofFile) {
		return nil, diag.New(diag.PathNotFound, "Tests cannot share the GPUs through %s: %v.", lockDir, err).
			WithFix("Name a directory that all tests can write to in --test_env=CUDA_TEST_LOCK_DIR " +
				"and in --sandbox_writable_path.")
	}
	return share, err
}

// runInForeground runs a program with this process's streams, forwards signals to it, and returns its exit status.
func runInForeground(cmd *exec.Cmd) (int, error) {
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	killWithLauncher(cmd)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	go func() {
		for received := range signals {
			if received != os.Interrupt { // A terminal already sends SIGINT to both processes.
				_ = cmd.Process.Signal(received)
			}
		}
	}()
	if err := cmd.Wait(); cmd.ProcessState == nil {
		return 0, err
	}
	if status, _ := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		fmt.Fprintf(os.Stderr, "%s ended by the signal %q.\n", cmd.Path, status.Signal())
		return 128 + int(status.Signal()), nil
	}
	return cmd.ProcessState.ExitCode(), nil
}
