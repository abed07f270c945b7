package binfile

import (
	"debug/elf"
	"io"
	"regexp"
	"slices"
	"strconv"
)

var (
	sonameParts = regexp.MustCompile(`^lib(.+)\.so\.([0-9]+)`)
	// cudaSuffix matches the end of a version string such as 2.28.3+cuda13.0.
	cudaSuffix = regexp.MustCompile(`\+cuda([0-9]+)\.[0-9]`)
)

// VersionSources says where to look for the CUDA release that a library was built for. DT_NEEDED alone is not enough,
// since many libraries link the CUDA runtime statically.
type VersionSources struct {
	// Libraries are those whose soname ends in CUDA's major version, named without "lib" and ".so".
	Libraries []string
	// Function is the name of an exported function that returns CUDART_VERSION, or "".
	Function string
}

// BuiltForCUDA returns the major release of CUDA that an ELF library was built for, or 0 if it does not say.
func BuiltForCUDA(r io.ReaderAt, sources VersionSources) (major int) {
	defer recoverAsError(new(error))
	file, err := elf.NewFile(r)
	if err != nil {
		return 0
	}
	needed, _ := dynamicStrings(file, elf.DT_NEEDED)
	for _, name := range needed {
		match := sonameParts.FindStringSubmatch(name)
		if match != nil && slices.Contains(sources.Libraries, match[1]) {
			major, _ = strconv.Atoi(match[2])
			return major
		}
	}
	const largestScanned = 2 << 20
	constants := file.Section(".rodata")
	if constants != nil && constants.Size <= largestScanned {
		data, _ := constants.Data()
		match := cudaSuffix.FindSubmatch(data)
		if match != nil {
			major, _ = strconv.Atoi(string(match[1]))
			return major
		}
	}
	if sources.Function == "" {
		return 0
	}
	return returnedVersion(file, sources.Function) / 1000
}

// returnedVersion scans a function's machine code for the CUDART_VERSION constant that it returns. Calling the function
// would run the library's code, and is impossible for another system's files.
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
			word := file.ByteOrder.Uint32(code[i:])
			switch {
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
