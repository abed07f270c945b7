package link

import (
	"os"
	"os/exec"
	"path/filepath"

	"cuda_configure/go/internal/backend/cuda/capability"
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
