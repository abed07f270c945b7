// Package gpu asks the machine for its driver and GPUs.
package gpu

import (
	"regexp"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/capability"
)

// GPU is one device.
type GPU struct {
	Name string          `json:"name"`
	Arch capability.Arch `json:"architecture"`
}

// Machine is the driver and what it sees.
type Machine struct {
	Driver string `json:"driver,omitempty"`
	// NewestCuda is the release whose PTX the driver can compile, if it says.
	NewestCuda version.V `json:"newest_cuda,omitempty"`
	GPUs       []GPU     `json:"gpus"`
	// Why says, when there are no GPUs, how that is known.
	Why string `json:"why_none,omitempty"`
}

// Query asks nvidia-smi, or else the toolkit's own query program, which is all that a Jetson has.
func Query(h *host.Machine, searchPath []string, deviceQuery string) Machine {
	if !h.IsThisMachine() {
		return Machine{Why: "nothing is run in a tree that is only inspected"}
	}
	machine := askSmi(h, searchPath)
	if len(machine.GPUs) > 0 || deviceQuery == "" {
		return machine
	}
	output, err := h.Output(deviceQuery)
	if err != nil {
		return machine
	}
	request, _ := capability.Parse(output, "")
	for _, c := range request.Listed {
		machine.GPUs = append(machine.GPUs, GPU{"GPU", c.Arch})
		machine.Why = ""
	}
	return machine
}

// SmiDirs are where drivers put nvidia-smi. Bazel gives tests a short PATH, which has few of them.
var SmiDirs = []string{
	"/usr/bin", "/usr/sbin", "/usr/local/bin", "/usr/lib/wsl/lib", "/usr/local/nvidia/bin",
	"/run/current-system/sw/bin", "C:/Windows/System32",
}

func askSmi(h *host.Machine, searchPath []string) Machine {
	found := h.Programs("nvidia-smi", slices.Concat(searchPath, SmiDirs))
	if len(found) == 0 {
		return Machine{Why: "nvidia-smi is not installed"}
	}
	smi := found[0]
	output, err := h.Output(smi, "--query-gpu=name,compute_cap,driver_version", "--format=csv,noheader")
	machine := parseList(output)
	switch {
	case len(machine.GPUs) > 0:
		machine.NewestCuda = askNewestCuda(h, smi)
	case err != nil:
		machine.Why = smi + " failed: " + err.Error() + " " + strings.Join(host.Excerpt(output), " ")
		machine.Driver = askDriverAlone(h, smi)
	default:
		machine.Why = smi + " lists none"
	}
	return machine
}

var newestCuda = regexp.MustCompile(`CUDA (?:UMD )?Version *: *([0-9]+\.[0-9]+)`)

func askNewestCuda(h *host.Machine, smi string) version.V {
	output, _ := h.Output(smi, "--query", "--display=COMPUTE")
	if match := newestCuda.FindStringSubmatch(output); match != nil {
		return version.OrUnknown(match[1])
	}
	return nil
}

// askDriverAlone serves drivers before 510, which refuse a whole query that has compute_cap.
func askDriverAlone(h *host.Machine, smi string) string {
	output, err := h.Output(smi, "--query-gpu=driver_version", "--format=csv,noheader")
	words := strings.Fields(output)
	if err != nil || len(words) == 0 || version.OrUnknown(words[0]) == nil {
		return ""
	}
	return words[0]
}

func parseList(output string) Machine {
	var machine Machine
	for line := range strings.Lines(output) {
		device := GPU{Name: "GPU"}
		for i, field := range strings.Split(line, ",") {
			field = strings.TrimSpace(field)
			switch {
			case device.Arch.Number == 0 && device.Arch.UnmarshalText([]byte(field)) == nil:
			case i == 0:
				device.Name = field
			case version.OrUnknown(field) != nil:
				machine.Driver = field
			}
		}
		if device.Arch.Number != 0 {
			machine.GPUs = append(machine.GPUs, device)
		}
	}
	return machine
}

// Archs returns the GPUs' architectures, each once.
func (m Machine) Archs() []capability.Arch {
	var archs []capability.Arch
	for _, device := range m.GPUs {
		archs = append(archs, device.Arch)
	}
	slices.SortFunc(archs, capability.Compare)
	return slices.Compact(archs)
}
