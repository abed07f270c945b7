package catalog

// TensorFlow is what the generations of TensorFlow's rule offer for a row. It is empty for a library that they lack.
type TensorFlow struct {
	// HeaderDirs are where, below //cuda, they have its headers.
	HeaderDirs []string
	// FileGroup names the files of the first of HeaderDirs.
	FileGroup string
	// InCudaHeaders means that cuda_headers has its headers, and that its header target brings all of cuda_headers.
	InCudaHeaders bool
	// ScriptArgument makes find_cuda_config.py describe it, with ScriptParts parts of its version.
	ScriptArgument string
	ScriptParts    int
	// ScriptHeaderDir means that the script gives only its headers' directory, along with the toolkit.
	ScriptHeaderDir bool
}

// tensorFlowMath is what the math libraries have in common.
func tensorFlowMath(name string) TensorFlow {
	return TensorFlow{
		HeaderDirs:     []string{name + "/include"},
		FileGroup:      name + "-include",
		InCudaHeaders:  true,
		ScriptArgument: "cuda",
		ScriptParts:    3,
	}
}

// TensorFlow's interface settles which rows these lists have, and each has an order of its own. A new row joins none.
var (
	// WithLibraryKey have a %{name_lib} key, and make up cuda-lib.
	WithLibraryKey = rows(`cudart cudart_static cuda_driver cublas cublaslt cufft curand cusolver cusparse
		cudnn cupti nccl`)
	// WithVersionKey have a %{name_version} key.
	WithVersionKey = rows("cudart cupti cublas cufft curand cusolver cusparse cudnn nccl tensorrt")
	// WithFileGroup have a FileGroup.
	WithFileGroup = rows("cupti cublas cudnn cufft curand cusolver cusparse nvml")
	// InCudaTarget make up //cuda:cuda, in the order in which they are linked.
	InCudaTarget = rows("cudart cublas cublaslt cudnn cufft curand")
)

func rows(names string) []*Component {
	var found []*Component
	for _, name := range list(names) {
		found = append(found, Named(name))
	}
	return found
}
