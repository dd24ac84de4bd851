package host

import (
	"fmt"
	"strings"
	"time"

	"warpbook/engine/internal/run/timing"
)

var clockFunctions = map[string]function{
	"__clock_nanoseconds": f1((*process).clockNanoseconds), "__sleep_nanoseconds": f1((*process).sleep),
	"localtime_r": f2((*process).localtime), "gmtime_r": f2((*process).gmtime),
	"mktime": f1((*process).mktime), "strftime": f4((*process).strftime),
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
	overheads timing.Overheads
	began     time.Time
	// resumed is when host code last had control, and timed says that it was from a timer.
	resumed time.Time
	timed   bool
	// effort is the program's at that moment, and calledLibrary says that libc has run since.
	effort        int64
	calledLibrary bool
}

func (p *process) startClock() {
	p.overheads, p.began = timing.OverheadsOf(p.GPU.Device), time.Now()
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
	p.pause(false)
	defer p.resume(false)
	p.stop(p.screen.Flush())
	select {
	case <-time.After(span):
		p.now += float64(max(span, 0)) / float64(time.Microsecond)
	case <-p.ctx.Done():
	}
	return 0
}

func (p *process) localtime(when, out address) address {
	return p.storeCalendar(out, time.Unix(int64(p.load(when, 8)), 0))
}

func (p *process) gmtime(when, out address) address {
	return p.storeCalendar(out, time.Unix(int64(p.load(when, 8)), 0).UTC())
}

func (p *process) storeCalendar(tm address, t time.Time) address {
	p.storeInts(tm, t.Second(), t.Minute(), t.Hour(), t.Day(), int(t.Month())-1, t.Year()-1900,
		int(t.Weekday()), t.YearDay()-1, int(truth(t.IsDST())))
	return tm
}

func (p *process) loadCalendar(tm address) time.Time {
	field := func(i address) int { return int(int32(p.load(tm+4*i, 4))) }
	return time.Date(field(5)+1900, time.Month(field(4)+1), field(3), field(2), field(1), field(0), 0, time.Local)
}

func (p *process) mktime(tm address) int64 {
	t := p.loadCalendar(tm)
	p.storeCalendar(tm, t)
	return t.Unix()
}

var layouts = map[byte]string{
	'a': "Mon", 'A': "Monday", 'b': "Jan", 'h': "Jan", 'B': "January", 'c': time.ANSIC, 'd': "02", 'e': "_2",
	'D': "01/02/06", 'x': "01/02/06", 'F': time.DateOnly, 'H': "15", 'I': "03", 'j': "002", 'm': "01", 'M': "04",
	'p': "PM", 'r': "03:04:05 PM", 'R': "15:04", 'S': "05", 'T': time.TimeOnly, 'X': time.TimeOnly,
	'y': "06", 'Y': "2006", 'z': "-0700", 'Z': "MST", 'n': "\n", 't': "\t", '%': "%",
}

func (p *process) strftime(out address, size uint64, format, tm address) uint64 {
	t := p.loadCalendar(tm)
	var text strings.Builder
	for rest := p.string(format); rest != ""; rest = rest[1:] {
		switch {
		case rest[0] != '%' || len(rest) == 1:
			text.WriteByte(rest[0])
			continue
		case rest[1] == 'w':
			fmt.Fprint(&text, int(t.Weekday()))
		case layouts[rest[1]] != "":
			text.WriteString(t.Format(layouts[rest[1]]))
		default:
			text.WriteString(rest[:2])
		}
		rest = rest[1:]
	}
	if uint64(text.Len()) >= size {
		return 0
	}
	p.writeString(out, text.String())
	return uint64(text.Len())
}
