package detect

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"sync"

	"cuda_configure/go/internal/base/host"
)

const mostReaders = 4

// Identity summarises all that a compile may read of the toolkit without declaring it: headers,
// programs and the device runtime. It is the same for the same toolkit in any place.
func (t *Toolkit) Identity(h *host.Machine) string {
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
	names := slices.Sorted(maps.Keys(files))
	summaries := make([]bytes.Buffer, len(names))
	var reading sync.WaitGroup
	readers := make(chan struct{}, mostReaders)
	for i, name := range names {
		reading.Add(1)
		readers <- struct{}{}
		go func() {
			defer reading.Done()
			h.Fingerprint(&summaries[i], files[name])
			<-readers
		}()
	}
	reading.Wait()
	sum := sha256.New()
	if t.Nvcc != nil {
		fmt.Fprintln(sum, t.Nvcc.Version)
	}
	for i, name := range names {
		fmt.Fprintf(sum, "%s\n%s", name, &summaries[i])
	}
	return hex.EncodeToString(sum.Sum(nil))
}
