package gpu

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"cuda_configure/go/internal/base/diag"
)

// VisibleDevices is the variable by which CUDA limits a process to some GPUs.
const VisibleDevices = "CUDA_VISIBLE_DEVICES"

const migName = "a MIG instance"

// Visible returns the installed GPUs, or the MIG instances, that this process may use, in CUDA's order.
func Visible(installed []GPU) ([]GPU, error) {
	list, isLimited := os.LookupEnv(VisibleDevices)
	if !isLimited {
		return installed, nil
	}
	isMixed := slices.ContainsFunc(installed, func(g GPU) bool { return g.Name != installed[0].Name })
	var visible []GPU
	add := func(g GPU) {
		if !slices.Contains(visible, g) {
			visible = append(visible, g)
		}
	}
	for _, entry := range strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune(",; \t\r\"'", r) }) {
		index, err := strconv.Atoi(entry)
		switch {
		case strings.HasPrefix(entry, "MIG-"):
			add(GPU{ID: entry, Name: migName})
			continue
		case err != nil:
			matches := func(g GPU) bool { return strings.HasPrefix(strings.ToLower(g.ID), strings.ToLower(entry)) }
			index = slices.IndexFunc(installed, matches)
		case index >= 0 && isMixed && os.Getenv("CUDA_DEVICE_ORDER") != "PCI_BUS_ID":
			const format = "%s=%s names GPUs by number, and CUDA numbers mixed models differently from nvidia-smi."
			return nil, diag.New(diag.BadSetting, format, VisibleDevices, list).
				WithFix("Set CUDA_DEVICE_ORDER=PCI_BUS_ID, or list the UUIDs that `nvidia-smi -L` shows.")
		}
		if index < 0 || index >= len(installed) {
			break // As in CUDA, the list ends at an entry that names no GPU.
		}
		add(installed[index])
	}
	return visible, nil
}
