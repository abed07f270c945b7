package nvcc

import "testing"

func TestShowIncludesKeepsWhatBazelMustTrack(t *testing.T) {
	const note = "Note: including file: "
	output := "k.cu\r\n" +
		note + `C:\x\T\cuda\include\cuda.h` + "\r\n" +
		note + `C:\x\my.h` + "\r\n" +
		note + ` c:\X\MY.H` + "\r\n" +
		note + `C:\x\k.obj.tmp\k.stub.c` + "\r\nk.cu(3): warning in a.cc\r\n"
	got := includeFilter{hiddenDirs: []string{"T", "k.obj.tmp"}}.Apply(output)
	if got != note+`C:\x\my.h`+"\r\nk.cu(3): warning in a.cc\r\n" {
		t.Errorf("%q", got)
	}
}
