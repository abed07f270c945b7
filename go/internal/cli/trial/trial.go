// Package trial compiles a small kernel exactly as a build would.
package trial

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"cuda_configure/go/internal/backend/cuda/check"
	"cuda_configure/go/internal/backend/cuda/configure"
	"cuda_configure/go/internal/backend/cuda/fit"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/driver/adapter"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/repo/cctoolchain"
	"cuda_configure/go/internal/repo/cudaplan"
)

// Limit is how long a trial compile may take.
const Limit = 2 * time.Minute

const kernel = `#include <cuda_runtime.h>
#include <vector>
__global__ void Scale(float* x) { x[threadIdx.x] = sqrtf(x[threadIdx.x]); }
void Launch(std::vector<float*>& xs) { Scale<<<1, 32>>>(xs[0]); }
`

// Compile tries one device compiler, for the newest configured architecture.
func Compile(h *host.Machine, c *configure.Configuration, deviceCompiler string) *diag.Diagnostic {
	output, err := compile(h, c, deviceCompiler)
	if err == nil {
		return nil
	}
	problem := diag.New(diag.TrialCompileFailed, "A small kernel does not compile with %s, CUDA %s and %s: %v.",
		deviceCompiler, c.Version, c.Compilers[deviceCompiler].HostCompiler.Title(), err).Because(host.Excerpt(output)...).Only(deviceCompiler)
	if deviceCompiler == check.Clang {
		return problem.WithFix("Build with nvcc (--config=cuda), or name another clang in CLANG_CUDA_COMPILER_PATH.")
	}
	return problem.WithFix("Name another host compiler in GCC_HOST_COMPILER_PATH, or repair the toolkit.")
}

// IfUntried compiles with a clang and a toolkit that no rule covers, and records a failure.
func IfUntried(h *host.Machine, c *configure.Configuration) {
	if h.Live() && len(c.Blocking(check.Clang)) == 0 && fit.Untried(c.Compilers[check.Clang].HostCompiler.Version, c.Version) {
		c.Diagnostics.Add(Compile(h, c, check.Clang))
	}
}

func compile(h *host.Machine, c *configure.Configuration, deviceCompiler string) (string, error) {
	dir, err := os.MkdirTemp("", "cudaconf-trial-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	repository := cudaplan.New(c, "")
	repository.Files["trial.cu"] = kernel
	if err := repository.Write(h, dir); err != nil {
		return "", err
	}
	device, tools := c.Compilers[deviceCompiler], cudaplan.DeviceTools(c)
	tools.DeviceCompiler = deviceCompiler
	tools.HostCompiler = cctoolchain.ForDriver(device.HostCompiler)
	newest := device.Capabilities[max(0, len(device.Capabilities)-1):]
	tools.Kernels = config.Kernels{Capabilities: newest, ForClang: newest}
	args := []string{"-c", "trial.cu", "-o", "trial.o"}
	if h.OS == host.Windows {
		args = []string{"/EHsc", "/c", "trial.cu", "/Fotrial.obj"}
	} else if device.HostCompiler.Sysroot != "" {
		args = append(args, "--sysroot="+device.HostCompiler.Sysroot)
	}
	jobs, err := adapter.Jobs(tools, args)
	if err != nil {
		return "", err
	}
	job := jobs[0]
	if err := job.Prepare(dir); err != nil {
		return "", err
	}
	env := job.Env()
	for name, value := range device.HostCompiler.Env {
		env = append(env, fmt.Sprintf("%s=%s", name, value))
	}
	program := job.Program
	if !h.OS.IsAbs(program) {
		program = filepath.Join(dir, program)
	}
	return h.Run(host.Command{Program: program, Args: job.Args, Env: env, Dir: dir, Limit: Limit})
}
