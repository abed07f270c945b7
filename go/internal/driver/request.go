package driver

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/diag"
)

// ownPrefix starts the flags that the toolchain and the macros address to cudacc itself.
const ownPrefix = "--cudacc-"

// request is a command line, sorted by who each flag is for.
type request struct {
	// host holds everything that a host compiler understands, inputs included, in order.
	host   []option
	device []deviceOption
	// clangOnly holds CUDA flags that only clang has.
	clangOnly []option
	archs     archRequest

	inputs         []string
	output         string
	compiles, cuda bool
	// forSycl is set by sycl_library, whose sources are all SYCL.
	forSycl bool
	// emit is "ptx", "cubin" or "fatbin" in place of an object.
	emit                            string
	rdc, lto, deviceDebug, lineInfo bool
	log                             bool
	// rewritten is set once the host's share differs from the command line.
	rewritten bool
}

func refuse(flag, format string, args ...any) *diag.Diagnostic {
	return diag.New(diag.FlagRefused, "The flag %s was refused: "+format, append([]any{flag}, args...)...)
}

func parseRequest(options []option) (*request, error) {
	r := &request{}
	for _, o := range options {
		taken, err := r.takeCUDA(o)
		if err != nil {
			return nil, err
		}
		if r.rewritten = r.rewritten || taken; taken {
			continue
		}
		r.host = append(r.host, o)
		switch o.name {
		case "":
			r.inputs = append(r.inputs, o.value)
		case "-o":
			r.output = o.value
		case "-c", "-S", "-E", "-M", "-MM", "-fsyntax-only":
			r.compiles = true
		}
	}
	return r, nil
}

// takeCUDA takes in an option that no host compiler should see, and reports whether it was one.
func (r *request) takeCUDA(o option) (bool, error) {
	if known := lookUpNvcc(o.name); known != nil {
		if o.name == "-arch" && !hasAnyPrefix(o.value, "sm_", "compute_", "all", "native") {
			return false, nil // macOS names its processor with this flag.
		}
		r.takeDevice(deviceOption{known.long, o.value, o.String()})
		return true, nil
	}
	switch o.name {
	case "-x":
		if o.value != "cuda" && o.value != "cu" && o.value != "sycl" {
			return false, nil
		}
		r.cuda, r.forSycl = o.value != "sycl", o.value == "sycl"
	case "-sycl_compile":
		r.forSycl = true
	case "-nvcc_options":
		r.takeDevice(fromTensorFlow(o))
	case "-Xcuda-fatbinary":
		r.device = append(r.device, deviceOption{"--fatbin-options", o.value, o.String()})
	case "-Xcuda-ptxas":
		r.device = append(r.device, deviceOption{"--ptxas-options", o.value, o.String()})
	case "-fcuda-flush-denormals-to-zero", "-fgpu-flush-denormals-to-zero":
		r.device = append(r.device, deviceOption{"--ftz", "true", o.String()})
	case "--cuda-gpu-arch", "--offload-arch", "--no-cuda-gpu-arch", "--cuda-include-ptx", "--no-cuda-include-ptx":
		r.archs.clangStyle = append(r.archs.clangStyle, o)
	case ownPrefix + "archs":
		r.archs.forTarget = o.value
	case ownPrefix + "build-archs":
		r.archs.forBuild = o.value
	case ownPrefix + "emit":
		r.emit = o.value
	case "-fgpu-rdc", "-fcuda-rdc":
		r.rdc = true
	case "-fno-gpu-rdc", "-fno-cuda-rdc":
		r.rdc = false
	case "--cuda_log":
		r.log = true
	default:
		if strings.HasPrefix(o.name, ownPrefix) {
			return false, refuse(o.String(), "cudacc has no such flag.")
		}
		if !hasAnyPrefix(o.name, "--cuda-", "--no-cuda-", "-fcuda-", "-fno-cuda-", "-fgpu-", "-fno-gpu-", "-nocuda", "-nogpu", "-Xarch_", "--ptxas-path") {
			return false, nil
		}
		r.clangOnly = append(r.clangOnly, o)
	}
	return true, nil
}

func (r *request) takeDevice(d deviceOption) {
	switch d.name {
	case "--compiler-options":
		r.host = append(r.host, split(splitNvccList(d.value))...)
	case "--relocatable-device-code":
		r.rdc = d.value != "false"
	case "--device-debug":
		r.deviceDebug = true
	case "--generate-line-info":
		r.lineInfo = true
	case "--dlink-time-opt":
		r.lto, r.rdc = true, true
	case "--generate-code", "--gpu-architecture", "--gpu-code":
		r.archs.nvccStyle = append(r.archs.nvccStyle, d)
	default:
		r.device = append(r.device, d)
	}
}

// hasKernels reports whether the device compiler is to compile the inputs.
// C and assembly stay what they are when a whole target is marked as CUDA.
func (r *request) hasKernels() bool {
	return slices.ContainsFunc(r.inputs, func(input string) bool {
		return hasAnySuffix(input, ".cu", ".cu.cc", ".cu.cpp", ".cu.cxx") || r.cuda && r.compiles && !hasAnySuffix(input, ".c", ".s", ".S", ".asm")
	})
}

// take removes the host options that a predicate accepts, and returns them.
func (r *request) take(accept func(option) bool) []option {
	var taken []option
	r.host = slices.DeleteFunc(r.host, func(o option) bool {
		if accept(o) {
			taken = append(taken, o)
		}
		return accept(o)
	})
	return taken
}

func (r *request) has(name string) bool {
	return slices.ContainsFunc(r.host, func(o option) bool { return o.name == name })
}

func (r *request) hasDevice(name string) bool {
	return slices.ContainsFunc(r.device, func(d deviceOption) bool { return d.name == name })
}

// kernel is a request to compile one source, without the flags that name its files.
type kernel struct {
	*request
	source string
	// depFlag is -MD or -MMD if a dependency file is wanted.
	depFlag, depFile, depTarget string
}

func newKernel(r *request, msvc bool) (*kernel, error) {
	if len(r.inputs) != 1 || !r.compiles {
		return nil, diag.New(diag.FlagRefused, "CUDA sources are compiled one at a time and with -c, but this command has %s.", strings.Join(r.inputs, " ")).
			WithFix("Compile each to an object, and link the objects.")
	}
	k := &kernel{request: r, source: r.inputs[0]}
	own := []string{"", "-o", "-c", "-x"}
	if !msvc { // There these choose the C runtime.
		own = append(own, "-MD", "-MMD", "-MF", "-MT", "-MQ")
	}
	for _, o := range r.take(func(o option) bool { return slices.Contains(own, o.name) }) {
		switch o.name {
		case "-MD", "-MMD":
			k.depFlag = o.name
		case "-MF":
			k.depFile = o.value
		case "-MT", "-MQ":
			k.depTarget = o.value
		}
	}
	if k.output == "" && !r.has("-E") {
		k.output = withoutExtension(path.Base(k.source)) + ".o"
	}
	k.depFile, k.depTarget = cmp.Or(k.depFile, withoutExtension(k.output)+".d"), cmp.Or(k.depTarget, k.output)
	if !slices.Contains([]string{"", "ptx", "cubin", "fatbin"}, k.emit) {
		return nil, refuse(ownPrefix+"emit="+k.emit, "the formats are ptx, cubin and fatbin.")
	}
	return k, nil
}

func withoutExtension(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
