package argv

import "strings"

// DeviceOption is an option for the device compiler, in nvcc's long spelling.
type DeviceOption struct {
	Name, Value string
	// Written is how the user wrote it, for messages.
	Written string
}

// Word returns the option as nvcc takes it.
func (d DeviceOption) Word() string {
	if d.Value == "" {
		return d.Name
	}
	return d.Name + "=" + d.Value
}

// ForClang returns flags with the same effect under clang, if there are any.
func (d DeviceOption) ForClang() (flags []string, ok bool) {
	known := LookUpNvcc(d.Name)
	if known == nil || known.clang == nil {
		return nil, false
	}
	return known.clang(d.Value)
}

// ReachesDeviceLink reports whether the option has an effect when device code is linked.
func (d DeviceOption) ReachesDeviceLink() bool {
	return d.Name == "--nvlink-options" || d.Name == "--maxrregcount"
}

// AsDevice reads nvcc's, clang's and TensorFlow's spellings of what nvcc has an option for.
func (o Option) AsDevice() (DeviceOption, bool) {
	as := func(name, value string) (DeviceOption, bool) { return DeviceOption{name, value, o.String()}, true }
	known := LookUpNvcc(o.Name)
	if known != nil {
		if o.Name == "-arch" && !HasAnyPrefix(o.Value, "sm_", "compute_", "all", "native") {
			return DeviceOption{}, false // macOS names its processor with this flag.
		}
		return as(known.Long, o.Value)
	}
	switch o.Name {
	case "-nvcc_options":
		return as(fromTensorFlow(o.Value))
	case "-Xcuda-fatbinary":
		return as("--fatbin-options", o.Value)
	case "-Xcuda-ptxas":
		return as("--ptxas-options", o.Value)
	case "-fcuda-flush-denormals-to-zero", "-fgpu-flush-denormals-to-zero":
		return as("--ftz", "true")
	case "-fgpu-rdc", "-fcuda-rdc":
		return as("--relocatable-device-code", "true")
	case "-fno-gpu-rdc", "-fno-cuda-rdc":
		return as("--relocatable-device-code", "false")
	}
	return DeviceOption{}, false
}

// fromTensorFlow reads the value of -nvcc_options: an option of nvcc without its dashes.
func fromTensorFlow(text string) (name, value string) {
	name, value, _ = strings.Cut(strings.TrimLeft(text, "-"), "=")
	if name == "relaxed-constexpr" {
		name = "expt-relaxed-constexpr"
	}
	known := LookUpNvcc("-" + name)
	if known != nil {
		return known.Long, value
	}
	return "--" + name, value
}

// The languages that only cudacc knows.
const (
	CUDA = "cuda"
	SYCL = "sycl"
)

// Language returns the language that the option sets for the inputs after it, or "".
func (o Option) Language() string {
	switch {
	case o.Name == "-sycl_compile":
		return SYCL
	case o.Name != "-x":
		return ""
	case o.Value == "cu":
		return CUDA
	}
	return o.Value
}

// ShowCommands makes cudacc print what it runs.
const ShowCommands = "--cuda_log"

// IsForCudacc reports whether no host compiler should see the option.
func (o Option) IsForCudacc() bool {
	_, isDevice := o.AsDevice()
	ownLanguage := o.Language() == CUDA || o.Language() == SYCL
	return isDevice || ownLanguage || o.NamesClangArchitecture() || o.IsClangCuda() ||
		o.Is(ShowCommands) || o.Begins(OwnPrefix)
}
