package settings

import "slices"

// The settings of sycl_configure.
var (
	NeedSycl = &Variable{Name: "TF_NEED_SYCL", Aliases: []string{"TF_NEED_OPENCL", "TF_NEED_OPENCL_SYCL"},
		Attribute: "enabled", Kind: Switch, OnByAnyName: true,
		Doc: "Turns SYCL on in the repository rule.", Default: "off"}
	SyclPath = &Variable{Name: "SYCL_TOOLKIT_PATH", Attribute: "toolkit_path", Kind: Paths,
		Doc:     "The prefix of DPC++, or a oneAPI directory that holds it. Nowhere else is searched.",
		Default: "the hints, `PATH` and the standard places"}
	ComputeCppPath = &Variable{Name: "COMPUTECPP_TOOLKIT_PATH", Attribute: "computecpp_path", Kind: Paths,
		Doc: "The prefix of ComputeCpp. DPC++ is accepted there too.", Default: "as for `toolkit_path`"}
	SyclHostCxx = &Variable{Name: "HOST_CXX_COMPILER", Attribute: "host_cxx_compiler", Kind: Program,
		Doc: "The compiler of C++ that does not use SYCL.", Default: "`CC` or `gcc`"}
	SyclHostC = &Variable{Name: "HOST_C_COMPILER", Attribute: "host_c_compiler", Kind: Program,
		Doc: "The compiler of C sources.", Default: "`CC` or `gcc`"}
	SyclTargets = &Variable{Name: "SYCL_TARGETS", Attribute: "targets", Kind: Text,
		Doc:    "The device targets to compile for.",
		Format: "names such as `spir64,spir64_x86_64`", Default: "the compiler's own"}
)

// SyclVariables lists every setting of sycl_configure.
var SyclVariables = []*Variable{NeedSycl, SyclPath, ComputeCppPath, SyclHostCxx, SyclHostC, SyclTargets}

// SyclHints are variables that oneAPI's scripts and conda set to a prefix.
var SyclHints = []string{"CMPLR_ROOT", "ONEAPI_ROOT", "CONDA_PREFIX"}

// SyclDeclared returns every variable that sycl_configure reads.
func SyclDeclared() []string {
	return sortedSet(slices.Concat(namesOf(SyclVariables), SyclHints, OfBazelToolchain, []string{"PATH", "HOME", "CC"}))
}
