package clang

import (
	"bytes"
	"os"
	"strings"

	"cuda_configure/go/internal/base/binfile"
	"cuda_configure/go/internal/base/digest"
)

// renameModule names the relocatable code of an object after that object. clang names it after the source alone, so a
// source that two libraries compile would clash in the device link.
type renameModule string

func (object renameModule) Do() error {
	content, err := os.ReadFile(string(object))
	if err != nil {
		return err
	}
	code, err := binfile.ReadDeviceCode(bytes.NewReader(content))
	if err != nil || len(code.Modules) == 0 {
		return err
	}
	// The name ends in a hash. One of the same length leaves every offset as it is.
	name := code.Modules[0].ID
	hashAt := strings.LastIndex(name, "_") + 1
	renamed := []byte(name)
	copy(renamed[hashAt:], digest.Short(string(object)))
	return os.WriteFile(string(object), bytes.ReplaceAll(content, []byte(name), renamed), 0o666)
}
