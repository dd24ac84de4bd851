package native

import (
	"maps"
	"sync"

	"warpbook/devices"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/emu"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/internal/run/native/lir"
	"warpbook/engine/internal/run/native/translate"
	"warpbook/engine/internal/run/trace"
)

// Kernel holds the code that has been generated for one kernel. Its zero value is ready for use.
type Kernel struct {
	mutex    sync.Mutex
	variants map[variant]func() *program
	// distrusted holds the widenings at which lanes have wrapped round.
	distrusted map[*ir.Value]bool
	// warps counts those that have been left to emu for being too few.
	warps int64
}

// variant is all that a kernel's code depends on in a launch.
type variant struct {
	tier                                                         Tier
	device                                                       *devices.Device
	block                                                        [3]int
	boundsOnly, lenient, counted, aligned, whole, paths, tallies bool
	// sites holds the duties of each.
	sites      string
	localBytes int64
}

// program is the code of a variant, with the runners that are not in use.
type program struct {
	*code
	idle sync.Pool
}

const (
	// maxVariants bounds the code that a kernel keeps.
	maxVariants = 32
	// maxDistrusted is the number of widenings from which none is trusted, to bound the translations.
	maxDistrusted = 3
)

// Translating an operation takes about as long as emu takes to run it for payingWarps.
// That is noticed only in kernels of more than longKernel operations.
const payingWarps, longKernel = 100, 5000

// repeats reports whether a warp may run an operation more than once.
func repeats(l *emu.Launch) bool { return len(l.Routines) > 1 || l.Routines[0].Loops }

// Pays reports whether generating code is likely to make a launch faster.
func (k *Kernel) Pays(l *emu.Launch) bool {
	if l.Operations() <= longKernel || k.warps >= payingWarps || repeats(l) {
		return true
	}
	k.warps += min(l.Total, payingWarps) * int64(len(l.Threads))
	return k.warps >= payingWarps
}

// A mode is the set of things that a block can do without. Each has its own code.
type mode uint8

const (
	// lean code records no paths, and so can tally accesses instead of logging them.
	lean mode = 1 << iota
	// spared code leaves out the checks for which another block stands.
	spared
	// lenient code does not look for unset values.
	lenient
	// surveyed code does more: it logs what the launch's survey needs.
	surveyed
	numModes
)

// leanWarps is how many a long kernel without loops must have, for a second translation to pay.
const leanWarps = 10_000

func leanPays(l *emu.Launch) bool {
	return l.Operations() <= longKernel || repeats(l) || l.Total*int64(len(l.Threads)) >= leanWarps
}

func modeOf(w *emu.Worker) (m mode) {
	if w.Lenient() {
		m = lenient
	}
	if w.Surveyed() {
		m |= surveyed
	}
	switch {
	case w.Recorded() || !leanPays(w.Launch):
		return m
	case w.Spared():
		return m | lean | spared
	case w.MaySpare():
		return m // This block is likely to be one of few, and not worth a translation.
	}
	return m | lean
}

// optionsFor returns what the code of a mode must do, and may assume.
func optionsFor(l *emu.Launch, m mode) translate.Options {
	o := translate.Options{
		Sites: make([]translate.Duties, len(l.Logged)), Aligned: true, Whole: true, Lenient: m&lenient != 0,
		Paths: l.Trace != nil && m&lean == 0, Tallies: l.Trace != nil && m&lean != 0 && trace.HasTariffs(l.Device),
	}
	for i, param := range l.Func.Params {
		if param.Value.Type == ir.Ptr {
			o.Aligned, o.Whole = o.Aligned && l.Params[i]%translate.ParamAlign == 0, o.Whole && l.Params[i]&memory.OffsetMask == 0
			o.Tallies = o.Tallies && trace.SpaceOf(l.Space, l.Params[i]) == translate.SpaceOf(param)
		}
	}
	for i, site := range l.Sites.All {
		if l.Trace != nil && !site.Value.Op.Is(ir.Check) {
			o.Sites[i] |= translate.Counted
		}
		if l.Watched[i] && m&spared == 0 || m&surveyed != 0 && l.Surveys(uint32(i)) {
			o.Sites[i] |= translate.Watched
		}
		if !o.Lenient && (m&spared == 0 || !l.FindsSet(uint32(i))) {
			o.Sites[i] |= translate.Suspected
		}
	}
	return o
}

// Run runs a worker's blocks, as its RunAll would.
func (k *Kernel) Run(w *emu.Worker, tier Tier) {
	for wrapped := k.run(w, tier); wrapped != nil; wrapped = k.run(w, tier) {
		k.distrust(wrapped)
	}
}

// run runs a worker's blocks. If it stops early, it returns the widening that was wrong.
func (k *Kernel) run(w *emu.Worker, tier Tier) (wrapped *ir.Value) {
	var runners [numModes]*runner
	var last *runner
	for wrapped == nil && w.Next() {
		m := modeOf(w)
		if runners[m] == nil {
			if w.Trace != nil && !w.Recorded() && w.MaySpare() && leanPays(w.Launch) {
				// Another core is translating this mode for the first block. What is likely to follow need not wait for that.
				k.program(w.Launch, tier, m|lean|spared)
			}
			p := k.program(w.Launch, tier, m)
			if p == nil {
				w.Run()
				continue
			}
			runners[m] = p.hire(w)
		}
		if runners[m] != last {
			last = runners[m]
			last.forgetPlace()
		}
		wrapped = last.runBlock()
	}
	for _, r := range runners {
		if r != nil {
			r.retire()
		}
	}
	return wrapped
}

func (k *Kernel) distrust(wrapped *ir.Value) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if k.distrusted == nil {
		k.distrusted = map[*ir.Value]bool{}
	}
	if !k.distrusted[wrapped] {
		k.distrusted[wrapped], k.variants = true, nil
	}
}

// program returns the code for a mode of a launch, or nil if the system refuses it.
func (k *Kernel) program(l *emu.Launch, tier Tier, m mode) *program {
	o := optionsFor(l, m)
	v := variant{tier, l.Device, l.Block, l.BoundsOnly, o.Lenient, l.Trace != nil, o.Aligned, o.Whole, o.Paths, o.Tallies, string(o.Sites), l.LocalBytes}
	k.mutex.Lock()
	translated := k.variants[v]
	if translated == nil {
		distrusted := maps.Clone(k.distrusted)
		o.Distrusts = func(v *ir.Value) bool { return distrusted[v] || len(distrusted) >= maxDistrusted }
		// Workers that need other variants translate those meanwhile.
		translated = sync.OnceValue(func() *program { return newProgram(l, o, tier) })
		if len(k.variants)%maxVariants == 0 {
			k.variants = map[variant]func() *program{}
		}
		k.variants[v] = translated
	}
	k.mutex.Unlock()
	return translated()
}

func newProgram(l *emu.Launch, o translate.Options, tier Tier) *program {
	c := tier.generate(func(unit *lir.Unit, target lir.Target) *translate.Program {
		return translate.Kernel(l, o, unit, target)
	})
	if c == nil {
		return nil
	}
	return &program{code: c}
}
