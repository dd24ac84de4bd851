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
	seen    ledger
}

func newCodec(key string) *codec {
	return &codec{key: []byte(key), session: uuid.NewString()}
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
	digest := c.sign(signed)
	if digest != nil && !hmac.Equal(signature, hex.AppendEncode(nil, digest)) {
		return message{}, errSignature
	}
	var head struct {
		Kind string `json:"msg_type"`
		// Clients may fill these as they like.
		Session, Date json.RawMessage
	}
	if json.Unmarshal(signed[0], &head) != nil || head.Kind == "" {
		return message{}, errMalformed
	}
	var date time.Time
	_ = date.UnmarshalJSON(head.Date) // the ledger copes without one
	if digest != nil && !c.seen.admit(fingerprint(digest), string(head.Session), date) {
		return message{}, errReplayed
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

// content is the content of the message that shows e.
func (e *Error) content() object {
	return object{"ename": e.Name, "evalue": e.Value, "traceback": e.Traceback}
}

// reply is the content of the reply to a request that failed with e.
func (e *Error) reply() object {
	reply := e.content()
	reply["status"] = "error"
	return reply
}
