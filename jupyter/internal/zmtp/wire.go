package zmtp

import (
	"bufio"
	"encoding/binary"
	"errors"
	"net"
)

// The framing of ZMTP 3.0 (ZeroMQ RFC 23).
const (
	greetingBytes    = 64
	shortHeaderBytes = 2
	longHeaderBytes  = 9

	flagMore    = 1
	flagLong    = 2
	flagCommand = 4
)

// frameOverheadBytes is charged for every frame, so that empty ones are not free.
const frameOverheadBytes = 32

var errTooLarge = errors.New("message too large")

// A wire buffers a connection, and vets the header of each frame before zmq4
// reads it and allocates whatever length it claims.
type wire struct {
	net.Conn
	in          *bufio.Reader
	out         *bufio.Writer
	established bool // the handshake is over

	limitBytes   int
	messageBytes int // so far, of the message being read
	vettedBytes  int // what may be read before the next header
}

func newWire(conn net.Conn, limitBytes int) *wire {
	return &wire{Conn: conn, in: bufio.NewReader(conn), out: bufio.NewWriter(conn), limitBytes: limitBytes, vettedBytes: greetingBytes}
}

func (w *wire) Write(p []byte) (int, error) { return w.out.Write(p) }

func (w *wire) Read(p []byte) (int, error) {
	if !w.established { // the peer answers only what it has received
		if err := w.out.Flush(); err != nil {
			return 0, err
		}
	}
	for w.vettedBytes == 0 {
		if err := w.vetFrame(); err != nil {
			return 0, err
		}
	}
	n, err := w.in.Read(p[:min(len(p), w.vettedBytes)])
	w.vettedBytes -= n
	return n, err
}

func (w *wire) vetFrame() error {
	header, err := w.in.Peek(shortHeaderBytes)
	if err != nil {
		return err
	}
	flags, size := header[0], uint64(header[1])
	if flags&flagLong != 0 {
		if header, err = w.in.Peek(longHeaderBytes); err != nil {
			return err
		}
		size = binary.BigEndian.Uint64(header[1:])
	}
	if size > uint64(w.limitBytes) {
		return errTooLarge
	}
	frameBytes := len(header) + int(size)
	if w.established && flags&flagCommand != 0 {
		// Version 3.0 has no commands after the handshake, and zmq4 would
		// answer a PING in the middle of a message that is being written.
		_, err := w.in.Discard(frameBytes)
		return err
	}
	w.messageBytes += frameOverheadBytes + int(size)
	if w.messageBytes > w.limitBytes {
		return errTooLarge
	}
	if flags&flagMore == 0 {
		w.messageBytes = 0
	}
	w.vettedBytes = frameBytes
	return nil
}
