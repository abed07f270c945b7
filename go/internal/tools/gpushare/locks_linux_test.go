package gpushare

import (
	"math/rand/v2"
	"os/exec"
	"slices"
	"sync"
	"testing"
	"time"

	"cuda_configure/go/internal/cuda/gpu"
	"cuda_configure/go/internal/fixture"
)

func take(t *testing.T, lockDir string, need Need, devices []gpu.GPU) *Share {
	share, err := Take(lockDir, need, devices)
	if err != nil {
		t.Error(err)
	}
	return share
}

func TestSharesSpreadOverGPUsAndOverlap(t *testing.T) {
	lockDir := t.TempDir()
	var got []string
	for range 6 {
		share := take(t, lockDir, Need{GPUs: 1, parts: wholeGPU / 2}, threeGPUs)
		defer share.Release()
		got = append(got, share.devices[0].ID)
	}
	fixture.Equal(t, "the GPUs", got, []string{"GPU-aa", "GPU-bb", "GPU-cc", "GPU-aa", "GPU-bb", "GPU-cc"})
}

func TestNoGPUIsEverOversubscribedAndEveryTestRuns(t *testing.T) {
	lockDir, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	var tests sync.WaitGroup
	var counting sync.Mutex
	used := map[string]int64{}
	count := func(share *Share, sign int64) {
		counting.Lock()
		defer counting.Unlock()
		for _, device := range share.devices {
			if used[device.ID] += sign * share.need.parts; used[device.ID] > wholeGPU {
				t.Errorf("%s has given out %d parts", device.ID, used[device.ID])
			}
		}
	}
	for range 24 {
		visible := slices.Clone(threeGPUs)
		random.Shuffle(len(visible), func(i, j int) { visible[i], visible[j] = visible[j], visible[i] })
		visible = visible[:1+random.IntN(len(visible))]
		need := Need{GPUs: 1 + random.IntN(len(visible)), parts: 1 + random.Int64N(wholeGPU)}
		tests.Add(1)
		go func() {
			defer tests.Done()
			share := take(t, lockDir, need, visible)
			fixture.Equal(t, "the number of GPUs", len(share.devices), need.GPUs)
			count(share, 1)
			time.Sleep(pollInterval / 5)
			count(share, -1)
			share.Release()
		}()
	}
	tests.Wait()
}

func TestAShareLastsAsLongAsAProcessThatHasIt(t *testing.T) {
	lockDir := t.TempDir()
	share := take(t, lockDir, Need{GPUs: 1, parts: wholeGPU}, threeGPUs[:1])
	test := exec.Command("sleep", "600")
	test.ExtraFiles = share.Files
	if err := test.Start(); err != nil {
		t.Fatal(err)
	}
	share.Files[0].Close()
	fixture.Equal(t, "the parts in use", usedParts(lockDir+"/GPU-aa"), wholeGPU)
	_ = test.Process.Kill()
	_ = test.Wait()
	fixture.Equal(t, "the parts in use after a kill", usedParts(lockDir+"/GPU-aa"), 0)
}
