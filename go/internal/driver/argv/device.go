// This file recognises the options that are for the device compiler or for cudacc itself.

package argv

import (
	"slices"
	"strings"
)

// DeviceOption is an option for the device compiler, in nvcc's long spelling.
type DeviceOption struct {
	Name, Value string
	// Written is the user's spelling, for messages.
	Written string
}

// Word returns the option as one argument of nvcc.
func (d DeviceOption) Word() string {
	if d.Value == "" {
		return d.Name
	}
	return d.Name + "=" + d.Value
}

// ForClang returns flags with the same effect under clang, if there are any.
func (d DeviceOption) ForClang() (flags []string, ok bool) {
	known := lookUpNvcc(d.Name)
	if known == nil || known.clang == nil {
		return nil, false
	}
	return known.clang(d.Value)
}

// Refusal returns why a Bazel action cannot honour the option. The second result is false if it can.
func (d DeviceOption) Refusal() (Refusal, bool) { return refusalOf(d.Name) }

// IsSwitch reports whether the option's value is true or false.
func (d DeviceOption) IsSwitch() bool {
	switches := []string{"--relocatable-device-code", "--ftz", "--fmad", "--prec-div", "--prec-sqrt"}
	return slices.Contains(switches, d.Name)
}

// ReachesDeviceLink reports whether the option has an effect when device code is linked.
func (d DeviceOption) ReachesDeviceLink() bool {
	return slices.Contains([]string{
		"--nvlink-options", "--maxrregcount", "--ptxas-options", "--resource-usage", "--threads",
		"--split-compile", "--split-compile-extended", "--compress-mode", "--no-compress",
	}, d.Name)
}

// NeedsWholeCompile reports whether the option rules out a split compile: it reports on the steps of the compile, or
// makes a later step read the source.
func (d DeviceOption) NeedsWholeCompile() bool {
	return slices.Contains([]string{
		"--keep", "--save-temps", "--verbose", "--verbose2", "--time", "--fdevice-time-trace",
		"--fdevice-syntax-only", "--source-in-ptx",
	}, d.Name)
}

// AsDevice returns the option in nvcc's long spelling, if it is an option of nvcc or clang's equivalent of one.
func (o Option) AsDevice() (DeviceOption, bool) {
	as := func(name, value string) (DeviceOption, bool) { return DeviceOption{name, value, o.String()}, true }
	if o.isNvccOnly {
		return as(o.Name, o.Value)
	}
	switch o.Name {
	case "-nvcc_options": // Seen only in plain compiles and links; kernelGrammar reads it for CUDA sources.
		return as(kernelGrammar{}.readNvccOptionsValue(o.Value))
	case "-Xcuda-fatbinary":
		return as("--fatbin-options", o.Value)
	case "-Xcuda-ptxas":
		return as("--ptxas-options", o.Value)
	case "-fcuda-flush-denormals-to-zero", "-fgpu-flush-denormals-to-zero":
		return as("--ftz", "true")
	case "-fno-cuda-flush-denormals-to-zero", "-fno-gpu-flush-denormals-to-zero":
		return as("--ftz", "false")
	case "-fgpu-rdc", "-fcuda-rdc":
		return as("--relocatable-device-code", "true")
	case "-fno-gpu-rdc", "-fno-cuda-rdc":
		return as("--relocatable-device-code", "false")
	}
	return DeviceOption{}, false
}

// The values of -x that cudacc handles, and that no host compiler gets.
const (
	CUDA = "cuda"
	SYCL = "sycl"
)

// Language returns the language that the option sets for the inputs after it, or "".
func (o Option) Language() string {
	language := strings.TrimPrefix(o.Value, "=") // nvcc's -x=cu.
	switch {
	case o.Name == "-sycl_compile":
		return SYCL
	case o.Name != "-x":
		return ""
	case language == "cu":
		return CUDA
	}
	return language
}

// IsTensorFlowCudaFlag reports whether the option is `-x cuda`, which marks a CUDA source in TensorFlow's builds.
func (o Option) IsTensorFlowCudaFlag() bool { return o.Is("-x") && o.Value == CUDA }

// ShowCommands is the flag that makes cudacc print the commands that it runs.
const ShowCommands = "--cuda_log"

// IsForCudacc reports whether the option is for cudacc or the device compiler, so that no host compiler may get it.
func (o Option) IsForCudacc() bool {
	if o.ForHost {
		return false
	}
	_, isDevice := o.AsDevice()
	ownLanguage := o.Language() == CUDA || o.Language() == SYCL
	return isDevice || ownLanguage || o.NamesClangArchitecture() || o.IsClangCuda() ||
		o.Is(ShowCommands) || o.Begins(CudaccPrefix)
}
