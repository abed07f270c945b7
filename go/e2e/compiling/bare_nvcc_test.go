//go:build e2e

package compiling

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "cuda_configure/go/e2e/harness"
	"cuda_configure/go/internal/driver/argv"
)

// sameMeaning has flags for bare nvcc, what meaning.cu then prints, and spellings that must mean the same to cudacc.
type sameMeaning struct {
	toBareNvcc, prints string
	spellings          []string
}

// In a spelling, "M/" stands for the package of meaning.cu.
var meanings = []sameMeaning{
	{
		"", "201703 -56 0 0 0 0 0 0 0 ",
		[]string{"", "-funsigned-char --no-unsigned-char -fshort-enums --no-short-enums"},
	},
	{"-std=c++03", "199711 -56 0 0 0 0 0 0 0 ", []string{"-std=c++20 -ansi", "--an"}},
	{
		// Bare nvcc applies -imacros twice, so it gets that header as -include.
		"-std=c++20 -Xcompiler -funsigned-char -Xcudafe --unsigned_chars -DDEFINED=2 -include M/forced.h " +
			"-include M/macros.h -IM/angled -Xcompiler -iquote,M/quoted,-idirafter,M/after",
		"202002 200 2 0 3 4 5 6 7 ",
		[]string{
			"-std=c++2a -funsigned-char -DDEFINED=2 -DREMOVED -UREMOVED -include M/forced.h -imacros M/macros.h " +
				"-IM/angled -iquote M/quoted -idirafter M/after --sysroot=/",
			"--std=c++20 --unsigned-char --define-macro=DEFINED=2 -DREMOVED --undefine-macro=REMOVED " +
				"--include=M/forced.h --imacros=M/macros.h --include-directory=M/angled -iquoteM/quoted " +
				"--include-directory-after=M/after --optimize --sysroot /",
			"--std gnu++20 -fno-signed-char --def DEFINED=2 -DREMOVED --undef REMOVED --include M/forced.h " +
				"--imac M/macros.h --include-prefix M/ --include-with-prefix-b angled -iquote M/quoted " +
				"-iwithprefix after --machine 64",
			"-std=c++20 -Wp,-funsigned-char,-DDEFINED=2,-UREMOVED -DREMOVED -DDEFINED=1 " +
				"-Xpreprocessor -include -Xpreprocessor M/forced.h -Wp,-imacros,M/macros.h " +
				"-Wp,-IM/angled,-iquote,M/quoted -Xpreprocessor -idirafterM/after",
			"-Xcompiler --std,c++20,--no-signed-char -Xcompiler --define-macro -Xcompiler DEFINED=2 " +
				"-Xcompiler=--include=M/forced.h,--imacros,M/macros.h,-IM/angled,-iquote,M/quoted,-idirafter,M/after",
			"-DREMOVED @M/flags.rsp.h -Werror",
			"-DREMOVED -Xcompiler=-O1,@M/flags.rsp.h",
		},
	},
}

func inPackage(flags string) string { return strings.ReplaceAll(flags, "M/", "meaning/") }

// deviceCode returns the PTX and the machine code of the one kernel of a file.
func deviceCode(r CudaccRunner, file string) string {
	r.Helper()
	_, ptx, _ := strings.Cut(r.Cuobjdump("--dump-ptx "+file).Has(".entry").Text, ".version")
	ptx, _, _ = strings.Cut(ptx, "\n}")
	_, machineCode, _ := strings.Cut(r.Cuobjdump("--dump-elf "+file).Has("\n.text.").Text, "\n.text.")
	machineCode, _, _ = strings.Cut(machineCode, "\n\n")
	return ptx + machineCode
}

// checkMeanings compares with bare nvcc what cudacc compiles whole, and what Bazel compiles in split actions.
func checkMeanings(t *testing.T, toolkit string, w *Workspace) {
	r := NewCudaccRunner(t, toolkit)
	r.CopyPackage("meaning", "consumer/meaning")
	const files = " -arch=sm_80 -c meaning/meaning.cu -o meaning.o"
	buildFile := `load("@cuda_configure//cuda:defs.bzl", "cuda_binary")` + "\n"
	const target = `cuda_binary(name = %q, srcs = ["meaning.cu"] + glob(["**/*.h"]),
    archs = ["compute_80"], copts = [%q])`
	var afterBazel []func()
	for i, meaning := range meanings {
		Succeeds(t, r.BareNvcc(inPackage(meaning.toBareNvcc)+files))
		want := deviceCode(r, "meaning.o")
		compare := func(how, program string) {
			r.Equal("the device code, compiled "+how, deviceCode(r, program), want)
			r.Equal("the host code's output, compiled "+how, r.Run(program, "").Text, meaning.prints)
		}
		for j, spelling := range meaning.spellings {
			r.Cudacc(inPackage(spelling) + files)
			r.Cudacc("meaning.o -o program" + r.RuntimeFlags())
			compare("whole, with "+spelling, "./program")

			name := fmt.Sprintf("spelling_%d_%d", i, j)
			buildFile += fmt.Sprintf(target, name, inPackage(spelling)) + "\n"
			program := w.Path("bazel-bin/meaning/" + name)
			afterBazel = append(afterBazel, func() { compare("split, with "+spelling, program) })
		}
	}
	w.Write("meaning/BUILD.bazel", buildFile)
	t.Cleanup(func() { w.Check(os.Remove(w.Path("meaning/BUILD.bazel"))) })
	w.Bazel("build", "//meaning:all").Lacks("compiled whole")
	for _, compare := range afterBazel {
		compare()
	}
}

