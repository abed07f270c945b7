//go:build !linux

package host

import (
	"io"
	"time"
)

// Stamps have been tested only on Linux, so nothing is cached on other systems.
const hasStamps = false

func writeStamps(io.Writer, string, int) time.Time { return time.Time{} }
