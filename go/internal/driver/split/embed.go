// This file puts the real fat binary into the object that the host action compiled.

package split

import (
	"bytes"
	"os"
	"strconv"

	"cuda_configure/go/internal/base/binfile"
	"cuda_configure/go/internal/driver/run"
)

// fatbinData matches the parts of fatbinary's C wrapper that depend on the device code: its bytes, and their number.
var fatbinData = run.LazyRegexp(`(?m)^"\.quad .*\n|fatbinData\[\d+\]`)

// withRealFatbin returns the host action's object with the fat binary that fatbinary has just made. It returns nil
// unless everything else that the host compiler would read now is what it read then.
func (p *Plan) withRealFatbin(host piece) []byte {
	fatbin, err := os.ReadFile(p.fatbin())
	if err != nil {
		return nil
	}
	if p.Front != nil {
		stub, _ := os.ReadFile(p.stub())
		wrapper, _ := os.ReadFile(p.wrapper())
		withoutData := func(text []byte) []byte { return fatbinData().ReplaceAll(text, nil) }
		fatbin = append(fatbin, make([]byte, -len(fatbin)&7)...) // The wrapper has 64-bit words.
		if !bytes.Equal(stub, host.files[usedStubFile]) ||
			!bytes.Contains(wrapper, []byte("fatbinData["+strconv.Itoa(len(fatbin)/8)+"]")) ||
			!bytes.Equal(withoutData(withoutBytes(wrapper)), withoutData(host.files[emptyWrapperFile])) {
			return nil
		}
	}
	return binfile.ReplaceSection(host.files[objectFile], host.files[emptyFatbinFile], fatbin)
}

// withoutBytes drops the lines of a wrapper from its first 64-bit word to its last, which can be many megabytes.
func withoutBytes(wrapper []byte) []byte {
	first, last := bytes.Index(wrapper, []byte(`".quad `)), bytes.LastIndex(wrapper, []byte(`".quad `))
	if first < 0 {
		return wrapper
	}
	return append(wrapper[:first:first], wrapper[last:]...)
}
