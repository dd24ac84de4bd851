// Package zmtp provides the listening ZeroMQ sockets of a kernel.
//
// It uses zmq4 for the handshake and framing of each connection, but not its
// socket types, in which one silent or stalled peer blocks all others and a
// forged frame length ends the process. Here every peer has its own goroutines
// and its own bounded queue, so sending never waits.
package zmtp

import (
	"bytes"
	"errors"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/google/uuid"
)

const (
	acceptRetry  = 100 * time.Millisecond
	flushTimeout = time.Second
)

// Limits bound the memory that one peer can tie up. A peer that passes either
// is disconnected.
type Limits struct {
	MessageBytes int // of one message from the peer
	BacklogBytes int // of all messages that the peer has yet to read
}

// A Socket is a ROUTER or a PUB socket.
type Socket struct {
	listener net.Listener
	kind     zmq4.SocketType
	limits   Limits
	receive  func(p *peer, frames [][]byte)
	running  sync.WaitGroup

	mu         sync.Mutex
	closed     bool
	peers      map[*peer]struct{}
	routes     map[string]*peer // the newest connection with each identity
	subscribed bool             // whether anybody has ever subscribed
	held       queue            // what was published until then
}

// Router serves a ROUTER socket on listener. It calls receive on the goroutine
// of the sending peer, whose identity is an address for Send.
func Router(listener net.Listener, limits Limits, receive func(s *Socket, identity string, frames [][]byte)) *Socket {
	s := newSocket(listener, zmq4.Router, limits)
	s.receive = func(p *peer, frames [][]byte) { receive(s, p.identity, frames) }
	s.running.Go(s.accept)
	return s
}

// Publisher serves a PUB socket on listener. Unlike ZeroMQ's own, it holds
// messages for its first subscriber, which may connect after its first request.
func Publisher(listener net.Listener, limits Limits) *Socket {
	s := newSocket(listener, zmq4.Pub, limits)
	s.receive = s.subscribe
	s.running.Go(s.accept)
	return s
}

func newSocket(listener net.Listener, kind zmq4.SocketType, limits Limits) *Socket {
	return &Socket{listener: listener, kind: kind, limits: limits, peers: map[*peer]struct{}{}, routes: map[string]*peer{}}
}

// Send queues a message for one peer, and reports whether it is connected.
func (s *Socket) Send(identity string, frames [][]byte) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	p, ok := s.routes[identity]
	return ok && p.send(frames)
}

// Publish queues a message for the subscribers to its first frame.
func (s *Socket) Publish(frames [][]byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.publish(frames)
}

func (s *Socket) publish(frames [][]byte) {
	if !s.subscribed {
		s.held.push(frames)
		for s.held.bytes > s.limits.BacklogBytes {
			s.held.pop()
		}
		return
	}
	for p := range s.peers {
		for topic := range p.topics {
			if bytes.HasPrefix(frames[0], []byte(topic)) {
				p.send(frames)
				break
			}
		}
	}
}

// subscribe obeys a ZMTP 3.0 subscription: 1 to add or 0 to cancel, then a topic.
func (s *Socket) subscribe(p *peer, frames [][]byte) {
	const maxTopics = 64
	if len(frames[0]) == 0 {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch action, topic := frames[0][0], string(frames[0][1:]); {
	case action == 0:
		delete(p.topics, topic)
	case action == 1 && len(p.topics) < maxTopics:
		p.topics[topic] = struct{}{}
		s.subscribed = true
		for len(s.held.messages) > 0 {
			s.publish(s.held.pop())
		}
	}
}

// Close delivers what is queued, for a second at most, and disconnects. It
// waits for calls of the receive function to return.
func (s *Socket) Close() {
	_ = s.listener.Close()
	s.mu.Lock()
	s.closed = true
	for p := range s.peers {
		p.finish()
		time.AfterFunc(flushTimeout, p.disconnect)
	}
	s.mu.Unlock()
	s.running.Wait()
}

func (s *Socket) accept() {
	for {
		conn, err := s.listener.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil: // out of descriptors, until some peer leaves
			time.Sleep(acceptRetry)
		default:
			s.running.Go(func() { s.serve(newPeer(conn, s.limits)) })
		}
	}
}

func (s *Socket) serve(p *peer) {
	defer p.disconnect()
	if !s.add(p) {
		return
	}
	defer s.remove(p)
	identity, err := p.handshake(s.kind)
	if err != nil {
		slog.Debug("refused a connection", "error", err)
		return
	}
	s.route(p, identity)
	s.running.Go(p.writeQueued)
	for {
		message, err := p.conn.RecvMsg()
		if errors.Is(err, errTooLarge) {
			slog.Warn("disconnected a client", "error", errTooLarge, "limit_bytes", s.limits.MessageBytes)
		}
		if err != nil {
			return
		}
		s.receive(p, message.Frames)
	}
}

func (s *Socket) add(p *peer) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.peers[p] = struct{}{}
	return !s.closed
}

func (s *Socket) route(p *peer, identity string) {
	if identity == "" {
		identity = uuid.NewString()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	p.identity = identity
	s.routes[identity] = p
}

func (s *Socket) remove(p *peer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.peers, p)
	if s.routes[p.identity] == p {
		delete(s.routes, p.identity)
	}
}
