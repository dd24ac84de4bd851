package timing

import (
	"math"
	"slices"

	"warpbook/devices"
	"warpbook/engine/internal/run/trace"
)

const (
	// longWaves is enough for a first wave, a last, and a steady one between. Blocks
	// without loops are short, so they take longer to settle and cost less to record.
	longWaves, shortWaves = 3, 7
	// opBudget bounds what is replayed of a launch.
	opBudget = 300_000
	// accessEffort is how many ops take as long to replay as an access.
	accessEffort = 6
	// outlier is how much longer than the others a block must be to stand out.
	outlier = 1.5
)

// geometry is how a grid lies on its device.
type geometry struct {
	blocks int64
	// activeSMs get any blocks, and the busiest gets share of them, resident at once.
	activeSMs, resident int
	share               int64
	// mostBlocks can be resident, once some of their warps have ended.
	mostBlocks    int
	warpsPerBlock int
	usage         devices.Usage
	// sharedBytes is what a full SM's blocks take.
	sharedBytes int
}

func geometryOf(l *Launch) geometry {
	d := l.Kernel.Device
	usage := devices.Usage{
		Threads: max(1, l.Block[0]*l.Block[1]*l.Block[2]), Registers: l.Kernel.Registers,
		SharedBytes: l.Kernel.SharedBytes + l.DynamicSharedBytes,
	}
	g := geometry{usage: usage, blocks: max(1, int64(l.Grid[0])*int64(l.Grid[1])*int64(l.Grid[2])), warpsPerBlock: max(1, usage.Warps())}
	g.activeSMs, g.share = int(min(g.blocks, int64(d.SMs))), (g.blocks-1)/int64(d.SMs)+1
	g.resident = max(1, d.Occupancy(usage).Blocks)
	g.sharedBytes = g.resident * (usage.SharedBytes + d.Shared.ReservedPerBlock)
	g.mostBlocks = max(1, d.Occupancy(devices.Usage{Threads: 1, SharedBytes: usage.SharedBytes}).Blocks)
	return g
}

// choose returns the blocks to record. Some stand for those of the busiest SM: one
// from each of equal parts of the grid, at offsets that follow no period in the
// kernel's work. The grid's first and last are added, since they bound the addresses
// that it touches, and are the likeliest to have more to do.
func (p *Plan) choose() []int64 {
	resident, n := int64(p.resident), p.share
	waves := int64(shortWaves)
	if p.program.loops {
		waves = longWaves
	}
	if p.launch.Sample && p.program.loops {
		n = min(n, resident)
	} else if n >= (waves+1)*resident {
		// The last wave is as full as the real one.
		n = waves*resident + n%resident
	}
	for i := range n {
		_, offset := math.Modf(0.5 + float64(i)*math.Phi)
		index := min(int64((float64(i)+offset)/float64(n)*float64(p.blocks)), p.blocks-1)
		if sms := int64(p.activeSMs); n == p.share && i < resident {
			// The first wave is dealt out in turn, which decides what an SM's blocks share.
			index = i*sms + (p.blocks-1)%sms/2
		}
		p.sampled = append(p.sampled, index)
	}
	slices.Sort(p.sampled)
	p.sampled = slices.Compact(p.sampled)
	return slices.Compact(slices.Concat([]int64{0}, p.sampled, []int64{p.blocks - 1}))
}

// maxSteps returns how much of each warp's path to record: about twice what the budget
// lets a wave replay, if the code of loops runs as often as the compiler guessed.
func (p *Plan) maxSteps() int {
	const least = 256
	warps := min(len(p.sampled), p.resident) * p.warpsPerBlock
	return max(least, int(2*opBudget/float64(warps)/p.program.stepEffort))
}

// A path is a recorded block and its length in ops.
type path struct {
	*trace.Block
	// whole includes an estimate for the steps that were not recorded.
	whole float64
	// longest is the most that was recorded of one warp, and effort what replaying all of them takes.
	longest, effort float64
	// Of its steps, the omitted were not recorded.
	steps, omitted float64
}

func (p *program) measure(b *trace.Block) path {
	result := path{Block: b}
	for i := range b.Warps {
		w, ops := &b.Warps[i], 0.0
		p.walk(w, func(s span) bool {
			ops += float64(s.to - s.from)
			return true
		})
		result.steps += float64(len(w.Steps)) + float64(w.Omitted)
		result.omitted += float64(w.Omitted)
		result.longest = max(result.longest, ops)
		result.effort += ops + accessEffort*float64(len(w.Accesses))
		result.whole += ops * (1 + float64(w.Omitted)/float64(max(len(w.Steps), 1)))
	}
	return result
}

// walk yields the ops of each of a warp's steps.
func (p *program) walk(w *trace.Warp, yield func(span) bool) {
	var b *block
	for _, step := range w.Steps {
		if b == nil || b.ir != step.Block {
			b = p.blockOf[step.Block]
		}
		if step.To == step.From || b.guard != nil {
			continue
		}
		if !yield(b.span(step.From, step.To)) {
			return
		}
		if b.arm != nil && int(step.To) == len(b.after) && !yield(span{b.arm.start, b.arm.end}) {
			return
		}
	}
}

// pick divides the recorded blocks into those to replay and the rest. It also
// returns what part of each warp's path the budget allows.
func (p *Plan) pick(recorded []*trace.Block) (replayed, rest []path, part float64) {
	for _, b := range recorded {
		if _, sampled := slices.BinarySearch(p.sampled, b.Index); sampled {
			replayed = append(replayed, p.program.measure(b))
		} else {
			rest = append(rest, p.program.measure(b))
		}
	}
	// Long blocks need fewer waves to reach a steady rate.
	if n := len(replayed); n > p.resident && effortOf(replayed) > opBudget {
		all, kept := replayed, max(1, int(opBudget/effortOf(replayed)*float64(n))/p.resident)*p.resident
		replayed = nil
		for i, b := range all {
			if (i*kept+n/2)/n != ((i+1)*kept+n/2)/n {
				replayed = append(replayed, b)
			} else {
				rest = append(rest, b)
			}
		}
	}
	// A block that is far longer than the others may set the time alone.
	for i, b := range rest {
		if !slices.ContainsFunc(replayed, func(other path) bool { return outlier*other.whole >= b.whole }) {
			replayed[0], rest[i] = b, replayed[0]
		}
	}
	return replayed, rest, min(1, opBudget/effortOf(replayed))
}

func effortOf(paths []path) (sum float64) {
	for _, b := range paths {
		sum += b.effort
	}
	return sum
}
