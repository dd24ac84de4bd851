package jupyter

import (
	"context"

	"golang.org/x/sys/windows"
)

// stopWhenOrphaned calls stop when the process parent dies. On Windows, Jupyter
// names itself by an inherited handle, and not by its ID.
func stopWhenOrphaned(_ context.Context, parent int, stop func()) {
	handle := windows.Handle(parent)
	if _, err := windows.GetProcessId(handle); err != nil {
		return
	}
	if _, err := windows.WaitForSingleObject(handle, windows.INFINITE); err == nil {
		stop()
	}
}
