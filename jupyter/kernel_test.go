package jupyter

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

func TestRequests(t *testing.T) {
	c := start(t, cells{}).connect(t)
	for _, test := range []struct {
		kind      string
		ask, want object
	}{
		{"kernel_info", object{}, object{"status": "ok", "protocol_version": "5.4", "implementation": "test"}},
		{"execute", object{"code": "a*b"}, object{"status": "ok", "execution_count": 1}},
		{"execute", object{"code": "b", "store_history": false}, object{"execution_count": 1}},
		{"execute", object{"code": "c"}, object{"execution_count": 2}},
		{"execute", object{"code": "c"}, object{"execution_count": 3}},
		{"execute", object{"code": 7}, object{"status": "error", "ename": "BadRequest", "execution_count": 3}},
		{"history", object{"hist_access_type": "tail", "n": 1, "output": true}, object{"history": [][]any{{1, 3, []string{"c", "c"}}}}},
		{"history", object{"hist_access_type": "range", "start": 1, "stop": 2}, object{"history": [][]any{{1, 1, "a*b"}}}},
		{"history", object{"hist_access_type": "search", "pattern": "?", "unique": true}, object{"history": [][]any{{1, 3, "c"}}}},
		{"complete", object{"code": "😀 é𝑥 z", "cursor_pos": 4}, object{"matches": []string{"é𝑥!"}, "cursor_start": 2, "cursor_end": 4}},
		{"inspect", object{"code": "😀é", "cursor_pos": 99}, object{"found": true, "data": Data{Text: "😀é"}}},
		{"inspect", object{"code": "x", "cursor_pos": -1}, object{"found": false}},
		{"inspect", object{"code": "panic"}, object{"status": "error", "ename": "InternalError"}},
		{"is_complete", object{"code": "{"}, object{"status": "incomplete", "indent": ""}},
		{"comm_info", object{}, object{"comms": object{}}},
		{"debug", object{}, object{"status": "error", "ename": "Unsupported"}},
	} {
		reply, _ := c.call(test.kind+"_request", test.ask)
		expect(t, reply, test.want)
	}
	if _, shown := c.call(executeRequest, object{"code": "d", "silent": true}); len(shown) != 0 {
		t.Errorf("a silent cell showed %v", shown)
	}
	c.send(shellChannel, "comm_open", object{"comm_id": "w"})
	expect(t, c.outputs()[0].content, object{"comm_id": "w"})
}

func TestOnlyFreshSignedMessagesRun(t *testing.T) {
	c := start(t, cells{}).connect(t)
	signedBy := func(key string) [][]byte {
		return newCodec(key).encode(nil, executeRequest, message{}, object{"code": "x"})
	}
	good, altered := signedBy(testKey), signedBy(testKey)
	altered[len(altered)-1] = []byte(`{"code":"y"}`)
	for _, frames := range [][][]byte{good, good, altered, signedBy(""), signedBy("guess"), good[:3], {[]byte("junk")}} {
		c.write(shellChannel, frames)
	}
	expect(t, c.receive(shellChannel).content, object{"execution_count": 1})
	reply, _ := c.run("last")
	expect(t, reply, object{"execution_count": 2})
}

func TestFailureAbortsQueuedCells(t *testing.T) {
	for stop, status := range map[bool]string{true: "aborted", false: "ok"} {
		sent := make(chan struct{})
		c := start(t, cells{"bug": func(context.Context, Output) error { <-sent; panic("oops") }}).connect(t)
		c.send(shellChannel, executeRequest, object{"code": "bug", "stop_on_error": stop})
		c.send(shellChannel, executeRequest, object{"code": "next"})
		c.send(shellChannel, "kernel_info_request", object{})
		close(sent)
		for _, want := range []object{{"status": "error", "ename": "InternalError", "evalue": "oops"}, {"status": status}, {"status": "ok"}} {
			expect(t, c.receive(shellChannel).content, want)
			c.outputs()
		}
		reply, _ := c.run("after")
		expect(t, reply, object{"status": "ok"})
	}
}

