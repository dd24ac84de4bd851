package jupyter

import (
	"errors"
	"fmt"
	"testing"
	"time"
)

func TestReplaysFailLongAfterTheirSignaturesAreForgotten(t *testing.T) {
	kernel, start := newCodec(testKey), time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	receive := func(id int, session, date string) error {
		head := fmt.Appendf(nil, `{"msg_id": "%d", "msg_type": "x", "session": %q, "date": %q}`, id, session, date)
		signed := [][]byte{head, nil, nil, nil}
		_, err := kernel.decode(append([][]byte{[]byte(delimiter), fmt.Appendf(nil, "%x", kernel.sign(signed))}, signed...))
		return err
	}
	const total = 3 * maxRecentMessages
	for _, want := range []error{nil, errReplayed} {
		if err := receive(0, "a", "yesterday"); !errors.Is(err, want) {
			t.Fatalf("without a date: %v, want %v", err, want)
		}
		for i := range total {
			// Ten share each date, as they do in a browser's "run all".
			date := start.Add(time.Duration(i/10) * time.Millisecond).Format(time.RFC3339Nano)
			if err := receive(i, "a", date); !errors.Is(err, want) {
				t.Fatalf("message %d: %v, want %v", i, err, want)
			}
		}
	}
	if err := receive(0, "b", "2001-01-01T00:00:00+01:00"); err != nil {
		t.Errorf("another client, whose clock is behind: %v", err)
	}
	if held := len(kernel.seen.seen); held > maxRecentMessages+1 {
		t.Errorf("%d signatures are held", held)
	}
}
