package headers

import (
	"strings"
	"testing"

	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/fixture"
)

const headerFiles = `
{k.cu,a.h,b.h,sub/a.h,llvm/include/stddef.h,llvm/include2/x.h,sysroot/stdio.h,elsewhere/c.h,elsewhere/cuda.h}
toolkit/cuda.h -> ../elsewhere/cuda.h
virtual/a.h -> ../a.h
other_name -> sysroot
`

func enterTree(t *testing.T, files string) *fixture.Tree {
	root := fixture.Build(t, files)
	t.Chdir(root.Root)
	return root
}

func unusedHeaders(root *fixture.Tree) []string {
	unused, err := config.ReadLines("unused")
	if err != nil {
		root.Fatal(err)
	}
	return unused
}

// runCheck takes lists of files that are separated by blanks. It returns the headers that were not used.
func runCheck(root *fixture.Tree, read, declared string) ([]string, error) {
	root.Write("k.d", "k.o: k.cu "+strings.ReplaceAll(read, "$ROOT", root.Root)+"\n")
	root.Write("declared", strings.ReplaceAll(declared, " ", "\n"))
	root.Write("of_toolchain", "llvm/include/\nsysroot/stdio.h\n/usr/include\n")
	step := Check{
		Source:         "k.cu",
		DependencyFile: "k.d",
		DeclaredList:   "declared",
		ToolchainList:  "of_toolchain",
		UnusedList:     "unused",
		System:         System{toolkitDirs: []string{"toolkit"}},
	}
	if err := step.Do(); err != nil {
		return nil, err
	}
	return unusedHeaders(root), nil
}

func TestWhichDeclaredHeadersAreUnused(t *testing.T) {
	root := enterTree(t, headerFiles)
	for _, c := range []struct{ read, declared, unused string }{
		{"", "", ""},
		{"", "a.h b.h", "a.h b.h"},
		{"a.h", "a.h b.h sub/a.h", "b.h sub/a.h"},
		{"./sub/../a.h", "a.h sub/a.h", "sub/a.h"},
		{"$ROOT/a.h", "a.h b.h", "b.h"},
		// An edit changes both names of one file.
		{"virtual/a.h", "a.h virtual/a.h sub/a.h", "sub/a.h"},
		// These are the system's and the C++ toolchain's.
		{"/usr/include/a.h", "a.h", "a.h"},
		{"llvm/include/stddef.h ./sysroot/stdio.h other_name/stdio.h", "a.h", "a.h"},
		{"$ROOT/llvm/include/stddef.h $ROOT/elsewhere/cuda.h", "a.h", "a.h"},
	} {
		unused, err := runCheck(root, c.read, c.declared)
		if err != nil {
			t.Errorf("reading %s: %v", c.read, err)
		}
		fixture.Equal(t, "what is unused after reading "+c.read, unused, strings.Fields(c.unused))
	}
}

func TestAHeaderThatIsNotDeclaredIsRefused(t *testing.T) {
	root := enterTree(t, headerFiles)
	for _, header := range []string{"b.h", "sub/a.h", "llvm/include2/x.h", "llvm/include/../../b.h", "../outside.h"} {
		_, err := runCheck(root, "a.h "+header, "a.h")
		fixture.Fails(t, "reading "+header, err, "error[undeclared-header]: k.cu includes", "\n  "+header+"\n  Fix: ")
	}
}

func TestAHeaderOutsideTheBuildIsRefused(t *testing.T) {
	root := enterTree(t, headerFiles)
	for _, header := range []string{"$ROOT/elsewhere/c.h", "$ROOT/b.h", "/usr/include/../../opt/c.h"} {
		_, err := runCheck(root, header, "a.h")
		fixture.Fails(t, "reading "+header, err, "error[undeclared-header]", "new_local_repository")
	}
}

func TestAHeaderWithABlankInItsNameIsUsed(t *testing.T) {
	root := enterTree(t, `
{k.cu,a b.h,of_toolchain}
k.d: text k.o: k.cu a\ b.h
declared: text a b.h\nc d.h`)
	step := Check{Source: "k.cu", DependencyFile: "k.d", DeclaredList: "declared", UnusedList: "unused"}
	if err := step.Do(); err != nil {
		t.Fatal(err)
	}
	fixture.Equal(t, "the unused headers", unusedHeaders(root), []string{"c d.h"})
}