func TestControlWorksWhileACellRuns(t *testing.T) {
	running := make(chan struct{})
	s := start(t, cells{"loop": func(ctx context.Context, _ Output) error {
		running <- struct{}{}
		<-ctx.Done()
		return ctx.Err()
	}})
	c := s.connect(t)
	control := func(kind string) func() {
		return func() {
			c.send(controlChannel, kind, object{})
			expect(t, c.receive(controlChannel).content, object{"status": "ok"})
			c.outputs()
		}
	}
	for _, interrupt := range []func(){func() { s.interrupts <- os.Interrupt }, control("interrupt_request"), control(shutdownRequest)} {
		c.send(shellChannel, executeRequest, object{"code": "loop"})
		<-running
		c.write(heartbeatChannel, [][]byte{{}, []byte("ping")})
		if echo := must(c.sockets[heartbeatChannel].RecvMsg()); string(echo.Bytes()) != "ping" {
			t.Errorf("heartbeat = %q", echo.Frames)
		}
		interrupt()
		expect(t, c.receive(shellChannel).content, object{"ename": "Interrupted"})
		c.outputs()
	}
	<-s.stopped
}

func TestInput(t *testing.T) {
	s := start(t, cells{"ask": func(ctx context.Context, out Output) error {
		line, err := out.Input(ctx)
		return errors.Join(err, errors.New(line))
	}})
	c := s.connect(t)
	answer := func(line string) func() {
		return func() { c.send(stdinChannel, "input_reply", object{"value": line}) }
	}
	for want, act := range map[string]func(){
		"Ada": answer("Ada"), "EOF\n": answer(endOfTransmission), "context canceled\n": func() { s.interrupts <- os.Interrupt },
	} {
		c.send(shellChannel, executeRequest, object{"code": "ask"})
		expect(t, c.receive(stdinChannel).content, object{"prompt": "", "password": false})
		act()
		expect(t, c.receive(shellChannel).content, object{"evalue": want})
	}
	reply, _ := c.call(executeRequest, object{"code": "ask", "allow_stdin": false})
	expect(t, reply, object{"evalue": ErrNoInput.Error() + "\n"})
}

func TestManyCellsLoseNoIdleAndLeaveNothingRunning(t *testing.T) {
	c := start(t, cells{}).connect(t)
	before := runtime.NumGoroutine()
	const total = 2 * maxHistoryEntries
	for range total {
		c.send(shellChannel, executeRequest, object{"code": "x"})
	}
	for i := range total {
		expect(t, c.outputs()[0].content, object{"execution_count": i + 1})
		c.receive(shellChannel)
	}
	if after := runtime.NumGoroutine(); after > before+2*channelCount {
		t.Errorf("goroutines grew from %d to %d", before, after)
	}
	reply, _ := c.call("history_request", object{"hist_access_type": "range"})
	if rows, _ := reply["history"].([]any); len(rows) != maxHistoryEntries {
		t.Errorf("the history has %d entries", len(rows))
	}
}

func TestServeOverIPC(t *testing.T) {
	t.Chdir(t.TempDir()) // the path of a socket must be short
	const settings = `{"transport": "ipc", "ip": "k", "key": "secret",
		"shell_port": 1, "control_port": 2, "stdin_port": 3, "iopub_port": 4, "hb_port": 5}`
	if err := os.WriteFile("kernel.json", []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	done := make(chan error, 1)
	go func() { done <- Serve(t.Context(), "kernel.json", cells{}) }()
	var s server
	for i := range s.addresses {
		s.addresses[i] = &net.UnixAddr{Net: "unix", Name: fmt.Sprint("k-", i+1)}
	}
	for len(done) == 0 {
		if probe, err := net.Dial("unix", "k-5"); err == nil {
			_ = probe.Close()
			break
		}
		time.Sleep(time.Millisecond)
	}
	reply, _ := s.connect(t).call(shutdownRequest, object{"restart": true})
	expect(t, reply, object{"status": "ok", "restart": true})
	if err := <-done; err != nil {
		t.Error(err)
	}
}

func TestBadConnectionFiles(t *testing.T) {
	for text, want := range map[string]string{
		`[`:                                     "not a connection file",
		`{"shell_port": 1}`:                     "no key",
		`{"key": "k"}`:                          "five ports",
		`{"key": "k", "transport": "udp"}`:      `"udp"`,
		`{"key": "k", "signature_scheme": "x"}`: "hmac-sha256",
	} {
		path := filepath.Join(t.TempDir(), "kernel.json")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := Serve(t.Context(), path, cells{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want %q", text, err, want)
		}
	}
}
