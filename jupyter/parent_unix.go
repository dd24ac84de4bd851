//go:build unix

package jupyter

import (
	"context"
	"os"
	"time"
)

// stopWhenOrphaned calls stop when the process parent dies, if it started this one.
func stopWhenOrphaned(ctx context.Context, parent int, stop func()) {
	if os.Getppid() != parent {
		return
	}
	for os.Getppid() == parent && ctx.Err() == nil {
		time.Sleep(time.Second)
	}
	stop()
}
