package binfile

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"cuda_configure/go/internal/fixture"
)

func objectWith(t *testing.T, text string) []byte {
	const source = `asm(".section .device, \"a\"\n.ascii \"%s\"\n.text\n");
		int zeros[99]; __attribute__((section(".after"))) alignas(64) int after = 1; int F() { return zeros[after]; }`
	file := t.TempDir() + "/a.o"
	fixture.Compile(t, file, fmt.Sprintf(source, text))
	object, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return object
}

func TestAReplacedSectionGivesTheObjectThatTheAssemblerWould(t *testing.T) {
	const placeholder = "placeholder"
	for _, size := range []int{1, 64, 1001} {
		content := strings.Repeat("x", size)
		for _, end := range []string{"", `\\0`} {
			got := ReplaceSection(objectWith(t, placeholder+end), []byte(placeholder), []byte(content))
			if !bytes.Equal(got, objectWith(t, content+end)) {
				t.Errorf("the objects differ for %d bytes and the ending %q", size, end)
			}
		}
	}
}

func TestNoSectionIsReplacedUnlessItHoldsExactlyThePlaceholder(t *testing.T) {
	whole := objectWith(t, "placeholder")
	longer := objectWith(t, "placeholder and more")
	for _, object := range [][]byte{longer, whole[:len(whole)-1], []byte("BC\xc0\xde"), nil} {
		if ReplaceSection(object, []byte("placeholder"), []byte("x")) != nil {
			t.Errorf("a section of %q was replaced", object)
		}
	}
}
