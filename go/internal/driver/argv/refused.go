// This file lists the nvcc options that cannot work in a Bazel action.

package argv

import (
	"slices"
	"strings"
)

// Refusal is a group of nvcc options that a Bazel action cannot honour, with the reason and the alternative.
type Refusal struct {
	// Options has the long and the short name of each option. Commas separate the options.
	Options     string
	Reason, Fix string
}

// Refusals has every refused option. The reference pages are generated from it.
var Refusals = []Refusal{
	{
		"--ptx -ptx, --cubin -cubin, --fatbin -fatbin, --optix-ir -optix-ir",
		"it makes something other than an object.",
		"Use cuda_device_code, and name that in its format.",
	},
	{
		"--cuda -cuda, --ltoir -ltoir, --host-linker-script -hls, --output-directory -odir",
		"it makes a file that Bazel does not expect.",
		"Run nvcc in a genrule: its label is //cuda:cuda/bin/nvcc of the CUDA repository.",
	},
	{
		"--device-link -dlink, --link -link, --lib -lib",
		"Bazel links in actions of its own.",
		"Use cuda_device_link, cuda_binary or cuda_library.",
	},
	{
		"--run -run, --run-args -run-args, --clean-targets -clean",
		"that is Bazel's work.",
		"Use `bazel run` or `bazel clean`.",
	},
	{
		"--dryrun -dryrun, --help -h, --version -V, --list-gpu-code -code-ls, --list-gpu-arch -arch-ls",
		"nvcc would compile nothing.",
		"Pass -v to see the commands, or run //:doctor of the CUDA repository to see the toolkit.",
	},
	{
		"--compiler-bindir -ccbin",
		"the C++ toolchain chooses the host compiler.",
		"Keep a C++ toolchain that has it, or under ours name it in GCC_HOST_COMPILER_PATH.",
	},
	{
		"--dont-use-profile -noprof, --libdevice-directory -ldir, --target-directory -target-dir",
		"the repository chooses the toolkit's files, and cache keys rest on that.",
		"Name the toolkit in CUDA_TOOLKIT_PATH, and another target in CUDA_CROSS_TARGET.",
	},
}

// Names returns both names of each of the options.
func (r Refusal) Names() []string { return strings.Fields(strings.ReplaceAll(r.Options, ",", "")) }

func refusalOf(name string) (Refusal, bool) {
	i := slices.IndexFunc(Refusals, func(r Refusal) bool { return slices.Contains(r.Names(), name) })
	if i < 0 {
		return Refusal{}, false
	}
	return Refusals[i], true
}
