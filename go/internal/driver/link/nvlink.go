// This file asks the toolkit's nvlink what it supports.

package link

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"cuda_configure/go/internal/cuda/capability"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
)

// emptyKernel is in the oldest PTX that can be relocatable, which every ptxas compiles for every architecture.
const emptyKernel = ".version 3.1\n.target sm_30\n.address_size 64\n.visible .entry k() { ret; }\n"

// nvlinkCompatibility finds out which architectures are compatible by linking a small cubin for each pair. nvlink
// refuses an incompatible cubin, but silently drops incompatible code from an object or archive, such as sm_80 for
// sm_87.
func nvlinkCompatibility(tools *config.Toolchain) compatibility {
	answers := map[[2]capability.Arch]bool{}
	return func(built, wanted capability.Arch) bool {
		pair := [2]capability.Arch{built, wanted}
		if _, asked := answers[pair]; !asked {
			answers[pair] = tryToLink(tools, built, wanted) == nil
		}
		return answers[pair]
	}
}

// keepEveryKernel returns the flags that stop nvlink from removing kernels which its inputs' host code does not launch.
// A source without relocatable code, or the user of a shared library, may launch them.
func keepEveryKernel(tools *config.Toolchain, flags []argv.DeviceOption) []string {
	const keep, remove = "--ignore-host-info", "-use-host-info"
	isChosen := func(option argv.DeviceOption) bool {
		return strings.Contains(option.Value, keep[1:]) || strings.Contains(option.Value, remove)
	}
	help, _ := exec.Command(tools.InToolkit("bin/nvlink"), "--help").Output() // Old releases remove nothing.
	if slices.ContainsFunc(flags, isChosen) || !strings.Contains(string(help), keep) {
		return nil
	}
	return []string{"--nvlink-options=" + keep}
}

func tryToLink(tools *config.Toolchain, built, wanted capability.Arch) error {
	dir, err := os.MkdirTemp("", "cudacc-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	ptx, cubin := filepath.Join(dir, "k.ptx"), filepath.Join(dir, "k.cubin")
	if err := os.WriteFile(ptx, []byte(emptyKernel), 0o666); err != nil {
		return err
	}
	assemble := exec.Command(tools.InToolkit("bin/ptxas"), "-c", "-arch="+built.String(), ptx, "-o", cubin)
	if err := assemble.Run(); err != nil {
		return err
	}
	linked := filepath.Join(dir, "linked.cubin")
	return exec.Command(tools.InToolkit("bin/nvlink"), "-arch="+wanted.String(), cubin, "-o", linked).Run()
}
