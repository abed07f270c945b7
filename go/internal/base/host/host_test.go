//go:build unix

package host

import (
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"cuda_configure/go/internal/fixture"
)

func TestAProgramThatHangsIsEndedWithItsChildren(t *testing.T) {
	// Only the child has the pipe open, so that reading it ends when the child does.
	root := fixture.Build(t, "hang: script (echo started; exec sleep 30) > $ROOT/pipe & wait").Root
	if err := syscall.Mkfifo(root+"/pipe", 0o666); err != nil {
		t.Fatal(err)
	}
	childEnded := make(chan string, 1)
	go func() {
		said, _ := os.ReadFile(root + "/pipe")
		childEnded <- string(said)
	}()
	_, err := New(CurrentOS(), "").Run(Command{Program: root + "/hang", Timeout: 2 * time.Second})
	fixture.Fails(t, "the program", err, "did not answer within 2s")
	select {
	case said := <-childEnded:
		fixture.Equal(t, "what the child said", said, "started\n")
	case <-time.After(10 * time.Second):
		t.Error("its child is still running")
	}
}

func TestNothingIsRunInATree(t *testing.T) {
	root := fixture.Build(t, "touch: script touch $ROOT/ran").Root
	_, err := New(Linux, root).Output(root + "/touch")
	fixture.Fails(t, "asking", err, "nothing is run")
	if _, err := os.Stat(root + "/ran"); err == nil {
		t.Error("it ran")
	}
}

func TestAPipeIsNotRead(t *testing.T) {
	root := t.TempDir()
	if err := syscall.Mkfifo(root+"/cuda.h", 0o666); err != nil {
		t.Fatal(err)
	}
	if _, ok := New(Linux, root).ReadText("/cuda.h"); ok {
		t.Error("it was read")
	}
}

func TestAnUnreadableFileIsNoted(t *testing.T) {
	// Unlike a file without permissions, this one cannot be read by root either.
	const unreadable = "/proc/self/mem"
	h := New(CurrentOS(), "")
	_, ok := h.ReadText(unreadable)
	if ok || h.IsFile(unreadable) && !strings.Contains(h.SkippedFilesNote().Error(), unreadable) {
		t.Error(h.SkippedFilesNote())
	}
}

func TestWindowsPathsInATree(t *testing.T) {
	h := New(Windows, fixture.Build(t, "Program Files/CUDA/Include/cuda.h").Root)
	got := h.Resolve(Windows.Clean(`c:\PROGRAM FILES\cuda\include\CUDA.H`))
	fixture.Equal(t, "the path", got, "C:/Program Files/CUDA/Include/cuda.h")
	if h.Exists("D:/Program Files") {
		t.Error("the tree is also drive D:")
	}
}

func TestAFingerprintDependsOnContentAndNotLocation(t *testing.T) {
	tree := fixture.Build(t, "{a,b}/x/y.h: text one\nc/x/y.h: text two\nd/x/z.h: text one\nd/x/loop -> ..")
	prints := map[string]string{}
	for _, dir := range []string{"a", "b", "c", "d"} {
		var text strings.Builder
		New(Linux, tree.Root).Fingerprint(&text, "/"+dir)
		prints[dir] = text.String()
	}
	if prints["a"] != prints["b"] || prints["a"] == prints["c"] || prints["a"] == prints["d"] {
		t.Error(prints)
	}
}
