package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"warpbook/report"
	"warpbook/report/doc"
)

func isTerminal(f *os.File) bool {
	info, err := f.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

// progressBar redraws one line of the terminal during a long launch.
type progressBar struct {
	width int // of what is drawn
	// The first report comes well into the launch, so the pace is taken from there.
	since     time.Time
	firstDone int64
}

func (p *progressBar) update(kernel string, done, total int64) {
	if p.since.IsZero() {
		p.since, p.firstDone = time.Now(), done
	}
	if done <= p.firstDone {
		return
	}
	elapsed := time.Duration(float64(time.Since(p.since)) * float64(done) / float64(done-p.firstDone))
	line := strings.TrimSpace(report.Progress(kernel, done, total, elapsed).Text())
	p.width = max(p.width, doc.Width(line))
	fmt.Fprintf(os.Stderr, "\r%-*s", p.width, line)
}

func (p *progressBar) erase() {
	if p.width > 0 {
		fmt.Fprintf(os.Stderr, "\r%*s\r", p.width, "")
	}
	*p = progressBar{}
}
