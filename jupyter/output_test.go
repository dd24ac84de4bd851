package jupyter

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

func show(t *testing.T, cell func(Output)) []received {
	t.Helper()
	_, shown := start(t, cells{"": func(_ context.Context, out Output) error { cell(out); return nil }}).connect(t).run("")
	return shown
}

func streamText(shown []received) string {
	var text strings.Builder
	for _, r := range shown {
		if r.kind == "stream" {
			fmt.Fprint(&text, r.content["text"])
		}
	}
	return text.String()
}

func TestOutputKeepsItsOrder(t *testing.T) {
	shown := show(t, func(out Output) {
		fmt.Fprint(out.Stdout(), "a")
		fmt.Fprint(out.Stderr(), "b")
		for i := range 10_000 {
			out.UpdateDisplay("bar", Data{Text: fmt.Sprint(i)})
		}
		fmt.Fprint(out.Stdout(), "c")
		out.UpdateDisplay("bar", Data{Text: "again"})
		out.Result(Data{Text: "r"})
	})
	var kinds []string
	for _, r := range shown {
		kinds = append(kinds, r.kind)
	}
	const want = "stream display_data update_display_data stream update_display_data execute_result"
	if got := strings.Join(slices.Compact(kinds), " "); got != want || len(shown) > 1000 {
		t.Fatalf("%d messages: %s, want %s", len(shown), got, want)
	}
	expect(t, shown[len(shown)-4].content, object{"data": Data{Text: "9999"}, "transient": object{"display_id": "bar"}})
}

func TestCharactersAreNotSplit(t *testing.T) {
	long := strings.Repeat("€", chunkBytes)
	shown := show(t, func(out Output) {
		io.WriteString(out.Stdout(), long+"€"[:1])
		time.Sleep(2 * mergeDelay)
		io.WriteString(out.Stdout(), "€"[1:])
	})
	if streamText(shown) != long+"€" {
		t.Error("the text changed on its way")
	}
}

func TestFloodsAreCapped(t *testing.T) {
	shown := show(t, func(out Output) {
		for i := range 300_000 {
			fmt.Fprintln(out.Stdout(), "line", i)
		}
	})
	text := streamText(shown)
	if len(shown) > 1000 || len(text) > maxStreamBytes+2*tailBytes {
		t.Errorf("%d bytes in %d messages", len(text), len(shown))
	}
	if !strings.HasPrefix(text, "line 0\n") || !strings.Contains(text, "bytes left out]\nline 299") || !strings.HasSuffix(text, "line 299999\n") {
		t.Errorf("the text lacks its start, its note or its end: ...%s", text[len(text)-100:])
	}

	shown = show(t, func(out Output) {
		for range 2 * maxDisplays {
			out.Display(Data{Text: "x"})
		}
		out.Result(Data{Text: "done"})
	})
	if len(shown) != maxDisplays+2 || !strings.Contains(streamText(shown), "displays are left out") {
		t.Errorf("%d messages, with the note %q", len(shown), streamText(shown))
	}
}

func TestHugeErrorKeepsItsEnds(t *testing.T) {
	huge := func(context.Context, Output) error {
		return errors.New(strings.Repeat("€", maxErrorBytes) + "\nat line 7")
	}
	reply, _ := start(t, cells{"": huge}).connect(t).run("")
	for _, field := range []string{"evalue", "traceback"} {
		if text := fmt.Sprint(reply[field]); len(text) > maxErrorBytes+100 || !strings.Contains(text, "at line 7") {
			t.Errorf("%s has %d bytes, and ends in %s", field, len(text), text[len(text)-20:])
		}
	}
}

func TestInterruptEndsThePacersWait(t *testing.T) {
	running := make(chan struct{})
	s := start(t, cells{"": func(ctx context.Context, out Output) error {
		// This debt would outlast the client's patience.
		out.(*cappedOutput).Output.(*cellOutput).kernel.pacer.charge(time.Now(), 100*bytesPerSecond)
		close(running)
		fmt.Fprint(out.Stdout(), "held up")
		out.Display(Data{Text: "x"})
		return ctx.Err()
	}})
	c := s.connect(t)
	c.send(shellChannel, executeRequest, object{"code": ""})
	<-running
	s.interrupts <- os.Interrupt
	expect(t, c.receive(shellChannel).content, object{"ename": "Interrupted"})
	if shown := c.outputs(); len(shown) != 2 || streamText(shown) != "" {
		t.Errorf("shown: %v, want only the display and the error", shown)
	}
}

func TestPacerStaysUnderJupytersLimits(t *testing.T) {
	for _, size := range []int{400, 1000, chunkBytes, 6 * chunkBytes} {
		var p pacer
		began := time.Now()
		messages, frames := 0, [][]byte{make([]byte, size)}
		for now := began; now.Sub(began) < 3*time.Second; messages++ {
			now = now.Add(max(0, p.charge(now, cost("stream", frames))))
		}
		if messages > 3000 || messages*size > 3_000_000 {
			t.Errorf("three seconds hold %d messages of %d bytes", messages, size)
		}
	}
}
