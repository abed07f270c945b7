package gpushare

import (
	"context"
	"errors"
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
	"cuda_configure/go/internal/cuda/gpu"
)

const (
	// smiTimeout bounds nvidia-smi, which hangs on some broken drivers.
	smiTimeout = time.Minute
	// smiFoundNone is its exit status when the driver works and has no device.
	smiFoundNone = 6

	showSmiToTests = "If nvidia-smi is in an unusual directory, pass --test_env=PATH."
)

// jetsonFiles are the device files of a Jetson's GPU. Before JetPack 6 it has no nvidia-smi.
var jetsonFiles = []string{"dev/nvgpu", "dev/nvhost-gpu"}

// smiPlaces returns where nvidia-smi may be, in order.
func smiPlaces() []string {
	var places []string
	for _, dir := range slices.Concat(filepath.SplitList(os.Getenv("PATH")), gpu.SmiDirs) {
		if filepath.IsAbs(dir) {
			places = append(places, filepath.Join(dir, "nvidia-smi"))
		}
	}
	return places
}

// findSmi returns "" if there is none.
func findSmi() string {
	for _, place := range smiPlaces() {
		if smi, err := exec.LookPath(place); err == nil {
			return smi
		}
	}
	return ""
}

// installed lists a machine's GPUs. It returns neither devices nor an error only if the machine has no GPU.
func installed(root fs.FS, smi string) ([]Device, error) {
	reason := "nvidia-smi was not found"
	if smi != "" {
		if devices, err := askSmi(smi); len(devices) > 0 || err != nil {
			return devices, err
		}
		reason = smi + " lists none"
	}
	if slices.ContainsFunc(jetsonFiles, func(name string) bool { return exists(root, name) }) {
		return []Device{{ID: "0", Name: "the Jetson's GPU"}}, nil
	}
	if sign := signOfGPU(root); sign != "" {
		return nil, unreadable("This machine has an NVIDIA GPU (/%s), but %s.", sign, reason)
	}
	return nil, nil
}

func unreadable(format string, args ...any) *diag.Diagnostic {
	return diag.New(diag.GPUsUnreadable, format, args...).
		WithFix("Install or repair the driver, so that nvidia-smi lists the GPUs. %s "+
			"If this machine has no GPU for tests, pass --repo_env=CUDA_TEST_GPUS=0 to skip them.", showSmiToTests)
}

func askSmi(smi string) ([]Device, error) {
	limited, cancel := context.WithTimeout(context.Background(), smiTimeout)
	defer cancel()
	cmd := exec.CommandContext(limited, smi, "--query-gpu=uuid,memory.total,name", "--format=csv,noheader,nounits")
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &stdout, &stderr, time.Second
	err := cmd.Run()
	devices, said := parseSmi(stdout.String()), strings.TrimSpace(stdout.String()+stderr.String())
	exit := (*exec.ExitError)(nil)
	switch {
	case errors.As(err, &exit) && exit.ExitCode() == smiFoundNone && len(devices) == 0:
		return nil, nil
	case limited.Err() != nil:
		return nil, unreadable("%s did not answer within %v.", smi, smiTimeout)
	case err != nil:
		return nil, unreadable("%s failed: %v.", smi, err).Because(strings.Split(said, "\n")...)
	case len(devices) == 0 && said != "" && said != "No devices were found":
		return nil, unreadable("%s printed no list of GPUs.", smi).Because(strings.Split(said, "\n")...)
	}
	return devices, nil
}

func parseSmi(output string) []Device {
	var devices []Device
	for line := range strings.Lines(output) {
		fields := strings.SplitN(strings.TrimSpace(line), ", ", 3)
		if len(fields) < 3 || strings.Contains(fields[0], " ") && !strings.HasPrefix(fields[0], "[") {
			continue // A warning in prose. A value that it lacks is written as "[Not Supported]".
		}
		id := fields[0]
		if !strings.HasPrefix(id, "GPU-") {
			id = strconv.Itoa(len(devices))
		}
		mebibytes, _ := strconv.ParseInt(fields[1], 10, 64)
		devices = append(devices, Device{ID: id, Name: fields[2], Bytes: mebibytes << 20})
	}
	return devices
}

// signOfGPU returns a file which shows that the machine has a GPU, whatever the state of its driver, or "".
func signOfGPU(root fs.FS) string {
	if files, _ := fs.Glob(root, "dev/nvidia[0-9]*"); len(files) > 0 {
		return files[0]
	}
	const nvidia, displayController = "0x10de", "0x03"
	slots, _ := fs.Glob(root, "sys/bus/pci/devices/*")
	for _, slot := range slots {
		isGPU := content(root, slot+"/vendor") == nvidia &&
			strings.HasPrefix(content(root, slot+"/class"), displayController)
		if isGPU && !isAnothers(root, path.Base(slot)) {
			return slot
		}
	}
	return ""
}

// isAnothers takes a GPU that has no device file here. If a driver holds it nonetheless, it belongs to another
// container or to a virtual machine.
func isAnothers(root fs.FS, address string) bool {
	return exists(root, "sys/bus/pci/drivers/nvidia/"+address) || exists(root, "sys/bus/pci/drivers/vfio-pci/"+address)
}

func exists(root fs.FS, name string) bool {
	_, err := fs.Stat(root, name)
	return err == nil
}

// content is "" for a file that cannot be read.
func content(root fs.FS, name string) string {
	text, _ := fs.ReadFile(root, name)
	return strings.TrimSpace(string(text))
}
