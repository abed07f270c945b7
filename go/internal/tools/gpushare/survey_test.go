package gpushare

import (
	"testing"
	"testing/fstest"

	"cuda_configure/go/internal/fixture"
)

func TestAContainersLimitIsItsMemory(t *testing.T) {
	root := fstest.MapFS{
		"proc/meminfo":             {Data: []byte("MemTotal:    2048 kB\nMemFree: 1 kB\n")},
		"sys/fs/cgroup/memory.max": {Data: []byte("max\n")},
	}
	fixture.Equal(t, "the bytes without a limit", hostBytes(root), 2<<20)
	root["sys/fs/cgroup/memory.max"].Data = []byte("4096\n")
	fixture.Equal(t, "the bytes with one", hostBytes(root), 4096)
}
