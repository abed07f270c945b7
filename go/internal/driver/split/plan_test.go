package split

import (
	"strings"
	"testing"

	"cuda_configure/go/internal/fixture"
)

// twoArchitectures has the shape of nvcc 12's plan. Tests with Bazel use the real one.
const twoArchitectures = `nvcc warning : mind this
#$ CICC_PATH=nvvm/bin
#$ "/usr/bin"/gcc -E "k.cu" -o "s/k.cpp4.ii"
#$ bin/cudafe++ --stub_file_name "k.stub.c" --gen_module_id_file --module_id_file_name "s/k.module_id" "s/k.cpp4.ii"
#$ "/usr/bin"/gcc -E -D__CUDA_ARCH__=800 "k.cu" -o "s/k.compute_80.cpp1.ii"
#$ "$CICC_PATH/cicc" -arch compute_80 "s/k.module_id" "s/k.compute_80.cpp1.ii" -o "s/k.compute_80.ptx"
#$ bin/ptxas -arch=sm_80 "s/k.compute_80.ptx" -o "s/k.compute_80.cubin"
#$ "/usr/bin"/gcc -E -D__CUDA_ARCH__=900 "k.cu" -o "s/90.ii"
#$ "$CICC_PATH/cicc" -arch compute_90 "s/k.module_id" "s/90.ii" --stub_file_name "s/k.stub.c" -o "s/90.ptx"
#$ bin/ptxas -arch=sm_90 "s/90.ptx" -o "s/k.compute_90.sm_90.cubin"
#$ bin/fatbinary "--image3=kind=elf,sm=80,file=s/k.compute_80.cubin"
#$ "/usr/bin"/gcc -c "s/k.cudafe1.cpp" -o "k.o"
`

func TestAnArchitecturesCommandsDoNotNameTheOthers(t *testing.T) {
	plan := &Plan{Scratch: "s"}
	messages, err := plan.readNvcc(twoArchitectures, "/usr/bin/gcc")
	if err != nil {
		t.Fatal(err)
	}
	fixture.Equal(t, "the messages", messages, "nvcc warning : mind this\n")
	commands, planned := plan.withNumberedFiles(plan.commandsOf("90"))
	fixture.Equal(t, "the commands", commands, []Command{
		strings.Fields("nvvm/bin/cicc -arch compute_90 {scratch}/f0.module_id {scratch}/f1.ii " +
			"--stub_file_name {scratch}/f2.c -o {scratch}/f3.ptx"),
		strings.Fields("bin/ptxas -arch=sm_90 {scratch}/f3.ptx -o {scratch}/f4.cubin"),
	})
	fixture.Equal(t, "the cubin's place", planned["f4.cubin"], "s/k.compute_90.sm_90.cubin")
}

func TestAPlanOfAnotherShapeIsNotGuessedAt(t *testing.T) {
	for _, c := range []struct{ old, new, reason string }{
		{"#$ bin/fatbinary", "#$ bin/tileiras s/k.tile\n#$ bin/fatbinary", "runs tileiras"},
		{`-o "k.o"`, "-o k.o\n#$ /bin/strip k.o", "runs strip"},
		{"bin/fatbinary", "bin/packer", "does not end with fatbinary"},
		{"-arch compute_80", "-arch compute_80 --gen_module_id_file", "names the module"},
		{"-arch compute_90", "-arch compute_80", "each architecture once"},
		{`sm_80 "s/k.compute_80.ptx"`, `sm_80 "s/other.ptx"`, "no architecture's compile makes"},
		{`-o "k.o"`, "-o k.o > log", "needs a shell"},
		{"bin/ptxas -arch=sm_80", "ptxas -arch=sm_80", "runs ptxas"},
	} {
		_, err := (&Plan{Scratch: "s"}).readNvcc(strings.Replace(twoArchitectures, c.old, c.new, 1), "gcc")
		fixture.Fails(t, c.new, err, c.reason)
	}
}

func TestAPieceComesBackWholeOrIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	written := piece{Arch: "80", Messages: []byte("\xff"), files: map[string][]byte{"a": {0, 1}, "empty": {}}}
	if err := written.write("good"); err != nil {
		t.Fatal(err)
	}
	read, _ := readPiece("good")
	fixture.Equal(t, "the files", read.files, written.files)
	fixture.Equal(t, "the messages", read.Messages, written.Messages)
	fixture.Run(t, "truncate --size=1537 good")
	_, err := readPiece("good")
	fixture.Fails(t, "a piece that is cut short", err, "is damaged")
}
