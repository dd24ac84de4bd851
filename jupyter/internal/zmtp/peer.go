package zmtp

import (
	"fmt"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
)

const handshakeTimeout = 10 * time.Second

// A peer is one connection to a Socket.
type peer struct {
	wire         *wire
	conn         *zmq4.Conn
	backlogBytes int

	// Guarded by the mutex of the Socket.
	identity string
	topics   map[string]struct{}

	mu       sync.Mutex
	changed  sync.Cond
	outbox   queue
	finished bool // nothing more will be queued
}

func newPeer(conn net.Conn, limits Limits) *peer {
	p := &peer{wire: newWire(conn, limits.MessageBytes), backlogBytes: limits.BacklogBytes, topics: map[string]struct{}{}}
	p.changed.L = &p.mu
	return p
}

// handshake greets the peer, and returns the identity that it gives, if any.
func (p *peer) handshake(kind zmq4.SocketType) (identity string, err error) {
	// zmq4 panics on cut-off metadata and on an unknown socket type.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("malformed handshake: %v", cause)
		}
	}()
	defer time.AfterFunc(handshakeTimeout, p.disconnect).Stop()
	if p.conn, err = zmq4.Open(p.wire, null.Security(), kind, nil, true, nil); err != nil {
		return "", err
	}
	p.wire.established = true
	return p.conn.Peer.Meta["Identity"], nil
}

// send queues a message without waiting. A peer that is too far behind loses
// its connection rather than some of its messages.
func (p *peer) send(frames [][]byte) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.finished {
		return false
	}
	defer p.changed.Signal()
	if p.outbox.bytes > p.backlogBytes {
		slog.Warn("disconnected a client that stopped reading", "backlog_bytes", p.outbox.bytes)
		p.finished, p.outbox = true, queue{}
		_ = p.wire.Close()
		return false
	}
	p.outbox.push(frames)
	return true
}

// writeQueued sends messages until the peer is finished, then disconnects it.
func (p *peer) writeQueued() {
	defer p.disconnect()
	for {
		frames, more := p.next()
		if frames == nil || p.conn.SendMsg(zmq4.NewMsgFrom(frames...)) != nil {
			return
		}
		if !more && p.wire.out.Flush() != nil {
			return
		}
	}
}

// next waits for a message to send, and returns nil when none will come.
func (p *peer) next() (frames [][]byte, more bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(p.outbox.messages) == 0 {
		if p.finished {
			return nil, false
		}
		p.changed.Wait()
	}
	frames = p.outbox.pop()
	return frames, len(p.outbox.messages) > 0
}

func (p *peer) finish() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.finished = true
	p.changed.Signal()
}

func (p *peer) disconnect() {
	p.finish()
	_ = p.wire.Close()
}

// A queue holds messages in order, and knows how much memory they take.
type queue struct {
	messages [][][]byte
	bytes    int
}

func (q *queue) push(frames [][]byte) {
	q.messages = append(q.messages, frames)
	q.bytes += footprint(frames)
}

func (q *queue) pop() [][]byte {
	frames := q.messages[0]
	q.messages[0] = nil
	q.messages = q.messages[1:]
	q.bytes -= footprint(frames)
	return frames
}

func footprint(frames [][]byte) (bytes int) {
	for _, frame := range frames {
		bytes += frameOverheadBytes + len(frame)
	}
	return bytes
}
