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

// Run serves one command line, and returns the exit status.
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

	// The share must last until the driver has freed the test's memory, so the test holds it too if this is killed.
	defer share.Release()
	cmd.ExtraFiles = share.Files
	cmd.Env = append(os.Environ(), share.Variables(os.Stderr)...)
	return runInForeground(cmd)
}

// splitArguments tells a launcher's own options, which end with "--", from the program that it is to run.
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

	// What a test asks for wins, and a tool must start its real program.
	l.Program, l.GPUs, l.GPUMemory = test.Program, test.GPUs, test.GPUMemory
	return options, append([]string{test.runfile(test.Program)}, command[1:]...), err
}

// isTestBinary shows that a "--" after it is the test's own.
func isTestBinary(word string) bool {
	test := os.Getenv("TEST_BINARY")
	return test != "" && (word == test || strings.HasSuffix(word, "/"+test))
}

// readOptions also takes the variables of TensorFlow's script.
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
			WithFix("Write some such as --gpus=2 --gpu_memory=4GB, and end them with --.")
	}
	_, err := gpushare.ParseNeed(l.GPUs, l.GPUMemory)
	return err
}

// positiveVariable returns 0 for a variable that is not set.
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

	// Each sandbox has a /tmp of its own, and all can write to the one /dev/shm.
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

// runInForeground runs a program as if it were this one.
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
			if received != os.Interrupt { // A terminal sends that to both.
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
