package clang

import (
	"bytes"
	"os"
	"strings"

	"cuda_configure/go/internal/base/binfile"
	"cuda_configure/go/internal/base/digest"
)

// renameModule derives the module ID of an object's relocatable code from the object's path. clang
// derives it from the source alone, so a source that two libraries compile would clash in the device link.
func renameModule(object string) error {
	content, err := os.ReadFile(object)
	if err != nil {
		return err
	}
	code, err := binfile.ReadDeviceCode(bytes.NewReader(content))
	if err != nil || len(code.Modules) == 0 {
		return err
	}
	// The ID ends in a hash. A new hash of the same length keeps every offset in the object valid.
	name := code.Modules[0].ID
	hashAt := strings.LastIndex(name, "_") + 1
	renamed := []byte(name)
	copy(renamed[hashAt:], digest.Short(object))
	return os.WriteFile(object, bytes.ReplaceAll(content, []byte(name), renamed), 0o666)
}
