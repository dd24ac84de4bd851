package zmtp

import (
	"errors"
	"io"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
)

var testLimits = Limits{MessageBytes: 1 << 16, BacklogBytes: 1 << 20}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func echoServer(t *testing.T) *Socket {
	s := Router(must(net.Listen("tcp", "127.0.0.1:0")), testLimits, func(s *Socket, identity string, frames [][]byte) { s.Send(identity, frames) })
	t.Cleanup(s.Close)
	return s
}

func dial(t *testing.T, s *Socket) net.Conn {
	conn := must(net.Dial("tcp", s.listener.Addr().String()))
	t.Cleanup(func() { _ = conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(20 * time.Second))
	return conn
}

func open(t *testing.T, s *Socket, kind zmq4.SocketType, identity string) *zmq4.Conn {
	return must(zmq4.Open(dial(t, s), null.Security(), kind, zmq4.SocketIdentity(identity), false, nil))
}

func expectEcho(t *testing.T, conn *zmq4.Conn, text string) {
	t.Helper()
	if err := conn.SendMsg(zmq4.NewMsgString(text)); err != nil {
		t.Fatal(err)
	}
	if echo, err := conn.RecvMsg(); err != nil || string(echo.Bytes()) != text {
		t.Fatalf("echo of %q: %q, %v", text, echo.Frames, err)
	}
}

func expectHangUp(t *testing.T, conn io.Reader) {
	t.Helper()
	if _, err := io.Copy(io.Discard, conn); errors.Is(err, os.ErrDeadlineExceeded) {
		t.Error("the peer was not disconnected")
	}
}

func TestBadPeersLeaveOthersServed(t *testing.T) {
	greeting := "\xff\x00\x00\x00\x00\x00\x00\x00\x00\x7f\x03\x00NULL" + strings.Repeat("\x00", 48)
	ready := func(kind string) string { return greeting + "\x04\x1c\x05READY\x0bSocket-Type\x00\x00\x00\x06" + kind }
	const hugeFrame = "\x02\x00\x00\x00\x10\x00\x00\x00\x00"

	s := echoServer(t)
	dial(t, s) // says nothing
	for name, junk := range map[string]string{
		"not ZMTP":            strings.Repeat("GET / HTTP/1.1\r\n", 5),
		"huge handshake":      greeting + hugeFrame,
		"cut-off metadata":    greeting + "\x04\x09\x05READY\x02ab",
		"unknown socket type": ready("TEAPOT"),
		"huge frame":          ready("DEALER") + hugeFrame,
		"endless message":     ready("DEALER") + strings.Repeat("\x01\x00", 4096),
	} {
		t.Run(name, func(t *testing.T) {
			conn := dial(t, s)
			must(io.WriteString(conn, junk))
			expectHangUp(t, conn)
			expectEcho(t, open(t, s, zmq4.Dealer, ""), name)
		})
	}
}

func TestRoutesFollowTheNewestConnection(t *testing.T) {
	s := echoServer(t)
	other, old := open(t, s, zmq4.Dealer, "other"), open(t, s, zmq4.Dealer, "same")
	expectEcho(t, old, "first")
	for range 20 {
		reconnected := open(t, s, zmq4.Dealer, "same")
		expectEcho(t, reconnected, "new")
		_ = old.Close()
		expectEcho(t, other, "other")
		expectEcho(t, reconnected, "still")
		old = reconnected
	}
}

func TestStalledSubscriberDelaysNobody(t *testing.T) {
	s := Publisher(must(net.Listen("tcp", "127.0.0.1:0")), testLimits)
	defer s.Close()
	subscribe := func() *zmq4.Conn {
		conn := open(t, s, zmq4.Sub, "")
		if err := conn.SendMsg(zmq4.NewMsg([]byte{1})); err != nil {
			t.Fatal(err)
		}
		return conn
	}
	s.Publish([][]byte{[]byte("held")})
	reader := subscribe()
	if first := must(reader.RecvMsg()); string(first.Bytes()) != "held" {
		t.Errorf("the first subscriber got %q", first.Frames)
	}
	stalled := subscribe()
	payload := make([]byte, 1<<18)
	for i := range byte(255) {
		s.Publish([][]byte{{i}, payload})
		if got := must(reader.RecvMsg()); got.Frames[0][0] != i {
			t.Fatalf("message %d arrived as %d", i, got.Frames[0][0])
		}
	}
	expectHangUp(t, stalled)
}
