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

// askNvlink tries each pair on a bare cubin, which nvlink refuses. From an object or archive it would drop the code, as
// it does with sm_80's in a link for sm_87, and succeed.
func askNvlink(tools *config.Toolchain) compatibility {
	answers := map[[2]capability.Arch]bool{}
	return func(built, wanted capability.Arch) bool {
		pair := [2]capability.Arch{built, wanted}
		if _, asked := answers[pair]; !asked {
			answers[pair] = tryToLink(tools, built, wanted) == nil
		}
		return answers[pair]
	}
}

// keepEveryKernel returns the flags that stop nvlink from removing what the host code of its inputs does not name. That
// may be named elsewhere: by a source without relocatable code, or by the user of a shared library.
func keepEveryKernel(tools *config.Toolchain, flags []argv.DeviceOption) []string {
	const keep, remove = "--ignore-host-info", "-use-host-info"
	isChosen := func(option argv.DeviceOption) bool {
		return strings.Contains(option.Value, keep[1:]) || strings.Contains(option.Value, remove)
	}
	help, _ := exec.Command(tools.InToolkit("bin/nvlink"), "--help").Output() // An old one removes nothing.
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
