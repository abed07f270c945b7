package launch

import (
	"fmt"
	"io"
	"time"
)

// longWait is the shortest wait that is logged. Taking a free lock is faster than this.
const longWait = 250 * time.Millisecond

// logWait logs a wait while it is still going on, so that a test that times out shows why. Call end when the wait is
// over.
func logWait(log io.Writer, reason, fix string) (end func()) {
	began, logged := time.Now(), make(chan struct{})
	timer := time.AfterFunc(longWait, func() {
		fmt.Fprintf(log, "cudacc: note: this test is waiting for %s. The wait counts towards its timeout.\n"+
			"  If it times out: %s\n", reason, fix)
		close(logged)
	})
	return func() {
		if !timer.Stop() {
			<-logged
			fmt.Fprintf(log, "cudacc: note: this test waited %.1f s.\n", time.Since(began).Seconds())
		}
	}
}
