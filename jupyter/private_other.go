//go:build !linux

package jupyter

import "net"

// keepPrivate cannot tell whose a connection is on this system.
func keepPrivate(listener net.Listener, _ string) net.Listener { return listener }
