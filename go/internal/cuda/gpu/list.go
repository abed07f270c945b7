// Package gpu lists this machine's NVIDIA GPUs, for the doctor, for the architecture `native` and for GPU tests.
package gpu

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/cuda/capability"
)

// GPU is a device, or a MIG instance of one.
type GPU struct {
	// ID names the GPU in CUDA_VISIBLE_DEVICES. It is the UUID, or the index on a Jetson, whose UUID CUDA rejects.
	ID   string `json:"-"`
	Name string `json:"name"`
	// Bytes is the GPU's memory, or 0 if it is unknown, as for a GPU that shares the machine's RAM.
	Bytes int64 `json:"-"`
	// Arch is set only by Query.
	Arch capability.Arch `json:"architecture"`
}

func (g GPU) String() string {
	if g.Bytes == 0 {
		return fmt.Sprintf("%s (%s)", g.Name, g.ID)
	}
	return fmt.Sprintf("%s, with %d MiB (%s)", g.Name, g.Bytes>>20, g.ID)
}

const (
	// smiTimeout bounds nvidia-smi, which hangs on some broken drivers.
	smiTimeout = time.Minute
	// smiFoundNone is nvidia-smi's exit status when the driver works and has no device.
	smiFoundNone = 6

	// PathHint is advice for a test that does not find nvidia-smi.
	PathHint = "If nvidia-smi is in an unusual directory, pass --test_env=PATH."
)

// SmiDirs returns the directories to search for nvidia-smi: those of PATH, and then those where drivers install it.
// Bazel gives tests a short PATH, which lacks /usr/sbin, a Jetson's directory for it.
func SmiDirs(searchPath []string) []string {
	dirs := slices.Concat(searchPath, []string{
		"/usr/bin", "/usr/sbin", "/usr/local/bin", "/usr/lib/wsl/lib", "/usr/local/nvidia/bin",
		"/run/current-system/sw/bin", "C:/Windows/System32",
	})
	return slices.DeleteFunc(dirs, func(dir string) bool { return !filepath.IsAbs(dir) })
}

// lister has the two sources of facts about GPUs.
type lister struct {
	// root holds /dev and /sys.
	root fs.FS
	// smi is the path of nvidia-smi, or "" if it was not found.
	smi string
}

var thisMachine = host.New(host.CurrentOS(), "")

func newLister(searchPath []string) lister {
	l := lister{root: os.DirFS("/")}
	if found := thisMachine.Programs("nvidia-smi", SmiDirs(searchPath)); len(found) > 0 {
		l.smi = found[0]
	}
	return l
}

// Installed lists the machine's GPUs, whatever CUDA_VISIBLE_DEVICES says. An empty list without an error means that
// the machine has no GPU. A GPU with a missing or broken driver is an error.
func Installed(searchPath []string) ([]GPU, error) { return newLister(searchPath).list() }

func (l lister) list() ([]GPU, error) {
	rows, err := l.query("memory.total")
	var gpus []GPU
	for i, row := range rows {
		mebibytes, _ := strconv.ParseInt(row.value, 10, 64) // 0 for "[N/A]".
		gpus = append(gpus, GPU{ID: row.uuid, Name: row.name, Bytes: mebibytes << 20})
		if !strings.HasPrefix(row.uuid, "GPU-") {
			gpus[i].ID = strconv.Itoa(i)
		}
	}
	if len(gpus) > 0 || err != nil {
		return gpus, err
	}
	if l.exists("dev/nvgpu") || l.exists("dev/nvhost-gpu") { // Before JetPack 6, a Jetson has no nvidia-smi.
		return []GPU{{ID: "0", Name: "the Jetson's GPU"}}, nil
	}
	if file := l.evidenceOfGPU(); file != "" {
		return nil, unreadable("This machine has an NVIDIA GPU (/%s), but %s.", file, l.whyEmpty())
	}
	return nil, nil
}

func (l lister) whyEmpty() string {
	if l.smi == "" {
		return "nvidia-smi was not found"
	}
	return l.smi + " lists none"
}

func unreadable(format string, args ...any) *diag.Diagnostic {
	return diag.New(diag.GPUsUnreadable, format, args...).
		WithFix("Install or repair the driver, so that nvidia-smi lists the GPUs. %s "+
			"If this machine has no GPU for tests, pass --repo_env=CUDA_TEST_GPUS=0 to skip them.", PathHint)
}

// smiRow is one GPU's line in the output of nvidia-smi.
type smiRow struct{ uuid, value, name string }

// query asks nvidia-smi for one property of each GPU. Properties are asked for one at a time, because a driver
// refuses a whole query that has one it does not know, such as compute_cap before release 510.
func (l lister) query(property string) ([]smiRow, error) {
	if l.smi == "" {
		return nil, nil
	}
	args := []string{"--query-gpu=uuid," + property + ",name", "--format=csv,noheader,nounits"}
	output, err := thisMachine.Run(host.Command{Program: l.smi, Args: args, Timeout: smiTimeout})
	output = strings.TrimSpace(output)
	lines := strings.Split(output, "\n")
	var rows []smiRow
	for _, line := range lines {
		// A warning in prose starts with several words. So does a missing value, such as "[Not Supported]".
		fields := strings.SplitN(strings.TrimSpace(line), ", ", 3)
		if len(fields) == 3 && (!strings.Contains(fields[0], " ") || strings.HasPrefix(fields[0], "[")) {
			rows = append(rows, smiRow{fields[0], fields[1], fields[2]})
		}
	}
	var exit *exec.ExitError
	switch {
	case errors.As(err, &exit) && exit.ExitCode() == smiFoundNone && len(rows) == 0:
		return nil, nil
	case err != nil:
		return nil, unreadable("%s failed: %v.", l.smi, err).Because(lines...)
	case len(rows) == 0 && output != "" && output != "No devices were found":
		return nil, unreadable("%s printed no list of GPUs.", l.smi).Because(lines...)
	}
	return rows, nil
}

// evidenceOfGPU returns a file which shows that the machine has a GPU, whatever the state of its driver, or "".
func (l lister) evidenceOfGPU() string {
	if files, _ := fs.Glob(l.root, "dev/nvidia[0-9]*"); len(files) > 0 {
		return files[0]
	}
	const nvidia, displayController = "0x10de", "0x03"
	slots, _ := fs.Glob(l.root, "sys/bus/pci/devices/*")
	for _, slot := range slots {
		vendor, _ := fs.ReadFile(l.root, slot+"/vendor")
		class, _ := fs.ReadFile(l.root, slot+"/class")
		isGPU := strings.HasPrefix(string(vendor), nvidia) && strings.HasPrefix(string(class), displayController)

		// A GPU that a driver holds, and that has no device file here, belongs to another container or to a VM.
		isHeldBy := func(name string) bool { return l.exists(path.Join("sys/bus/pci/drivers", name, path.Base(slot))) }
		if isGPU && !isHeldBy("nvidia") && !isHeldBy("vfio-pci") {
			return slot
		}
	}
	return ""
}

func (l lister) exists(name string) bool {
	_, err := fs.Stat(l.root, name)
	return err == nil
}
