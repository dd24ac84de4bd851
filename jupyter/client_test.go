package jupyter

import (
	"context"
	"encoding/json"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
	"github.com/google/uuid"
)

const (
	testKey  = "secret"
	patience = 20 * time.Second
)

// cells is a Handler that runs the function named by a cell, or else shows the
// cell's code as its result.
type cells map[string]func(context.Context, Output) error

func (c cells) Execute(ctx context.Context, cell Cell, out Output) error {
	if run, ok := c[cell.Code]; ok {
		return run(ctx, out)
	}
	out.Result(Data{Text: cell.Code})
	return nil
}

func (cells) Info() Info             { return Info{Name: "test"} }
func (cells) IsComplete(string) bool { return false }
func (cells) Inspect(code string, cursor int) Data {
	if code == "panic" {
		panic("inspecting")
	}
	return Data{Text: code[:cursor]}
}

func (cells) Complete(code string, cursor int) Completion {
	start := strings.LastIndex(code[:cursor], " ") + 1
	return Completion{Matches: []string{code[start:cursor] + "!"}, Start: start, End: cursor}
}

// A server is a kernel on loopback.
type server struct {
	addresses  [channelCount]net.Addr
	interrupts chan os.Signal
	stopped    chan struct{}
}

func start(t *testing.T, handler Handler) *server {
	t.Helper()
	s := &server{interrupts: make(chan os.Signal), stopped: make(chan struct{})}
	var channels listeners
	for i := range channels {
		channels[i] = must(net.Listen("tcp", "127.0.0.1:0"))
		s.addresses[i] = channels[i].Addr()
	}
	go func() {
		defer close(s.stopped)
		newKernel(handler, testKey).run(t.Context(), channels, s.interrupts)
	}()
	t.Cleanup(func() { <-s.stopped })
	return s
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type client struct {
	t       *testing.T
	codec   *codec
	sockets [channelCount]*zmq4.Conn
}

type received struct {
	kind    string
	content object
}

func (s *server) connect(t *testing.T) *client {
	t.Helper()
	c := &client{t: t, codec: newCodec(testKey)}
	identity := zmq4.SocketIdentity(uuid.NewString())
	for i, kind := range [channelCount]zmq4.SocketType{zmq4.Dealer, zmq4.Dealer, zmq4.Dealer, zmq4.Sub, zmq4.Req} {
		conn := must(net.Dial(s.addresses[i].Network(), s.addresses[i].String()))
		t.Cleanup(func() { _ = conn.Close() })
		_ = conn.SetDeadline(time.Now().Add(patience))
		c.sockets[i] = must(zmq4.Open(conn, null.Security(), kind, identity, false, nil))
	}
	c.write(iopubChannel, [][]byte{{1}})
	if first := c.receive(iopubChannel); first.content["execution_state"] != "starting" {
		t.Fatalf("the first message is %v, want starting", first)
	}
	return c
}

func (c *client) write(channel int, frames [][]byte) {
	c.t.Helper()
	if err := c.sockets[channel].SendMsg(zmq4.NewMsgFrom(frames...)); err != nil {
		c.t.Fatal(err)
	}
}

func (c *client) send(channel int, kind string, content object) {
	c.t.Helper()
	c.write(channel, c.codec.encode(nil, kind, message{}, content))
}

func (c *client) receive(channel int) received {
	c.t.Helper()
	frames, err := c.sockets[channel].RecvMsg()
	if err != nil {
		c.t.Fatal(err)
	}
	m := must(c.codec.decode(frames.Frames))
	r := received{kind: m.kind}
	if err := json.Unmarshal(m.content, &r.content); err != nil {
		c.t.Fatal(err)
	}
	return r
}

// outputs returns what is published up to the next idle, less busy and input.
func (c *client) outputs() (shown []received) {
	c.t.Helper()
	for {
		switch r := c.receive(iopubChannel); {
		case r.content["execution_state"] == "idle":
			return shown
		case r.kind != "status" && r.kind != "execute_input":
			shown = append(shown, r)
		}
	}
}

func (c *client) call(kind string, content object) (object, []received) {
	c.t.Helper()
	c.send(shellChannel, kind, content)
	return c.receive(shellChannel).content, c.outputs()
}

func (c *client) run(code string) (object, []received) {
	c.t.Helper()
	return c.call(executeRequest, object{"code": code})
}

// expect compares the named fields of got, as JSON.
func expect(t *testing.T, got, want object) {
	t.Helper()
	for name, value := range want {
		if g, w := must(json.Marshal(got[name])), must(json.Marshal(value)); string(g) != string(w) {
			t.Errorf("%s = %s, want %s", name, g, w)
		}
	}
}
