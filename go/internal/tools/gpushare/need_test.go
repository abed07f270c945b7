package gpushare

import (
	"fmt"
	"testing"

	"cuda_configure/go/internal/cuda/gpu"
	"cuda_configure/go/internal/fixture"
)

var threeGPUs = []gpu.GPU{
	{ID: "GPU-aa", Bytes: 80 << 30}, {ID: "GPU-bb", Bytes: 80 << 30}, {ID: "GPU-cc", Bytes: 80 << 30},
}

func TestMemoryIsReadAsPeopleWriteIt(t *testing.T) {
	for text, want := range map[string]int64{
		"30GB": 28610, " 30 gb": 28610, "30G": 28610, "'1.5GiB'": 1536, "512Mi": 512, "40 %": 32768, "": 81920,
	} {
		need, err := ParseNeed(1, text)
		fixture.Equal(t, "the error of "+text, err, nil)
		fixture.Equal(t, "the mebibytes of "+text, need.mebibytesOn(threeGPUs[0]), want)
	}
	for _, text := range []string{"30", "0GB", "101%", "-1GB", "1,5GB", "lots"} {
		_, err := ParseNeed(1, text)
		fixture.Contains(t, "the error of "+text, fmt.Sprint(err), "error[bad-setting]", text)
	}
}
