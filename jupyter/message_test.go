package jupyter

import (
	"bytes"
	"encoding/json"
	"testing"
)

// FuzzDecode splits its input into frames at zero bytes. No input may pass for
// signed, and one that decodes without a key must get a well-formed answer.
func FuzzDecode(f *testing.F) {
	for kind, content := range map[string]object{
		"complete_request": {"code": "a é", "cursor_pos": 3},
		"history_request":  {"hist_access_type": "search", "pattern": "*[", "n": -1},
		shutdownRequest:    {"restart": "soon"},
	} {
		f.Add(bytes.Join(newCodec("").encode(nil, kind, message{}, content), []byte{0}))
	}
	f.Add([]byte(delimiter))
	f.Fuzz(func(t *testing.T, input []byte) {
		frames := bytes.Split(input, []byte{0})
		if _, err := newCodec(testKey).decode(frames); err == nil {
			t.Fatal("accepted a message without its signature")
		}
		k := newKernel(cells{}, "")
		m, err := k.codec.decode(frames)
		if err != nil || m.kind == executeRequest || m.kind == "comm_open" || bytes.Contains(m.content, []byte("panic")) {
			return // these publish or panic, and need a running kernel
		}
		k.history.add(entry{count: 1, code: "x"})
		reply, err := k.answerShell(t.Context(), request{message: m})
		if err != nil {
			reply = AsError(err).content()
		}
		for _, frame := range k.codec.encode(nil, "reply", m, reply)[2:] {
			if !json.Valid(frame) {
				t.Errorf("the reply holds %q", frame)
			}
		}
	})
}
