package binfile

import (
	"debug/elf"
	"io"
)

// SymbolVersions holds the symbol versions, such as CXXABI_1.3.15, that an ELF library defines and requires.
type SymbolVersions struct {
	Defined []string
	// Needed maps a soname to the versions that are required of that library.
	Needed map[string][]string
}

// ReadSymbolVersions returns an empty result if the file cannot be parsed.
func ReadSymbolVersions(r io.ReaderAt) (versions SymbolVersions) {
	defer recoverAsError(new(error))
	file, err := elf.NewFile(r)
	if err != nil {
		return versions
	}
	defined, _ := file.DynamicVersions()
	for _, version := range defined {
		versions.Defined = append(versions.Defined, version.Name)
	}
	needs, _ := file.DynamicVersionNeeds()
	versions.Needed = map[string][]string{}
	for _, need := range needs {
		for _, version := range need.Needs {
			versions.Needed[need.Name] = append(versions.Needed[need.Name], version.Dep)
		}
	}
	return versions
}
