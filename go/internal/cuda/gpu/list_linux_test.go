package gpu

import (
	"fmt"
	"testing"
	"testing/fstest"

	"cuda_configure/go/internal/fixture"
)

func script(t *testing.T, body string) string {
	return fixture.Build(t, "nvidia-smi: script "+body).Root + "/nvidia-smi"
}

func standInSmi(t *testing.T, output string, status int) string {
	return script(t, fmt.Sprintf("printf '%s'; exit %d", output, status))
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
		devices, err := lister{c.root, c.smi}.list()
		fixture.Equal(t, "the devices with "+name, devices, nil)
		if c.isUnreadable {
			fixture.Contains(t, "the error with "+name, fmt.Sprint(err), "error[gpus-unreadable]")
		} else {
			fixture.Equal(t, "the error with "+name, err, nil)
		}
	}
}

func TestAJetsonsGPUIsDeviceZero(t *testing.T) {
	devices, _ := lister{fstest.MapFS{}, standInSmi(t, `54d0709b-558d, [N/A], Orin (nvgpu)\n`, 0)}.list()
	fixture.Equal(t, "the devices", devices, []GPU{{ID: "0", Name: "Orin (nvgpu)"}})
	devices, _ = lister{root: fstest.MapFS{"dev/nvhost-gpu": {}}}.list()
	fixture.Equal(t, "the devices without nvidia-smi", devices, []GPU{{ID: "0", Name: "the Jetson's GPU"}})
	fixture.Contains(t, "the directories of nvidia-smi", fmt.Sprint(SmiDirs([]string{"/bin"})), "/usr/sbin")
}

func TestArchitecturesAreThoseOfTheListedGPUs(t *testing.T) {
	t.Setenv(VisibleDevices, "")
	smi := func(onComputeCap string) string {
		return script(t, `a=8; b=8; case $1 in *compute_cap*) `+onComputeCap+`;; *driver*) a=550.54;; esac; `+
			`printf "WARNING: infoROM is corrupted\nGPU-aa, $a, H100\nGPU-bb, $b, T4\nCUDA Version : 12.4\n"`)
	}
	jetson, deviceQuery := fstest.MapFS{"dev/nvgpu": {}}, script(t, "echo 87")
	for _, c := range []struct {
		lister
		deviceQuery, want, why string
	}{
		{lister{smi: smi("a=9.0; b=7.5")}, deviceQuery, "550.54 12.4 [sm_75 sm_90]", ""},
		{lister{smi: smi("a='[N/A]'; b=7.5")}, "", "550.54 12.4 [sm_75]", ""},
		{lister{smi: smi("echo not valid; exit 2")}, "", "550.54 12.4 []", "not valid"},
		{lister{smi: smi("exit 2")}, deviceQuery, "550.54 12.4 [sm_87]", ""},
		{lister{root: jetson}, deviceQuery, "  [sm_87]", ""},
		{lister{root: jetson}, "", "  []", "architecture of the Jetson's GPU"},
		{lister{root: withCard("0x030200")}, "", "  []", "has an NVIDIA GPU"},
		{lister{fstest.MapFS{}, standInSmi(t, "", smiFoundNone)}, "", "  []", "lists none"},
	} {
		got := c.describe(c.deviceQuery)
		fixture.Equal(t, "the machine", fmt.Sprintf("%s %s %v", got.Driver, got.NewestCuda, got.Archs()), c.want)
		fixture.Contains(t, "the reason for no GPUs", got.Why, c.why)
		fixture.Equal(t, "whether there is a reason", got.Why != "", c.why != "")
	}
}
