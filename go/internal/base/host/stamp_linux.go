package host

import (
	"encoding/binary"
	"io"
	"os"
	"slices"
	"syscall"
	"time"
)

const hasStamps = true

// writeStamps writes the metadata of a path and of some levels below it, following links. It returns the latest ctime.
func writeStamps(w io.Writer, path string, levels int) (changed time.Time) {
	var s syscall.Stat_t
	err := syscall.Stat(path, &s)
	stamp := []byte(path)
	for _, field := range []uint64{s.Dev, s.Ino, uint64(s.Size), uint64(s.Mtim.Nano()), uint64(s.Ctim.Nano())} {
		stamp = binary.LittleEndian.AppendUint64(stamp, field)
	}
	_, _ = w.Write(stamp)
	changed = time.Unix(s.Ctim.Unix())
	if err != nil || s.Mode&syscall.S_IFMT != syscall.S_IFDIR || levels == 0 {
		return changed
	}
	entries, _ := os.ReadDir(path)
	for _, entry := range entries {
		inside := writeStamps(w, path+"/"+entry.Name(), levels-1)
		changed = slices.MaxFunc([]time.Time{changed, inside}, time.Time.Compare)
	}
	return changed
}
