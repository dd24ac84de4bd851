package jupyter

import (
	"context"
	"encoding/json"
	"sync"
	"time"
)

// batchGap is the pause after which a client is taken to have sent all the
// cells of a "run all". A cell can fail before the next one has arrived.
const batchGap = 25 * time.Millisecond

type execution struct {
	Code         string            `json:"code"`
	Silent       bool              `json:"silent"`
	StoreHistory bool              `json:"store_history"`
	AllowStdin   bool              `json:"allow_stdin"`
	StopOnError  bool              `json:"stop_on_error"`
	Expressions  map[string]string `json:"user_expressions"`
}

func (k *kernel) execute(ctx context.Context, r request) (object, error) {
	e := execution{StoreHistory: true, AllowStdin: true, StopOnError: true}
	if err := r.parse(&e); err != nil {
		return k.failedExecution(AsError(err)), nil
	}
	stored := e.StoreHistory && !e.Silent
	if stored {
		k.count++
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	k.pacer.refill()

	cell := Cell{Code: e.Code, Count: k.count, ID: cellID(r.message)}
	out := &cellOutput{
		kernel: k, request: r, count: k.count, silent: e.Silent, allowStdin: e.AllowStdin,
		ended: ctx.Done(), interrupted: k.onInterrupt(cancel),
	}
	out.show("execute_input", object{"code": cell.Code, "execution_count": cell.Count})
	failure := Guard(out, func(out Output) error { return k.handler.Execute(ctx, cell, out) })
	result := out.finish()
	if stored {
		k.history.add(entry{count: cell.Count, code: cell.Code, result: result})
	}
	if failure == nil {
		return object{"execution_count": cell.Count, "payload": []object{}, "user_expressions": e.refuseExpressions()}, nil
	}

	// The queue is emptied before the client can learn of the failure, so that
	// whatever it sends in response is run.
	if e.StopOnError && !e.Silent {
		k.skipQueued()
	}
	out.show("error", failure.content())
	return k.failedExecution(failure), nil
}

// failedExecution is an error reply, with the count that every execute_reply has.
func (k *kernel) failedExecution(failure *Error) object {
	reply := failure.reply()
	reply["execution_count"] = k.count
	return reply
}

// cellID reads the id that notebook clients put in a request's metadata.
func cellID(m message) string {
	var metadata struct {
		CellID string `json:"cellId"`
	}
	_ = json.Unmarshal(m.metadata, &metadata) // metadata is free-form
	return metadata.CellID
}

func (e execution) refuseExpressions() object {
	refusal := AsError(&Error{Name: "Unsupported", Value: "this kernel does not evaluate user expressions"}).reply()
	results := object{}
	for name := range e.Expressions {
		results[name] = refusal
	}
	return results
}

func (k *kernel) skipQueued() {
	quiet := time.NewTimer(batchGap)
	defer quiet.Stop()
	for {
		select {
		case r := <-k.queue:
			k.skipped = append(k.skipped, r)
			if r.kind == executeRequest {
				quiet.Reset(batchGap)
			}
		case <-quiet.C:
			if len(k.queue) == 0 {
				return
			}
			quiet.Reset(batchGap)
		}
	}
}

// onInterrupt has the next interrupt call cancel, and close the channel that it returns.
func (k *kernel) onInterrupt(cancel context.CancelFunc) <-chan struct{} {
	interrupted := make(chan struct{})
	k.mu.Lock()
	defer k.mu.Unlock()
	k.cancelCell = sync.OnceFunc(func() {
		cancel()
		close(interrupted)
	})
	return interrupted
}

func (k *kernel) interrupt() {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.cancelCell()
}
