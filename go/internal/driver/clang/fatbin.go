package clang

import (
	"cmp"
	"debug/elf"
	"errors"
	"os"
)

// extractFatbin takes the fat binary out of an object, since clang has no flag that outputs it.
func extractFatbin(object, output string) error {
	file, err := elf.Open(object)
	if err != nil {
		return err
	}
	defer file.Close()
	section := cmp.Or(file.Section(".nv_fatbin"), file.Section("__nv_relfatbin"))
	if section == nil {
		return errors.New("clang left no device code to put in the fatbin: the source has no kernel")
	}
	data, err := section.Data()
	if err != nil {
		return err
	}
	return os.WriteFile(output, data, 0o666)
}
