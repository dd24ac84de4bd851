package jupyter

import (
	"context"
	"log/slog"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"warpbook/jupyter/internal/zmtp"
)

const (
	maxQueuedRequests = 1024        // further ones wait in their connections
	shutdownGrace     = time.Second // for the running cell to stop
)

var (
	requestLimits   = zmtp.Limits{MessageBytes: 64 << 20, BacklogBytes: 64 << 20}
	iopubLimits     = zmtp.Limits{MessageBytes: 4 << 10, BacklogBytes: 64 << 20}
	heartbeatLimits = zmtp.Limits{MessageBytes: 64 << 10, BacklogBytes: 1 << 20}
)

// Serve runs a kernel at the addresses in a connection file. It returns when a
// client asks it to, ctx ends, SIGTERM arrives or the Jupyter that started it
// dies. It takes SIGINT to mean that the running cell is to be interrupted, so
// that signal must not also end ctx.
func Serve(ctx context.Context, connectionFile string, handler Handler) error {
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGTERM)
	defer stop()
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)

	conn, err := readConnection(connectionFile)
	if err != nil {
		return err
	}
	channels, err := conn.listen(ctx)
	if err != nil {
		return err
	}
	for i, listener := range channels {
		channels[i] = keepPrivate(listener, connectionFile)
	}
	if parent, err := strconv.Atoi(os.Getenv("JPY_PARENT_PID")); err == nil {
		go stopWhenOrphaned(ctx, parent, stop)
	}
	newKernel(handler, *conn.Key).run(ctx, channels, interrupts)
	return nil
}

// A kernel answers shell requests one at a time, and control requests beside them.
type kernel struct {
	handler  Handler
	info     Info
	codec    *codec
	iopub    *zmtp.Socket
	prompter *prompter
	pacer    pacer
	queue    chan request // from the shell channel
	shutDown context.CancelFunc

	// Owned by the goroutine that serves the shell channel.
	count   int
	history history
	skipped []request // taken from the queue when a cell failed

	mu         sync.Mutex
	cancelCell context.CancelFunc
}

// A request is a message, and the way back to its sender.
type request struct {
	message
	socket   *zmtp.Socket
	identity string
}

func newKernel(handler Handler, key string) *kernel {
	return &kernel{
		handler: handler, info: handler.Info(), codec: newCodec(key),
		queue: make(chan request, maxQueuedRequests), cancelCell: func() {},
	}
}

func (k *kernel) run(ctx context.Context, channels listeners, interrupts <-chan os.Signal) {
	ctx, k.shutDown = context.WithCancel(ctx)
	defer k.shutDown()
	defer closeAll(k.open(ctx, channels))

	shellDone := make(chan struct{})
	go func() {
		defer close(shellDone)
		k.serveShell(ctx)
	}()
	for ctx.Err() == nil {
		select {
		case <-interrupts:
			k.interrupt()
		case <-ctx.Done():
		}
	}
	select {
	case <-shellDone:
	case <-time.After(shutdownGrace):
	}
}

// open starts the five sockets.
func (k *kernel) open(ctx context.Context, channels listeners) []*zmtp.Socket {
	k.iopub = zmtp.Publisher(channels[iopubChannel], iopubLimits)
	k.publishStatus(message{}, "starting")
	k.prompter = newPrompter(k.codec)
	k.prompter.socket = k.router(channels, stdinChannel, k.prompter.receive)
	enqueue := func(r request) {
		select {
		case k.queue <- r:
		case <-ctx.Done():
		}
	}
	echo := func(s *zmtp.Socket, identity string, frames [][]byte) { s.Send(identity, frames) }
	return []*zmtp.Socket{
		k.iopub,
		k.prompter.socket,
		k.router(channels, shellChannel, enqueue),
		k.router(channels, controlChannel, func(r request) { k.respond(r, k.answerControl) }),
		zmtp.Router(channels[heartbeatChannel], heartbeatLimits, echo),
	}
}

// router serves a channel, of which receive sees only the authentic messages.
func (k *kernel) router(channels listeners, channel int, receive func(request)) *zmtp.Socket {
	var warn sync.Once // a flood of junk must not fill the log
	return zmtp.Router(channels[channel], requestLimits, func(s *zmtp.Socket, identity string, frames [][]byte) {
		m, err := k.codec.decode(frames)
		if err != nil {
			warn.Do(func() { slog.Warn("ignoring bad messages", "first", err) })
			return
		}
		receive(request{message: m, socket: s, identity: identity})
	})
}

func closeAll(sockets []*zmtp.Socket) {
	var closing sync.WaitGroup
	for _, s := range sockets {
		closing.Go(s.Close)
	}
	closing.Wait()
}

func (k *kernel) serveShell(ctx context.Context) {
	answer := func(r request) (object, error) { return k.answerShell(ctx, r) }
	abort := func(r request) (object, error) {
		if r.kind == executeRequest {
			return object{"status": "aborted", "execution_count": k.count}, nil
		}
		return answer(r)
	}
	for ctx.Err() == nil {
		select {
		case r := <-k.queue:
			k.respond(r, answer)
		case <-ctx.Done():
		}
		for _, r := range k.skipped {
			k.respond(r, abort)
		}
		k.skipped = nil
	}
}

// respond sends the reply to a request, between busy and idle. There is no
// reply when answer returns neither content nor an error.
func (k *kernel) respond(r request, answer func(request) (object, error)) {
	if r.kind == shutdownRequest {
		defer k.shutDown() // only once the idle is queued
	}
	k.publishStatus(r.message, "busy")
	defer k.publishStatus(r.message, "idle")

	var reply object
	if failure := survive(func() (err error) { reply, err = answer(r); return err }); failure != nil {
		reply = failure.reply()
	}
	name, wantsReply := strings.CutSuffix(r.kind, "_request")
	if reply == nil || !wantsReply {
		return
	}
	if reply["status"] == nil {
		reply["status"] = "ok"
	}
	r.socket.Send(r.identity, k.codec.encode(r.route, name+"_reply", r.message, reply))
}

// broadcast gives the frames of a message for the iopub channel.
func (k *kernel) broadcast(parent message, kind string, content object) [][]byte {
	topic := []byte("kernel." + k.codec.session + "." + kind)
	return k.codec.encode([][]byte{topic}, kind, parent, content)
}

func (k *kernel) publish(parent message, kind string, content object) {
	k.iopub.Publish(k.broadcast(parent, kind, content))
}

func (k *kernel) publishStatus(parent message, state string) {
	k.publish(parent, "status", object{"execution_state": state})
}
