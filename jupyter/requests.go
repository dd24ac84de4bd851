package jupyter

import (
	"context"
	"unicode/utf8"
)

const (
	executeRequest  = "execute_request"
	shutdownRequest = "shutdown_request"
)

func (k *kernel) answerShell(ctx context.Context, r request) (object, error) {
	switch r.kind {
	case executeRequest:
		return k.execute(ctx, r)
	case "complete_request":
		return k.complete(r)
	case "inspect_request":
		return k.inspect(r)
	case "is_complete_request":
		return k.isComplete(r)
	case "history_request":
		return k.history.answer(r.message)
	case "comm_info_request":
		return object{"comms": object{}}, nil
	case "comm_open":
		return nil, k.refuseComm(r)
	}
	return k.answerControl(r)
}

// answerControl answers the requests that need not wait for the running cell.
func (k *kernel) answerControl(r request) (object, error) {
	switch r.kind {
	case "kernel_info_request":
		return object{
			"protocol_version":       protocolVersion,
			"implementation":         k.info.Name,
			"implementation_version": k.info.Version,
			"language_info":          k.info.Language,
			"banner":                 k.info.Banner,
			"debugger":               false,
			"help_links":             []object{},
		}, nil
	case "interrupt_request":
		k.interrupt()
		return object{}, nil
	case shutdownRequest:
		var asked struct{ Restart bool } // restarting is the client's work
		err := r.parse(&asked)
		return object{"restart": asked.Restart}, err
	}
	return nil, &Error{Name: "Unsupported", Value: "this channel does not serve " + r.kind}
}

// refuseComm closes a comm at once, as the protocol asks for an unknown target.
func (k *kernel) refuseComm(r request) error {
	var comm struct {
		ID string `json:"comm_id"`
	}
	if err := r.parse(&comm); err != nil {
		return err
	}
	k.publish(r.message, "comm_close", object{"comm_id": comm.ID, "data": object{}})
	return nil
}

// A query is code with a cursor, which the protocol counts in code points.
type query struct {
	Code   string `json:"code"`
	Cursor int    `json:"cursor_pos"`
}

func (q query) cursorByte() int {
	remaining := q.Cursor
	for offset := range q.Code {
		if remaining <= 0 {
			return offset
		}
		remaining--
	}
	return len(q.Code)
}

func (k *kernel) complete(r request) (object, error) {
	var q query
	if err := r.parse(&q); err != nil {
		return nil, err
	}
	found := k.handler.Complete(q.Code, q.cursorByte())
	if len(found.Matches) == 0 {
		found = Completion{Matches: []string{}, Start: q.cursorByte(), End: q.cursorByte()}
	}
	return object{
		"matches":      found.Matches,
		"cursor_start": utf8.RuneCountInString(q.Code[:found.Start]),
		"cursor_end":   utf8.RuneCountInString(q.Code[:found.End]),
		"metadata":     object{},
	}, nil
}

func (k *kernel) inspect(r request) (object, error) {
	var q query
	if err := r.parse(&q); err != nil {
		return nil, err
	}
	if data := k.handler.Inspect(q.Code, q.cursorByte()); data != (Data{}) {
		return object{"found": true, "data": data, "metadata": object{}}, nil
	}
	return object{"found": false, "data": object{}, "metadata": object{}}, nil
}

func (k *kernel) isComplete(r request) (object, error) {
	var q query
	if err := r.parse(&q); err != nil {
		return nil, err
	}
	if k.handler.IsComplete(q.Code) {
		return object{"status": "complete"}, nil
	}
	return object{"status": "incomplete", "indent": ""}, nil
}
