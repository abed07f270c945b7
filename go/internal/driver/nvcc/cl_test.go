package nvcc

import (
	"testing"

	"cuda_configure/go/internal/fixture"
)

func TestShowIncludesKeepsWhatBazelMustTrack(t *testing.T) {
	const note = "Note: including file: "
	output := "k.cu\r\n" +
		note + `C:\x\T\cuda\include\cuda.h` + "\r\n" +
		note + `C:\x\my.h` + "\r\n" +
		note + ` c:\X\MY.H` + "\r\n" +
		note + `C:\x\k.obj.tmp\k.stub.c` + "\r\nk.cu(3): warning in a.cc\r\n"
	got := includeFilter{hiddenDirs: []string{"T", "k.obj.tmp"}}.Apply(output)
	fixture.Equal(t, "the output", got, note+`C:\x\my.h`+"\r\nk.cu(3): warning in a.cc\r\n")
}

func TestShowIncludesIsReadInAnyLanguage(t *testing.T) {
	for _, note := range []string{
		"Hinweis: Einlesen der Datei:", "Remarque\xff: inclusion du fichier\xff:", "注意: 包含文件:", "メモ: インクルード ファイル:",
	} {
		output := note + ` C:\x\T\cuda\include\cuda_runtime.h` + "\r\n" +
			note + `  C:\x\T\cuda\include\cuda.h` + "\r\n" +
			note + ` C:\x\my.h` + "\r\nk.cu(3): warning C4100: x\r\n"
		got := includeFilter{hiddenDirs: []string{"T"}}.Apply(output)
		fixture.Equal(t, note, got, `Note: including file: C:\x\my.h`+"\r\nk.cu(3): warning C4100: x\r\n")
	}
}
