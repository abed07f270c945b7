package run

import (
	"testing"

	"cuda_configure/go/internal/fixture"
)

func TestOnlyDiagnosticsAreNotRepeated(t *testing.T) {
	const (
		ofNvcc  = "k.cu(2): warning #177-D: variable \"x\" was declared\n    int x;\n        ^\n\n"
		remark  = "Remark: The warnings can be suppressed\n\n"
		ofClang = "In file included from k.cu:1:\n\x1b[1mk.h:2:5: \x1b[0mwarning: unused\n" +
			"    2 | int x;\nk.h:1:1: note: here\n"
		ofPtxas    = "ptxas info    : 0 bytes gmem\nptxas info    : Used 8 registers\n"
		ofGcc      = "k.cu: In function 'int h()':\nk.cu:7:9: warning: comparison\n"
		ofOldClang = "k.cu:2:5: warning: unused\nint x;\n^~~\n"
		ignored    = "ptxas warning : .minnctapersm will be ignored\n"
		other      = "k.cu:9:1: error: only for sm_90\n"
	)
	count := func(arch string) string { return "1 warning generated when compiling for " + arch + ".\n" }
	first := ofClang + count("sm_80")
	for _, c := range []struct{ messages, want string }{
		{ofNvcc + remark + ofNvcc + remark, ofNvcc + remark},
		{ofNvcc + ofPtxas + ofNvcc + ofPtxas, ofNvcc + ofPtxas + ofPtxas},
		{first + ofClang + count("host"), first},
		{first + ofClang + other + count("sm_90"), first + other + count("sm_90")},
		{ofNvcc + ofNvcc + ofGcc, ofNvcc + ofGcc},
		{ofNvcc + ofNvcc + "k.cu:7:1: note: '#pragma message'\n", ofNvcc + "k.cu:7:1: note: '#pragma message'\n"},
		{ofOldClang + ofOldClang, ofOldClang},
		{ignored + ofPtxas + ignored + ofPtxas, ignored + ofPtxas + ofPtxas},
		{"Segmentation fault\nSegmentation fault", "Segmentation fault\nSegmentation fault"},
	} {
		fixture.Equal(t, "the messages", WithoutRepeats(c.messages), c.want)
	}
}
