package script

import (
	"context"
	"fmt"
	"slices"
	"testing"
)

// interruptAtProgress runs a cell, and interrupts it when it first shows a progress bar.
func (u *user) interruptAtProgress(code string) string {
	ctx, cancel := context.WithCancel(u.t.Context())
	defer cancel()
	u.updated = cancel
	shown, failed := u.try(ctx, "", code)
	if !failed || !says(shown, "interrupted") || !slices.ContainsFunc(u.updates, func(bar string) bool { return says(bar, "about … left") }) {
		u.t.Errorf("the cell shows %q, and then:\n%s", u.updates, shown)
	}
	return shown
}

func TestLongLaunchShowsProgress(t *testing.T) {
	u := newUser(t)
	u.run("%%kernel\n__global__ void turn(int n) { for (int i = 0; i < n; i++) __syncthreads(); }")
	u.interruptAtProgress("%launch turn<<<gpu.Dim(1<<30, 1000), 32>>>(100)")
	u.run("%launch turn<<<1, 32>>>(1)")
}

func TestInterruptedSweepKeepsItsPoints(t *testing.T) {
	u := newUser(t)
	u.run(kernelExample)
	shown := u.interruptAtProgress(`x := gpu.Range[float32](32)
		gpu.Sweep("scale", gpu.Axes{"a": {make([]int, 1000)}}, func(p gpu.Point) {
			p.Launch(1, 32, p.Int("a"), x, 32)
			time.Sleep(100 * time.Millisecond)
		})`)
	if !says(shown, "Stopped after") {
		t.Errorf("the sweep shows:\n%s", shown)
	}
	if got := u.run("fmt.Println(len(gpu.LastSweep().Rows()) > 0, x.At(31))"); got != "true 31\n" {
		t.Errorf("whether rows are kept, and the restored element: %s", got)
	}
}

func BenchmarkLaunchFromGoLoop(b *testing.B) {
	u := newUser(b)
	u.run(kernelExample)
	u.run("x := gpu.Rand[float32](32)")
	b.ResetTimer()
	u.run(fmt.Sprintf(`for range %d { gpu.Launch("scale", 1, 32, 1, x, 32) }`, b.N))
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "launches/s")
}
