package probe

import (
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/fixture"
)

func describe(t *testing.T, program string, flags ...string) compilers.Info {
	t.Helper()
	info, err := Compiler{Path: program, Flags: argv.Split(flags...)}.Describe()
	if err != nil {
		t.Fatal(err)
	}
	return info
}

func TestTheRealGccIsDescribedWithTheToolchainsFlags(t *testing.T) {
	dir := t.TempDir()
	info := describe(t, fixture.Gxx(t), "-std=c++17", "-DOF_TOOLCHAIN=7", "-isystem", dir, "-Werror", "-Wall")
	answer := func(flag string) string { return strings.TrimSpace(fixture.Run(t, "g++ "+flag)) }
	fixture.Equal(t, "the kind", info.Kind, compilers.KindGCC)
	fixture.Equal(t, "the version", info.Version.String(), answer("-dumpfullversion"))
	fixture.Equal(t, "the triple", info.Triple, answer("-dumpmachine"))
	fixture.Equal(t, "the define", info.Macros["OF_TOOLCHAIN"], "7")
	fixture.Equal(t, "the standard", info.Macros["__cplusplus"], "201703L")
	fixture.Equal(t, "the first include directory", info.IncludeDirs[0], dir)
	if info.Macros["__GLIBCXX__"] == "" {
		t.Error("the macros do not tell which C++ library it has")
	}
}

func TestAWrapperScriptIsRunByItsRelativePath(t *testing.T) {
	t.Chdir(fixture.Build(t, `tools/cc: script exec g++ -DWRAPPED "$@"`).Root)
	fixture.Equal(t, "the wrapper's define", describe(t, "tools/cc").Macros["WRAPPED"], "1")
}

func TestACompilerThatCannotBeDescribedIsExplained(t *testing.T) {
	root := fixture.Build(t, "tcc: script echo tcc 0.9\ncrash: script echo no licence >&2; exit 3").Root
	for _, c := range []struct{ program, flag, name, detail string }{
		{fixture.Gxx(t), "-fno-such-flag", "program-failed", "-fno-such-flag"},
		{fixture.Gxx(t), "-nostdinc++", "program-failed", "cstddef: No such file"},
		{root + "/crash", "-O2", "program-failed", "no licence"},
		{root + "/absent", "-O2", "program-failed", "no such file"},
		{root + "/tcc", "-O2", "host-compiler-rejected", "neither gcc nor clang"},
	} {
		_, err := Compiler{Path: c.program, Flags: argv.Split(c.flag)}.Describe()
		fixture.Fails(t, c.program+" "+c.flag, err, "error["+c.name+"]", c.program, c.detail, "Fix: ")
		if err != nil {
			fixture.Lacks(t, "the message", err.Error(), "#define", "search starts here")
		}
	}
}

func TestClIsAskedForItsRelease(t *testing.T) {
	root := fixture.Build(t, `
cl: script echo probe >&2; sed 's/_MSC_VER/1938/' "${3#/Tp}"
other: script cat "${3#/Tp}"`).Root
	info, err := Compiler{Path: root + "/cl"}.DescribeCl(root + "/scratch")
	if err != nil {
		t.Fatal(err)
	}
	fixture.Equal(t, "the report", info, compilers.Info{Kind: compilers.KindMSVC, Version: version.V{19, 38}})
	_, err = Compiler{Path: root + "/other"}.DescribeCl(root + "/scratch")
	fixture.Fails(t, "a program without _MSC_VER", err, "release _MSC_VER")
}

func TestTheDirectoriesOfTheCxxLibrary(t *testing.T) {
	dirs, err := Compiler{Path: fixture.Gxx(t)}.CxxLibraryDirs()
	if err != nil {
		t.Fatal(err)
	}
	has := func(header string) bool {
		return slices.ContainsFunc(dirs, func(dir string) bool {
			_, err := os.Stat(path.Join(dir, header))
			return err == nil
		})
	}
	if !has("vector") || has("stdio.h") {
		t.Errorf("%q must have <vector>, and not the C library", dirs)
	}
}
