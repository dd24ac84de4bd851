package jupyter

import (
	"cmp"
	"context"
	"io"
	"sync/atomic"
	"time"

	"warpbook/jupyter/internal/zmtp"
)

const (
	// A client's stdin connection may come up after its first request.
	stdinPatience = 2 * time.Second
	stdinRetry    = 20 * time.Millisecond

	endOfTransmission = "\x04" // what a console answers to Ctrl-D
)

// A prompter asks clients for input, one question at a time.
type prompter struct {
	codec   *codec
	socket  *zmtp.Socket
	turn    chan struct{}
	pending atomic.Pointer[question]
}

type question struct {
	request request         // of the cell that asks
	ended   <-chan struct{} // closed when that cell ends or is interrupted
	answer  chan string
}

func newPrompter(c *codec) *prompter {
	return &prompter{codec: c, turn: make(chan struct{}, 1)}
}

func (p *prompter) ask(ctx context.Context, q question) (string, error) {
	select {
	case p.turn <- struct{}{}:
		defer func() { <-p.turn }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	q.answer = make(chan string, 1)
	p.pending.Store(&q)
	defer p.pending.Store(nil)

	frames := p.codec.encode(q.request.route, "input_request", q.request.message, object{"prompt": "", "password": false})
	giveUp := time.Now().Add(stdinPatience)
	attempt := time.NewTimer(time.Nanosecond)
	defer attempt.Stop()
	for {
		select {
		case <-attempt.C:
			if p.socket.Send(q.request.identity, frames) {
				continue
			}
			if time.Now().After(giveUp) {
				return "", ErrNoInput
			}
			attempt.Reset(stdinRetry)
		case line := <-q.answer:
			if line == endOfTransmission {
				return "", io.EOF
			}
			return line, nil
		case <-q.ended:
			return "", cmp.Or(ctx.Err(), context.Canceled)
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}

// receive takes an answer from the client that was asked, and from no other.
func (p *prompter) receive(r request) {
	var reply struct{ Value string }
	q := p.pending.Load()
	if q == nil || r.identity != q.request.identity || r.kind != "input_reply" || r.parse(&reply) != nil {
		return
	}
	select {
	case q.answer <- reply.Value:
	default:
	}
}
