package gpushare

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"cuda_configure/go/internal/fixture"
)

func standInSmi(t *testing.T, output string, status int) string {
	smi := filepath.Join(t.TempDir(), "nvidia-smi")
	script := fmt.Appendf(nil, "#!/bin/sh\nprintf '%s'\nexit %d\n", output, status)
	if err := os.WriteFile(smi, script, 0o777); err != nil {
		t.Fatal(err)
	}
	return smi
}

func withCard(class string, files ...string) fstest.MapFS {
	root := fstest.MapFS{
		"sys/bus/pci/devices/0000:01:00.0/vendor": {Data: []byte("0x10de\n")},
		"sys/bus/pci/devices/0000:01:00.0/class":  {Data: []byte(class + "\n")},
	}
	for _, file := range files {
		root[file] = &fstest.MapFile{}
	}
	return root
}

func TestOnlyAMachineWithNoGPUHasNeitherDevicesNorAnError(t *testing.T) {
	const gpuClass, bound = "0x030200", "sys/bus/pci/drivers/nvidia/0000:01:00.0"
	listsNone := standInSmi(t, `No devices were found\n`, smiFoundNone)
	for name, c := range map[string]struct {
		root         fstest.MapFS
		smi          string
		isUnreadable bool
	}{
		"nothing":                 {},
		"a driver and no GPU":     {smi: listsNone},
		"an empty list":           {smi: standInSmi(t, "", 0)},
		"a bridge of NVIDIA's":    {root: withCard("0x060400")},
		"another container's GPU": {root: withCard(gpuClass, bound)},
		"a GPU without a driver":  {root: withCard(gpuClass), isUnreadable: true},
		"a lost GPU":              {root: withCard(gpuClass, bound, "dev/nvidia0"), smi: listsNone, isUnreadable: true},
		"no nvidia-smi":           {root: fstest.MapFS{"dev/nvidia3": {}}, isUnreadable: true},
		"a broken driver":         {smi: standInSmi(t, `NVIDIA-SMI has failed\n`, 9), isUnreadable: true},
		"prose":                   {smi: standInSmi(t, `It failed, alas, again\n`, 0), isUnreadable: true},
		"a list that breaks off":  {smi: standInSmi(t, `GPU-aa, 1, T4\n`, 15), isUnreadable: true},
	} {
		devices, err := installed(c.root, c.smi)
		fixture.Equal(t, "the devices with "+name, devices, nil)
		if c.isUnreadable {
			fixture.Contains(t, "the error with "+name, fmt.Sprint(err), "error[gpus-unreadable]")
		} else {
			fixture.Equal(t, "the error with "+name, err, nil)
		}
	}
}

func TestAJetsonsGPUIsDeviceZero(t *testing.T) {
	devices, _ := installed(fstest.MapFS{}, standInSmi(t, `54d0709b-558d, [N/A], Orin (nvgpu)\n`, 0))
	fixture.Equal(t, "the devices", devices, []Device{{ID: "0", Name: "Orin (nvgpu)"}})
	devices, _ = installed(fstest.MapFS{"dev/nvhost-gpu": {}}, "")
	fixture.Equal(t, "the devices without nvidia-smi", devices, []Device{{ID: "0", Name: "the Jetson's GPU"}})
	t.Setenv("PATH", "/bin:/usr/bin:/usr/local/bin")
	fixture.Contains(t, "the places of nvidia-smi", fmt.Sprint(smiPlaces()), "/usr/sbin/nvidia-smi")
}

func TestAContainersLimitIsItsMemory(t *testing.T) {
	root := fstest.MapFS{
		"proc/meminfo":             {Data: []byte("MemTotal:    2048 kB\nMemFree: 1 kB\n")},
		"sys/fs/cgroup/memory.max": {Data: []byte("max\n")},
	}
	fixture.Equal(t, "the bytes without a limit", hostBytes(root), 2<<20)
	root["sys/fs/cgroup/memory.max"].Data = []byte("4096\n")
	fixture.Equal(t, "the bytes with one", hostBytes(root), 4096)
}
