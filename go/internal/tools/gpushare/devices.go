// Package gpushare shares a machine's GPUs among the tests that run at the same time.
package gpushare

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"cuda_configure/go/internal/base/diag"
)

// VisibleDevices is the variable by which CUDA limits a process to some GPUs.
const VisibleDevices = "CUDA_VISIBLE_DEVICES"

const migName = "a MIG instance"

// Device is a GPU, or a part of one that MIG has split off.
type Device struct {
	// ID names it in VisibleDevices. It is the UUID, or the index of a Jetson's GPU, whose UUID CUDA does not take.
	ID, Name string
	// Bytes is its memory, or 0 if it does not say, as one that shares the machine's does not.
	Bytes int64
}

// Visible returns the GPUs that this process may use, in its order.
func Visible() ([]Device, error) {
	all, err := installed(os.DirFS("/"), findSmi())
	if err != nil {
		return nil, err
	}
	return allowed(all)
}

func allowed(all []Device) ([]Device, error) {
	list, isLimited := os.LookupEnv(VisibleDevices)
	if !isLimited {
		return all, nil
	}
	return choose(all, list, os.Getenv("CUDA_DEVICE_ORDER") == "PCI_BUS_ID")
}

// choose reads a value of VisibleDevices. As in CUDA, the list ends at an entry that names no GPU.
func choose(all []Device, list string, isInBusOrder bool) ([]Device, error) {
	isMixed := slices.ContainsFunc(all, func(device Device) bool { return device.Name != all[0].Name })
	var chosen []Device
	for _, entry := range strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune(",; \t\r\"'", r) }) {
		index, err := strconv.Atoi(entry)
		switch {
		case strings.HasPrefix(entry, "MIG-"):
			chosen = withDevice(chosen, Device{ID: entry, Name: migName})
			continue
		case err != nil:
			index = slices.IndexFunc(all, func(device Device) bool { return hasPrefixInAnyCase(device.ID, entry) })
		case index >= 0 && isMixed && !isInBusOrder:
			const format = "%s=%s counts GPUs, and CUDA counts different models in another order than nvidia-smi."
			return nil, diag.New(diag.BadSetting, format, VisibleDevices, list).
				WithFix("Set CUDA_DEVICE_ORDER=PCI_BUS_ID, or list the UUIDs that `nvidia-smi -L` shows.")
		}
		if index < 0 || index >= len(all) {
			break
		}
		chosen = withDevice(chosen, all[index])
	}
	return chosen, nil
}

func withDevice(devices []Device, device Device) []Device {
	if slices.Contains(devices, device) {
		return devices
	}
	return append(devices, device)
}

func hasPrefixInAnyCase(text, prefix string) bool {
	return strings.HasPrefix(strings.ToLower(text), strings.ToLower(prefix))
}

func (d Device) String() string {
	if d.Bytes == 0 {
		return fmt.Sprintf("%s (%s)", d.Name, d.ID)
	}
	return fmt.Sprintf("%s, with %d MiB (%s)", d.Name, d.Bytes>>20, d.ID)
}
