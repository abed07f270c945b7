package binfile

import (
	"debug/elf"
	"io"
	"regexp"
	"strconv"
)

var (
	neededRuntime = regexp.MustCompile(`^lib(?:cudart|cublas|cublasLt|nvrtc)\.so\.([0-9]+)`)
	ncclBanner    = regexp.MustCompile(`\+cuda([0-9]+)\.[0-9]`)
)

// BuiltForCUDA returns the major release of CUDA that an ELF library was built for, or 0 if it does not say.
// cuDNN and NCCL link the runtime statically, so that their dependencies seldom tell.
func BuiltForCUDA(r io.ReaderAt) (major int) {
	var err error
	defer guard(&err)
	file, err := elf.NewFile(r)
	if err != nil {
		return 0
	}
	needed, _ := dynamicStrings(file, elf.DT_NEEDED)
	for _, name := range needed {
		if match := neededRuntime.FindStringSubmatch(name); match != nil {
			major, _ = strconv.Atoi(match[1])
			return major
		}
	}
	const largestScanned = 2 << 20
	if constants := file.Section(".rodata"); constants != nil && constants.Size <= largestScanned {
		data, _ := constants.Data()
		if match := ncclBanner.FindSubmatch(data); match != nil {
			major, _ = strconv.Atoi(string(match[1]))
			return major
		}
	}
	return returnedVersion(file, "cudnnGetCudartVersion") / 1000
}

// returnedVersion finds the CUDART_VERSION constant that a function loads into its result register.
// Loading the library to call it would run foreign code, and cannot be done in another system's tree.
func returnedVersion(file *elf.File, function string) int {
	const largestFunction = 4096
	symbols, _ := file.DynamicSymbols()
	for _, symbol := range symbols {
		if symbol.Name != function || symbol.Section == elf.SHN_UNDEF || symbol.Size > largestFunction {
			continue
		}
		section := file.Sections[symbol.Section]
		code := make([]byte, symbol.Size)
		if _, err := section.ReadAt(code, int64(symbol.Value-section.Addr)); err != nil {
			return 0
		}
		for i := 0; i+4 <= len(code); i++ {
			var constant uint32
			switch word := file.ByteOrder.Uint32(code[i:]); {
			case file.Machine == elf.EM_X86_64 && i > 0 && code[i-1] == 0xb8: // mov eax, imm32
				constant = word
			case file.Machine == elf.EM_AARCH64 && i%4 == 0 && word&0xffe0001f == 0x52800000: // movz w0, imm16
				constant = word >> 5 & 0xffff
			}
			if constant >= 7000 && constant < 40000 && constant%10 == 0 && constant%1000 < 200 {
				return int(constant)
			}
		}
	}
	return 0
}
