package jupyter

import (
	"sync"
	"time"
)

// By default, Jupyter's server discards output once three seconds hold more than
// 3,000 messages or 3,000,000 bytes of stream messages. It starts counting anew
// at each idle. Charging every message at least 1,000 bytes, and allowing
// burstBytes + 3*bytesPerSecond in three seconds, stays under both limits.
const (
	minMessageCost = 1000
	burstBytes     = 1_400_000
	bytesPerSecond = 450_000
	// The server does not count the bytes of displays. They are charged at a
	// discount only so that a stream of updates cannot outrun a slow client.
	displayDiscount = 64
)

// A pacer is a token bucket that slows a cell rather than lose its output.
type pacer struct {
	mu sync.Mutex
	// repaid is when the bucket will be full again.
	repaid time.Time
}

func cost(kind string, frames [][]byte) (bytes int) {
	for _, frame := range frames {
		bytes += len(frame)
	}
	if kind != "stream" {
		bytes /= displayDiscount
	}
	return max(bytes, minMessageCost)
}

// charge returns how long a message must wait; it may be negative.
func (p *pacer) charge(now time.Time, bytes int) time.Duration {
	const perByte = time.Second / bytesPerSecond
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.repaid.Before(now) {
		p.repaid = now
	}
	p.repaid = p.repaid.Add(time.Duration(bytes) * perByte)
	return p.repaid.Sub(now) - burstBytes*perByte
}

func (p *pacer) refill() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.repaid = time.Time{}
}
