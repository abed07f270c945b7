package trial

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cuda_configure/go/internal/backend/cuda/cudaplan"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/repo/cctoolchain"
	"cuda_configure/go/internal/settings"
)

// program returns where a generated repository has the cudacc that this user's builds run.
func (t *trial) program() string {
	dir := path.Dir(cctoolchain.AdapterFile(t.deviceCompiler))
	if t.KeepCcToolchain {
		dir = path.Dir(config.ToolkitFile)
	}
	return dir + "/" + t.machine.OS.Exe("cudacc")
}

// setUp writes a generated repository with cudacc and the kernel. It returns the output of a command that failed.
func (t *trial) setUp() (output string, err error) {
	if t.dir, err = os.MkdirTemp("", "cudaconf-trial-"); err != nil {
		return "", err
	}
	if !t.machine.IsFile(t.cudacc) {
		// `go run ./go/cmd/cudaconf` in a checkout compiles only cudaconf.
		t.cudacc = filepath.Join(t.dir, t.machine.OS.Exe("cudacc"))
		args := []string{"build", "-o", t.cudacc, "cuda_configure/go/cmd/cudacc"}
		if output, err := t.machine.Run(host.Command{Program: "go", Args: args, Timeout: timeout}); err != nil {
			return output, fmt.Errorf("there is no cudacc, and `go build` cannot make it here: %w", err)
		}
	}
	configured := t.Compilers[t.deviceCompiler].Capabilities
	newest := configured[max(0, len(configured)-1):]
	repository := cudaplan.New(t.Configuration, settings.CudaRepository, "")
	repository.Files[config.KernelsFile] = config.Encode(config.Kernels{Capabilities: newest, ForClang: newest})
	repository.Files["trial.cu"], repository.Files["empty"] = source, ""
	repository.Links[t.program()] = t.machine.OS.Clean(t.cudacc)
	return "", repository.Write(t.machine, t.dir)
}

// compile runs cudacc as a build does: as the compiler of our C++ toolchain, or with a kept C++ toolchain through the
// verbs that the CUDA rules use.
func (t *trial) compile() (string, error) {
	flags := slices.Concat([]string{"-fPIC"}, t.sysroot(), t.compiler().Options[settings.CxxOptions])
	object, files := "trial.o", []string{"-c", "trial.cu", "-o", "trial.o"}
	isMSVC := t.machine.OS == host.Windows
	if isMSVC {
		flags, object, files = []string{"/EHsc"}, "trial.obj", []string{"/c", "trial.cu", "/Fotrial.obj"}
	}
	if !t.KeepCcToolchain {
		return t.run(t.program(), slices.Concat(flags, files)...)
	}
	output, err := t.runVerb("probe", flags, "--output=probe.json", "--repository=.", fmt.Sprint("--msvc=", isMSVC),
		"--device-compiler="+t.deviceCompiler, "--host-compiler="+t.compiler().Executable)
	if err != nil {
		return output, err
	}
	return t.runVerb("compile", slices.Concat(flags, files), "--toolchain=probe.json", "--source=trial.cu",
		"--output="+object, "--declared-headers=empty", "--toolchain-files=empty", "--unused-headers=unused")
}

func (t *trial) runVerb(verb string, compilerFlags []string, options ...string) (string, error) {
	args := append([]string{verb}, options...)
	for _, flag := range compilerFlags {
		args = append(args, "--flag="+flag)
	}
	return t.run(t.program(), args...)
}

func (t *trial) sysroot() []string {
	if t.compiler().Sysroot == "" {
		return nil
	}
	return []string{"--sysroot=" + t.compiler().Sysroot}
}

// shortestSecret keeps a value such as "1" from being replaced throughout a message.
const shortestSecret = 4

// run runs a program in the trial's directory, with the variables that the host compiler has in a build.
func (t *trial) run(program string, args ...string) (string, error) {
	env := cctoolchain.ForDriver(t.compiler()).Environment()
	for name, value := range t.compiler().Env {
		env = append(env, name+"="+value)
	}
	output, err := t.machine.Run(host.Command{
		Program: filepath.FromSlash(program), Args: args, Dir: t.dir, Timeout: timeout,
		Env: env, ReplaceEnv: t.machine.OS != host.Windows,
	})
	for name := range cctoolchain.ForDriver(t.compiler()).Secrets { // A wrapper may print its variables.
		if value := t.compiler().Env[name]; len(value) >= shortestSecret {
			output = strings.ReplaceAll(output, value, settings.Withheld)
		}
	}
	return output, err
}
