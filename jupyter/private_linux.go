package jupyter

import (
	"encoding/binary"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"slices"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// keepPrivate makes a listener refuse the other users of this machine, who could
// otherwise read every cell: subscribing to a kernel's output needs no key.
// It admits root and the owner of the connection file, who has the key anyway.
func keepPrivate(listener net.Listener, connectionFile string) net.Listener {
	users := []uint32{0, uint32(os.Geteuid())}
	if info, err := os.Stat(connectionFile); err == nil {
		users = append(users, info.Sys().(*syscall.Stat_t).Uid)
	}
	return &privateListener{Listener: listener, users: users}
}

type privateListener struct {
	net.Listener
	users []uint32
	warn  sync.Once
}

func (l *privateListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		user, local := peerUser(conn)
		if !local || slices.Contains(l.users, user) {
			return conn, nil
		}
		l.warn.Do(func() { slog.Warn("refusing other users' connections", "first_uid", user) })
		_ = conn.Close()
	}
}

// The layouts of sock_diag(7) and linux/inet_diag.h.
type (
	socketID struct {
		Ports     [2][2]byte // its own and its peer's, big-endian
		Addresses [2][16]byte
		Interface uint32
		Cookie    uint64
	}
	socketQuery struct {
		unix.NlMsghdr
		Family, Protocol, _, _ uint8
		_                      uint32
		ID                     socketID
	}
	socketAnswer struct {
		unix.NlMsghdr
		_, State, _, _ uint8
		_              socketID
		_              [3]uint32
		User           uint32
	}
)

// peerUser asks Linux who owns the other end of a TCP connection, if that is on this machine.
func peerUser(conn net.Conn) (user uint32, local bool) {
	const loopbackInterface, anyCookie = 1, ^uint64(0)
	query := socketQuery{Family: unix.AF_INET, Protocol: unix.IPPROTO_TCP, ID: socketID{Interface: loopbackInterface, Cookie: anyCookie}}
	query.NlMsghdr = unix.NlMsghdr{Len: uint32(binary.Size(query)), Type: unix.SOCK_DIAG_BY_FAMILY, Flags: unix.NLM_F_REQUEST}
	for i, address := range []net.Addr{conn.RemoteAddr(), conn.LocalAddr()} {
		end, err := netip.ParseAddrPort(address.String())
		if err != nil {
			return 0, false
		}
		if end.Addr().Is6() {
			query.Family = unix.AF_INET6
		}
		binary.BigEndian.PutUint16(query.ID.Ports[i][:], end.Port())
		copy(query.ID.Addresses[i][:], end.Addr().AsSlice())
	}
	fd, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return 0, false
	}
	defer unix.Close(fd)                                         //nolint:errcheck // It holds no data.
	message, _ := binary.Append(nil, binary.NativeEndian, query) // Its size is fixed.
	if _, err := unix.Write(fd, message); err != nil {
		return 0, false
	}
	var answer socketAnswer
	message = make([]byte, binary.Size(answer))
	_, _ = unix.Read(fd, message) // The write has queued it. Zeros would say that nothing was found.
	_, _ = binary.Decode(message, binary.NativeEndian, &answer)
	// When no connection matches, Linux offers a listener on the same port.
	return answer.User, answer.Type == unix.SOCK_DIAG_BY_FAMILY && answer.State != unix.BPF_TCP_LISTEN
}
