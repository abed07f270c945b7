package config

// The SYCL compilers, as values of Adapter.DeviceCompiler.
const (
	DPCpp      = "dpcpp"
	ComputeCpp = "computecpp"
)

// Sycl is the part of cudacc.json that only a SYCL toolchain has.
type Sycl struct {
	Identity   string   `json:"identity"`
	Compiler   string   `json:"compiler"`
	CCompiler  string   `json:"c_compiler"`
	IncludeDir string   `json:"include_dir"`
	Targets    []string `json:"targets,omitempty"`
}

// SyclMacro is defined for every target that depends on //sycl:sycl.
const SyclMacro = "BAZEL_SYCL_AVAILABLE"

// SyclStubDir is the directory below ToolkitDir that holds the SyclStubHeaders.
const SyclStubDir = "probe"

// SyclStubHeaders returns an empty file for each spelling of SYCL's header, by its path in the repository.
// Preprocessing a source with these stubs shows quickly whether the source includes SYCL.
func SyclStubHeaders() map[string]string {
	files := map[string]string{}
	for _, header := range []string{"sycl/sycl.hpp", "CL/sycl.hpp", "SYCL/sycl.hpp", "sycl.hpp"} {
		files[ToolkitDir+"/"+SyclStubDir+"/"+header] = ""
	}
	return files
}
