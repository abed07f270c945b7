package catalog

import "slices"

// Tool is a program of the toolkit that no compile runs. A pinned toolkit downloads it when it is used.
type Tool struct {
	// Name is the program's file name.
	Name string
	// Archive is the program's package in NVIDIA's manifests.
	Archive string
}

// Inspectors read device code. Each is in the bin directory of its archive, and has a label.
var Inspectors = []Tool{
	{Name: "cuobjdump", Archive: "cuda_cuobjdump"},
	{Name: "nvdisasm", Archive: "cuda_nvdisasm"},
}

// Debuggers run a program. They run from their install directory, because they need the files around them.
var Debuggers = []Tool{
	{Name: "compute-sanitizer", Archive: "cuda_sanitizer_api"},
	{Name: "cuda-gdb", Archive: "cuda_gdb"},
	{Name: "ncu", Archive: "nsight_compute"},
}

// Tools lists both kinds.
var Tools = slices.Concat(Inspectors, Debuggers)
