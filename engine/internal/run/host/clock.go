package host

import (
	"time"

	"warpbook/devices"
)

var clockFunctions = map[string]function{
	"__clock_nanoseconds": f1((*process).clockNanoseconds), "__sleep_nanoseconds": f1((*process).sleep),
}

// microseconds is a span of modelled time, or a moment since the program began.
type microseconds = float64

// glue is the longest stretch of host code beside device work that counts for nothing.
// Real processors take no time over the few lines around a launch, and leaving them
// out makes a timer around device work read the same on every run.
const glue = 200 * time.Microsecond

// timeline is the program's clock. Host code moves it by the real time that it
// takes here, and device work by its modelled time.
type timeline struct {
	now       microseconds
	overheads devices.Host
	began     time.Time
	// resumed is when host code last had control, and timed says that it was from a timer.
	resumed time.Time
	timed   bool
	// effort is the program's at that moment, and calledLibrary says that libc has run since.
	effort        int64
	calledLibrary bool
}

func (p *process) startClock() {
	p.overheads, p.began = p.GPU.Device.Timing.Host, time.Now()
	p.resume(true)
}

// pause charges the clock for host code, which has just called a timer or asked for device work.
// A few lines that were slow only because the computer was busy are still glue.
func (p *process) pause(timer bool) {
	worked := p.calledLibrary || p.machine.Effort() > p.effort+1
	if gap := time.Since(p.resumed); gap > glue && worked || timer && p.timed {
		p.now += float64(gap) / float64(time.Microsecond)
	}
}

func (p *process) resume(timer bool) {
	p.resumed, p.timed, p.effort, p.calledLibrary = time.Now(), timer, p.machine.Effort(), false
}

const clockRealtime = 0

func (p *process) clockNanoseconds(clock int32) int64 {
	p.pause(true)
	defer p.resume(true)
	// As on a real system, no clock reads zero in main.
	const loading = time.Millisecond
	if clock == clockRealtime {
		return p.began.UnixNano() + int64(p.now*1000)
	}
	return int64(loading) + int64(p.now*1000)
}

// sleep really waits, since a program may pace its output by it.
func (p *process) sleep(span time.Duration) void {
	p.settleWriting()
	p.pause(false)
	defer p.resume(false)
	select {
	case <-time.After(span):
		p.now += float64(max(span, 0)) / float64(time.Microsecond)
	case <-p.ctx.Done():
	}
	return 0
}
