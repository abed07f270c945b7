package detect

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"

	"cuda_configure/go/internal/host"
)

// Identity summarises all that a compile may read of the toolkit without declaring it: headers,
// programs and the device runtime. It is the same for the same toolkit in any place.
func (t *Toolkit) Identity(h *host.Host) string {
	files := map[string]string{}
	maps.Copy(files, t.Tools)
	delete(files, "nvvm/lib64") // Its libnvvm goes with cicc.
	for _, entries := range t.Headers {
		for _, entry := range entries {
			files["include/"+entry.Name] = entry.Path
		}
	}
	if runtime := t.Components["cudadevrt"]; runtime != nil {
		files["cudadevrt"] = runtime.Library
	}
	sum := sha256.New()
	if t.Nvcc != nil {
		fmt.Fprintln(sum, t.Nvcc.Version)
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintln(sum, name)
		h.Fingerprint(sum, files[name])
	}
	return hex.EncodeToString(sum.Sum(nil))
}
