package jsonfile

import (
	"os"
	"testing"

	"cuda_configure/go/internal/fixture"
)

func TestWritingReplacesOnlyTheFileThatALinkLeadsTo(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, command := range []string{"mkdir shared", "ln -s shared/lock.json lock.json", "touch lock.json.new"} {
		fixture.Run(t, command)
	}
	for _, value := range []string{"first", "second"} {
		if err := Write("lock.json", value); err != nil {
			t.Fatal(err)
		}
		written, _ := os.ReadFile("shared/lock.json")
		fixture.Equal(t, "the link's target", string(written), `"`+value+"\"\n")
	}
	const want = ".:\nlock.json@\nlock.json.new\nshared/\n\n./shared:\nlock.json\n"
	fixture.Equal(t, "the files", fixture.Run(t, "ls -AFR"), want)
}