// checkRefusals checks that cudacc rejects the sources that bare nvcc rejects, and flags that device code would miss.
func checkRefusals(t *testing.T, toolkit string) {
	r := NewCudaccRunner(t, toolkit)
	r.CopyPackage("defaults", "consumer/defaults")
	r.Write("implicit.cu", "std::function<void()> callback;\n")
	for _, c := range []struct{ source, flag, refusal string }{
		{"defaults/host_constexpr.cu", "--expt-relaxed-constexpr", RefusesConstexpr},
		{"defaults/lambda.cu", "--extended-lambda", RefusesLambda},
		{"implicit.cu", "--extended-lambda", `"function"`},
	} {
		line := " -arch=sm_80 -c " + c.source + " -o k.o"
		Fails(t, r.BareNvcc(line)).Has(c.refusal)
		r.CudaccFails(line).Has(c.refusal)
		r.Cudacc(c.flag + line)
	}
	r.Write("short.rsp", "--short-wchar")
	for _, flags := range []string{
		"-fshort-enums", "--short-enums", "-Wp,-fshort-enums", "-Xpreprocessor -fshort-wchar", "-Xcompiler=@short.rsp",
		"--pack-struct", "-Xcompiler --pack-struct=2", "-m32", "--machine-32", "-Xcompiler --machine,x32",
		"-mms-bitfields", "-mlong-double-64", "-fno-signed-bitfields", "--single-precision-constant",
		"-fexec-charset=latin1", "--input-charset=latin1", "-fwide-exec-charset=UTF-16LE",
	} {
		r.Run("gcc", "-fsyntax-only -x c++ /dev/null "+withoutXcompiler(flags))
		r.CudaccFails(flags+SmallKernel).Has("error[flag-refused]", "nvcc cannot apply it to device code", "Fix: ")
	}
}

func withoutXcompiler(flags string) string {
	list, ok := strings.CutPrefix(flags, "-Xcompiler")
	if !ok {
		return flags
	}
	return strings.ReplaceAll(list[1:], ",", " ")
}

func TestDeviceCodeMatchesBareNvcc(t *testing.T) {
	checkMeanings(t, "cuda-12.9", SharedWorkspace(t).WithConfig("cuda"))
}

func TestCudaccRefusesWhatBareNvccRefuses(t *testing.T) { checkRefusals(t, "cuda-12.9") }

func TestUtf8LiteralsHaveTheSameTypeInDeviceAndHostCode(t *testing.T) {
	r := NewCudaccRunner(t, "cuda-12.9")
	r.Write("literal.cu", "__global__ void Kernel(int* out) { const TYPE* text = u8\"text\"; *out = *text; }\n")
	r.Cudacc("-std=c++20 -fno-char8_t -DTYPE=char -c literal.cu -o k.o")
	r.Cudacc("-std=c++17 --char8_t -DTYPE=char8_t -c literal.cu -o k.o")
}

func TestLongOptionsAreReadAsGccReadsThem(t *testing.T) {
	temporary := regexp.MustCompile(`/tmp/\w+|COLLECT_GCC_OPTIONS=.*`)
	planOfGcc := func(words ...string) (string, bool) {
		text, err := exec.Command("gcc", append([]string{"-###", "-c", "/dev/null"}, words...)...).CombinedOutput()
		return temporary.ReplaceAllString(string(text), ""), err == nil
	}
	read := func(word string) []string {
		return argv.Flatten(argv.InUsualSpelling(argv.SplitGcc("-xc++", word, "c++", "/dev/null")))
	}
	respelt := map[string]bool{}
	for option := range strings.FieldsSeq(Run(t, "gcc", "--completion=--").Text) {
		if !strings.Contains(option, "=") && !strings.HasPrefix(option, "--warn-") && read(option)[1] != option {
			respelt[option] = true
		}
	}
	if len(respelt) < 50 {
		t.Fatalf("only %d of gcc's long options have a usual spelling", len(respelt))
	}
	// gcc passes these on unchanged, so its plans differ. checkMeanings covers them.
	isSynonym := regexp.MustCompile(`^--(ansi|no-(un)?signed-)`).MatchString
	for _, option := range slices.Sorted(maps.Keys(respelt)) {
		for word := option; len(word) > 2 && !strings.HasPrefix(option, "--machine"); word = word[:len(word)-1] {
			theirs, isAccepted := planOfGcc("-xc++", word, "c++", "/dev/null")
			if !isAccepted {
				continue
			}
			if ours, _ := planOfGcc(read(word)...); ours != theirs && !isSynonym(option) {
				t.Errorf("gcc does not read %s as %s", word, read(word))
			}
			if whole, _ := planOfGcc(read(option)...); whole == theirs && !slices.Equal(read(word), read(option)) {
				t.Errorf("gcc reads %s as %s, and cudacc does not", word, option)
			}
		}
	}
}
