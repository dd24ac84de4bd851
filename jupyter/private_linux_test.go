package jupyter

import (
	"errors"
	"io"
	"net"
	"os"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestOtherUsersAreRefused(t *testing.T) {
	fd, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_DGRAM, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		t.Skip("this system does not say who owns a socket:", err)
	}
	_ = unix.Close(fd)
	me := uint32(os.Geteuid())
	for _, address := range []string{"127.0.0.1:0", "[::1]:0"} {
		for user, want := range map[uint32]string{me: "welcome", me + 1: ""} {
			listener, err := net.Listen("tcp", address)
			if err != nil {
				t.Skip("there is no such address here:", err)
			}
			go func() {
				if conn, err := (&privateListener{Listener: listener, users: []uint32{user}}).Accept(); err == nil {
					io.WriteString(conn, "welcome")
					_ = conn.Close()
				}
			}()
			conn := must(net.Dial("tcp", listener.Addr().String()))
			_ = conn.SetDeadline(time.Now().Add(patience))
			got, err := io.ReadAll(conn)
			if err := errors.Join(err, conn.Close(), listener.Close()); err != nil || string(got) != want {
				t.Errorf("on %s, the kernel of user %d says %q, %v to user %d", address, user, got, err, me)
			}
		}
	}
}
