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
	root := fixture.Build(t, "hang: script echo started; sleep 600 & sleep 600").Root
	output, err := New(Running(), "").Run(Command{Program: root + "/hang", Limit: 500 * time.Millisecond})
	if err == nil || !strings.Contains(err.Error(), "did not answer within 500ms") {
		t.Errorf("got %v after %q", err, output)
	}
}

func TestNothingIsRunInATree(t *testing.T) {
	root := fixture.Build(t, "touch: script touch $ROOT/ran").Root
	_, err := New(Linux, root).Ask(root + "/touch")
	if _, statErr := os.Stat(root + "/ran"); err == nil || statErr == nil {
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
	h := New(Running(), "")
	if _, ok := h.ReadText(unreadable); ok || h.IsFile(unreadable) && !strings.Contains(h.Note().Error(), unreadable) {
		t.Error(h.Note())
	}
}

func TestWindowsPathsInATree(t *testing.T) {
	h := New(Windows, fixture.Build(t, "Program Files/CUDA/Include/cuda.h").Root)
	if got := h.Resolve(Windows.Clean(`c:\PROGRAM FILES\cuda\include\CUDA.H`)); got != "C:/Program Files/CUDA/Include/cuda.h" {
		t.Error(got)
	}
	if h.Exists("D:/Program Files") {
		t.Error("the tree is also drive D:")
	}
}

func TestAFingerprintFollowsContentAndNotPlace(t *testing.T) {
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
