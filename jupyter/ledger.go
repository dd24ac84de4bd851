package jupyter

import (
	"sync"
	"time"
)

const maxRecentMessages = 4096

// A fingerprint is the start of a message's signature.
type fingerprint [16]byte

// A ledger admits each signed message once. Merely forgetting old signatures
// would make those messages good again, so it keeps, for each client's session,
// the latest date that it has forgotten, and admits only what is later. Dates
// are signed, and are compared only within a session, so clocks need not agree.
type ledger struct {
	mu sync.Mutex
	// seen holds the recent messages, and for ever those without a date.
	seen      map[fingerprint]struct{}
	recent    []receipt // oldest first
	forgotten map[string]time.Time
}

type receipt struct {
	id      fingerprint
	session string
	date    time.Time
}

func (l *ledger) admit(id fingerprint, session string, date time.Time) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.seen == nil {
		l.seen, l.forgotten = map[fingerprint]struct{}{}, map[string]time.Time{}
	}
	dated := date.After(time.Time{})
	if _, replayed := l.seen[id]; replayed || dated && !date.After(l.forgotten[session]) {
		return false
	}
	l.seen[id] = struct{}{}
	if dated {
		l.recent = append(l.recent, receipt{id, session, date})
	}
	if len(l.recent) > maxRecentMessages {
		oldest := l.recent[0]
		l.recent = l.recent[1:]
		delete(l.seen, oldest.id)
		if oldest.date.After(l.forgotten[oldest.session]) {
			l.forgotten[oldest.session] = oldest.date
		}
	}
	return true
}
