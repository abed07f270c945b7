package codegen

import (
	"strings"

	"cuda_configure/go/internal/driver/argv"
)

func refusalsPage() string {
	var rows [][]string
	for _, refusal := range argv.Refusals {
		options := "`" + strings.ReplaceAll(refusal.Options, ", ", "`, `") + "`"
		rows = append(rows, []string{options, strings.ToUpper(refusal.Reason[:1]) + refusal.Reason[1:], refusal.Fix})
	}
	return page(`# Refused flags

Every other option of nvcc [works in 'copts'](compiling.md#flags). These stop the build with 'flag-refused'.

`) + table("Options | Why | Instead", rows) + prose(`
Some are refused only in some forms:

| Flag | Refused |
|---|---|
| '--output-file -o', '--x -x' | If it names another output, or C. So is an unknown flag that begins like them. |
| '--generate-dependencies -M', '--generate-nonsystem-dependencies -MM' | Under nvcc. Bazel lists headers itself. |
| '--std -std' | If the toolkit’s nvcc lacks that standard. |
| '-arch=native' | Always, since objects are cached. 'TF_CUDA_COMPUTE_CAPABILITIES' takes 'native'. |
| '-fshort-wchar', '-fshort-enums', '-fpack-struct' | Under nvcc, which cannot apply them to device code. |
| '-m32', '-mx32', '-mabi=ilp32', '-mbig-endian', '-mms-bitfields', '-mlong-double-64' | The same. |
| '-fexec-charset', '-finput-charset', '-fwide-exec-charset' | The same, unless they name the default. |
| '-funsigned-bitfields', '-fsingle-precision-constant' | The same; and under clang with a gcc toolchain. |
| '-fsanitize=cfi' | Unless clang compiles kernels and links them, without 'rdc'. It needs '-flto'. |
| '-fwhole-program-vtables', '-fvirtual-function-elimination' | The same. |
| '--coverage' | Under clang with a gcc toolchain, which cannot link the counters of clang. |
| '-fopenmp' | The same, if the source uses OpenMP. If you link libomp yourself, write '-fopenmp=libomp'. |
| '-Xptxas' and other '-X' options | With a character that nvcc’s shell would read, such as '$' or ';'. |
| '-Xcudafe', '-fcuda-short-ptr' and other flags of one compiler | Under the other compiler. Use 'cuda_compiler()'. |
`)
}
