package gpu

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/capability"
)

// Machine describes the installed driver, and the GPUs whose architectures are known.
type Machine struct {
	Driver string `json:"driver,omitempty"`
	// NewestCuda is the newest release whose PTX the driver can compile, if the driver reports it.
	NewestCuda version.V `json:"newest_cuda,omitempty"`
	GPUs       []GPU     `json:"gpus"`
	// Why explains an empty list of GPUs.
	Why string `json:"why_none,omitempty"`
}

// Query adds architectures and the driver's version to what Installed lists. deviceQuery is the toolkit's
// __nvcc_device_query, or "". It supplies the architectures when nvidia-smi cannot, as on an older Jetson.
//
// CUDA_VISIBLE_DEVICES does not narrow the list: code for `native` must still run after that variable changes.
func Query(h *host.Machine, searchPath []string, deviceQuery string) Machine {
	if !h.IsThisMachine() {
		return Machine{Why: "nothing is run in another machine's files"}
	}
	return newLister(searchPath).describe(deviceQuery)
}

func (l lister) describe(deviceQuery string) (machine Machine) {
	gpus, err := l.list()
	if len(gpus) > 0 {
		machine, err = l.askDriver(gpus)
	}
	if len(machine.GPUs) == 0 && deviceQuery != "" {
		if output, err := thisMachine.Output(deviceQuery); err == nil {
			request, _ := capability.Parse(output, "")
			for _, c := range request.Listed {
				machine.GPUs = append(machine.GPUs, GPU{Name: "GPU", Arch: c.Arch})
			}
		}
	}
	var problem *diag.Diagnostic
	switch {
	case len(machine.GPUs) > 0:
	case errors.As(err, &problem):
		excerpt := host.Excerpt(strings.Join(problem.Details, "\n"))
		machine.Why = strings.Join(append([]string{strings.TrimSuffix(problem.Message, ".")}, excerpt...), " ")
	case len(gpus) > 0:
		machine.Why = "the architecture of " + gpus[0].Name + " could not be read"
	default:
		machine.Why = l.whyEmpty()
	}
	return machine
}

var newestCuda = regexp.MustCompile(`CUDA (?:UMD )?Version *: *([0-9]+\.[0-9]+)`)

// askDriver asks nvidia-smi for the driver's versions, and for the architecture of each listed GPU.
func (l lister) askDriver(gpus []GPU) (machine Machine, err error) {
	if rows, _ := l.query("driver_version"); len(rows) > 0 && version.OrUnknown(rows[0].value) != nil {
		machine.Driver = rows[0].value
	}
	output, _ := thisMachine.Output(l.smi, "--query", "--display=COMPUTE")
	if match := newestCuda.FindStringSubmatch(output); match != nil {
		machine.NewestCuda = version.OrUnknown(match[1])
	}
	rows, err := l.query("compute_cap")
	for i := range min(len(rows), len(gpus)) {
		if gpus[i].Arch.UnmarshalText([]byte(rows[i].value)) == nil {
			machine.GPUs = append(machine.GPUs, gpus[i])
		}
	}
	return machine, err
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
