package catalog

// TensorFlow holds the names that TensorFlow's cuda_configure has for a row. It is empty for a library that it lacks.
type TensorFlow struct {
	// HeaderDirs are the directories below //cuda in which TensorFlow expects the headers.
	HeaderDirs []string
	// FileGroup names the files of the first of HeaderDirs.
	FileGroup string
	// InCudaHeaders means that cuda_headers has the row's headers, and that NAME_headers has all of cuda_headers.
	InCudaHeaders bool
	// ScriptArgument is find_cuda_config.py's argument for the row. ScriptParts is the length of the version printed.
	ScriptArgument string
	ScriptParts    int
	// ScriptHeaderDir means that the script prints only the headers' directory, as part of the toolkit.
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

// TensorFlow's interface fixes the rows of these lists and their order. Do not add a new row to them.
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
