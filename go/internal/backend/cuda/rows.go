package cuda

import (
	"fmt"
	"strings"

	"cuda_configure/go/internal/backend"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/capability"
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/cuda/compilers"
)

// rows returns CUDA's part of the doctor's text report.
func (e *examination) rows() []backend.Row {
	var otherInstalls []string
	for _, other := range e.otherInstalls {
		otherInstalls = append(otherInstalls, describeInstall(other.Version, other.Path, other.FoundBy))
	}
	var gpus []string
	for _, device := range e.hardware.GPUs {
		gpus = append(gpus, fmt.Sprintf("%s (%s)", device.Name, device.Arch))
	}
	if len(gpus) == 0 {
		gpus = []string{"none: " + e.hardware.Why}
	}
	return append(e.toolkitRows(),
		backend.Row{Label: "Also seen", Lines: otherInstalls},
		backend.Row{Label: "Driver", Text: e.hardware.Driver},
		backend.Row{Label: "GPUs", Items: gpus})
}

func describeInstall(release version.V, path, source string) string {
	return fmt.Sprintf("CUDA %s in %s (from %s)", release, path, source)
}

func (e *examination) toolkitRows() []backend.Row {
	if e.Toolkit == nil {
		return []backend.Row{{Label: "Toolkit", Verdict: "none", Tone: backend.Bad}}
	}
	rows := []backend.Row{{Label: "Toolkit", Text: describeInstall(e.Version, e.Path, e.ChosenBy)}}
	if e.Nvcc != nil {
		nvcc := strings.TrimSpace(e.Nvcc.Version.String() + " " + e.Nvcc.Path)
		rows = append(rows, backend.Row{Label: "nvcc", Text: nvcc})
	}
	if e.KeepCcToolchain {
		rows = append(rows, backend.Row{Label: "C++ toolchain", Lines: []string{
			"yours is kept, and its compiler is checked at build time",
			"the trials use this machine's compilers in its place",
		}})
	}
	for _, name := range compilers.DeviceCompilers {
		rows = append(rows, e.trialRow(name))
	}
	rows = append(rows, backend.Row{Label: "Capabilities", Items: capability.Names(e.Capabilities)})
	return append(rows, e.libraryRows()...)
}

func (e *examination) trialRow(deviceCompiler string) backend.Row {
	tones := map[string]backend.Tone{passed: backend.Good, failed: backend.Bad, notRun: backend.Undecided}
	outcome := e.trials[deviceCompiler]
	row := backend.Row{Label: "With " + deviceCompiler, Text: "trial compile ", Verdict: outcome, Tone: tones[outcome]}
	device := e.Compilers[deviceCompiler]
	if device.HostCompiler != nil {
		row.Text = fmt.Sprintf("%s (from %s): %s", device.HostCompiler.Title(), device.HostCompiler.ChosenBy, row.Text)
	}
	for _, problem := range device.MachineProblems {
		row.Lines = append(row.Lines, "on this machine: "+problem.Message)
	}
	return row
}

func (e *examination) libraryRows() []backend.Row {
	found := backend.Row{Label: "Libraries"}
	absent := backend.Row{Label: "Not found"}
	for _, entry := range catalog.Components {
		component := e.Components[entry.Name]
		switch {
		case entry.PartOf != "":
		case component == nil:
			absent.Items = append(absent.Items, entry.Name)
		case entry.Origin == catalog.AddOn:
			line := fmt.Sprintf("%s %s (%s)", entry.Title, component.Version, component.Library)
			found.Lines = append(found.Lines, line)
		default:
			found.Items = append(found.Items, entry.Name+" "+component.Version.String())
		}
	}
	return []backend.Row{found, absent}
}
