package launch

import (
	"fmt"
	"io"
	"time"
)

// longWait is more than it takes to lock what is free.
const longWait = 250 * time.Millisecond

// logWait reports a wait while it lasts, so that the log of a test that times out has it. The result ends the wait.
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
