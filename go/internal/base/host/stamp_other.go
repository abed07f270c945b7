//go:build !linux

package host

import (
	"io"
	"time"
)

// Only Linux's stamps have been tested, so nothing is remembered elsewhere.
const hasStamps = false

func writeStamps(io.Writer, string, int) time.Time { return time.Time{} }
