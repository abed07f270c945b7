package run

import (
	"testing"

	"cuda_configure/go/internal/fixture"
)

func TestOnlyAScratchDirectoryOfCudaccIsRemoved(t *testing.T) {
	t.Chdir(t.TempDir())
	job := NewJob("/bin/true", "a")
	fixture.Run(t, "mkdir "+job.Scratch)
	fixture.Run(t, "touch "+job.Scratch+"/precious")
	_, err := Jobs([]*Job{job}, false)
	fixture.Fails(t, "a run beside another's directory", err, job.Scratch, "move it")
	fixture.Equal(t, "that directory", fixture.Run(t, "ls "+job.Scratch), "precious\n")

	fixture.Run(t, "touch "+job.Scratch+"/"+scratchMark) // As a killed run leaves it.
	if status, err := Jobs([]*Job{job}, false); status != 0 || err != nil {
		t.Fatal(status, err)
	}
	fixture.Equal(t, "what is left", fixture.Run(t, "ls -A"), "")
}
