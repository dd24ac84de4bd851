package main

import (
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// interruptible returns a context that Ctrl-C or SIGTERM cancels. After a
// second, another signal ends the process: one that comes sooner is an echo,
// since timeout(1) signals both its command and their group.
func interruptible() (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	ctx, cancel := context.WithCancel(ctx)
	context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, stop) })
	return ctx, cancel
}

// standardInput is os.Stdin, except that a read ends when ctx does.
func standardInput(ctx context.Context) io.Reader { return interruptibleReader{ctx, os.Stdin} }

type interruptibleReader struct {
	ctx  context.Context
	from io.Reader
}

func (r interruptibleReader) Read(p []byte) (int, error) {
	var (
		data = make([]byte, len(p)) // An abandoned read must not write to p.
		n    int
		err  error
	)
	done := make(chan struct{})
	go func() {
		defer close(done)
		n, err = r.from.Read(data)
	}()
	select {
	case <-done:
		return copy(p, data[:n]), err
	case <-r.ctx.Done():
		return 0, r.ctx.Err()
	}
}
