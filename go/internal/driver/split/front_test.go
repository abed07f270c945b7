package split

import (
	"context"
	"os"
	"strings"
	"testing"

	"cuda_configure/go/internal/fixture"
)

func TestDeviceCodeIsRemovedAndNoOtherCodeMoves(t *testing.T) {
	const body = "#if 0\n# 2\n{ struct S { S() {}\n#if 0\n{ }\n#endif\n# 3\n}; }\n#endif\n"
	for cpp, want := range map[string]string{
		"void K();\n" + body + "\n# 9\nint x;\n": "void K();\n\n# 9\nint x;\n",
		"void K();\n" + body + "int x;\n":        "void K();\n" + strings.Repeat("\n", 9) + "int x;\n",
		"#if 1\nint x;\n#endif\n# 2\n":           "#if 1\nint x;\n#endif\n# 2\n",
	} {
		fixture.Equal(t, cpp, string(withoutDeviceCode([]byte(cpp))), want)
	}
}

// runFront runs stand-ins for cudafe++ and cicc on a machine with idle cores. Each writes its output's path into it.
func runFront(t *testing.T, cudafe, cicc string) (status int, code piece) {
	t.Chdir(t.TempDir())
	original := earlyStubPays
	earlyStubPays = func(context.Context) bool { return true }
	t.Cleanup(func() { earlyStubPays = original })
	script := func(text, flag, file string) Command {
		return Command{"/bin/sh", "-c", `echo "$1" >"$1"; ` + text, flag, scratchToken + file}
	}
	commands := []Command{script(cudafe, "--gen_c_file_name", "f0.cpp"), script(cicc, "--stub_file_name", "f1.c")}
	if err := (piece{Arch: hostArch, Commands: commands}).write("input"); err != nil {
		t.Fatal(err)
	}
	status, err := Front{Code: "code", Rest: "rest", Passed: "passed"}.Run("input")
	if err != nil {
		t.Fatal(err)
	}
	code, _ = readPiece("code")
	return status, code
}

func TestAnEarlyStubNamesItselfByThePathOfItsNextUse(t *testing.T) {
	_, code := runFront(t, "", "")
	if err := code.unpack(func(name string) string { return "planned" + name }); err != nil || !code.HasStub {
		t.Fatal(code, err)
	}
	stub, _ := os.ReadFile("plannedf1.c")
	fixture.Equal(t, "the stub", strings.TrimSpace(string(stub)), "plannedf1.c")
}

func TestAnEarlyStubIsOptionalAndDelaysNoError(t *testing.T) {
	if status, code := runFront(t, "", "exit 1"); status != 0 || code.HasStub || len(code.files) != 1 {
		t.Errorf("after a failed stub, the status is %d and the piece %v", status, code)
	}
	if status, _ := runFront(t, "exit 1", "exec sleep 9999"); status != 1 {
		t.Errorf("after an error, the status is %d", status)
	}
}
