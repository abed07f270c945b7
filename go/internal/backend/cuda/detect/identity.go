package detect

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/cuda/catalog"
)

const mostReaders = 4

// inspectionTools are the programs that no compile or link runs.
var inspectionTools = []string{"cuobjdump", "nvdisasm", "nvprune", "__nvcc_device_query"}

// Identity returns cache keys for the toolkit files that actions read without declaring them. whole covers headers,
// programs and the device runtime. programs leaves out the headers, so that installing a library causes no relink.
// Neither depends on where the toolkit is installed.
func (t *Toolkit) Identity(h *host.Machine) (whole, programs string) {
	files := map[string]string{}
	maps.Copy(files, t.Tools)
	for _, name := range inspectionTools {
		delete(files, "bin/"+h.OS.Exe(name))
	}
	if dir, ok := files["nvvm/lib64"]; ok {
		files["nvvm/lib64"] = dir + "/libnvvm.so" // The directory's other files are links to this one.
	}
	for _, entries := range t.Headers {
		for _, entry := range entries {
			files["include/"+entry.Name] = entry.Path
		}
	}
	if runtime, ok := t.Components[catalog.DeviceRuntime]; ok {
		files[catalog.DeviceRuntime] = runtime.Library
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
	ofWhole, ofPrograms := sha256.New(), sha256.New()
	if t.Nvcc != nil {
		fmt.Fprintln(io.MultiWriter(ofWhole, ofPrograms), t.Nvcc.Version)
	}
	for i, name := range names {
		fmt.Fprintf(ofWhole, "%s\n%s", name, &summaries[i])
		// The device link compiles a stub, which includes from crt.
		if !strings.HasPrefix(name, "include/") || name == "include/crt" {
			fmt.Fprintf(ofPrograms, "%s\n%s", name, &summaries[i])
		}
	}
	return hex.EncodeToString(ofWhole.Sum(nil)), hex.EncodeToString(ofPrograms.Sum(nil))
}
