package jupyter

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"
)

const (
	protocolVersion = "5.4"
	delimiter       = "<IDS|MSG>"
	signedFrames    = 4 // header, parent header, metadata and content
)

var (
	errMalformed = errors.New("malformed message")
	errSignature = errors.New("wrong signature")
	errReplayed  = errors.New("replayed message")
)

// A message is a request whose signature has been checked.
type message struct {
	kind     string
	route    [][]byte // the frames before the delimiter, which a reply repeats
	header   []byte   // as received, since it is the parent header of replies
	metadata []byte
	content  []byte
}

type header struct {
	ID       string `json:"msg_id"`
	Kind     string `json:"msg_type"`
	Session  string `json:"session"`
	Username string `json:"username"`
	Date     string `json:"date"`
	Version  string `json:"version"`
}

// An object is the content of a message that the kernel sends.
type object = map[string]any

// A codec signs and checks the messages of one kernel.
type codec struct {
	key     []byte
	session string

	mu sync.Mutex
	// seen holds the start of every accepted signature. It never forgets, or an
	// old message would be good again; only a holder of the key can add to it.
	seen map[[16]byte]struct{}
}

func newCodec(key string) *codec {
	return &codec{key: []byte(key), session: uuid.NewString(), seen: map[[16]byte]struct{}{}}
}

// encode gives the frames of a message that answers parent.
func (c *codec) encode(route [][]byte, kind string, parent message, content object) [][]byte {
	head := header{
		ID: uuid.NewString(), Kind: kind, Session: c.session, Username: "kernel",
		Date: time.Now().UTC().Format("2006-01-02T15:04:05.000000Z"), Version: protocolVersion,
	}
	empty := []byte("{}")
	if parent.header == nil {
		parent.header = empty
	}
	signed := [][]byte{marshal(head), parent.header, empty, marshal(content)}
	return slices.Concat(route, [][]byte{[]byte(delimiter), hex.AppendEncode(nil, c.sign(signed))}, signed)
}

// decode checks the frames of a message before it parses any of them.
func (c *codec) decode(frames [][]byte) (message, error) {
	at := slices.IndexFunc(frames, func(frame []byte) bool { return string(frame) == delimiter })
	if at < 0 || len(frames) < at+2+signedFrames {
		return message{}, errMalformed
	}
	signature, signed := frames[at+1], frames[at+2:][:signedFrames]
	if err := c.verify(signature, signed); err != nil {
		return message{}, err
	}
	var head struct {
		Kind string `json:"msg_type"`
	}
	if json.Unmarshal(signed[0], &head) != nil || head.Kind == "" {
		return message{}, errMalformed
	}
	return message{kind: head.Kind, route: frames[:at], header: signed[0], metadata: signed[2], content: signed[3]}, nil
}

func (c *codec) sign(frames [][]byte) []byte {
	if len(c.key) == 0 {
		return nil
	}
	mac := hmac.New(sha256.New, c.key)
	for _, frame := range frames {
		mac.Write(frame)
	}
	return mac.Sum(nil)
}

func (c *codec) verify(signature []byte, frames [][]byte) error {
	if len(c.key) == 0 {
		return nil
	}
	digest := c.sign(frames)
	if !hmac.Equal(signature, hex.AppendEncode(nil, digest)) {
		return errSignature
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, replayed := c.seen[[16]byte(digest)]; replayed {
		return errReplayed
	}
	c.seen[[16]byte(digest)] = struct{}{}
	return nil
}

// parse reads the content of the message into a struct that holds its defaults.
func (m message) parse(into any) error {
	if err := json.Unmarshal(m.content, into); err != nil {
		return &Error{Name: "BadRequest", Value: fmt.Sprintf("%s: %v", m.kind, err)}
	}
	return nil
}

func marshal[T header | object](value T) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err) // messages hold only strings, integers and collections of them
	}
	return bytes.TrimSpace(text.Bytes())
}
