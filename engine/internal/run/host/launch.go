package host

import (
	"cmp"
	"math"
	"slices"

	"warpbook/devices"
	"warpbook/engine/ctype"
	"warpbook/engine/diag"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/driver"
	"warpbook/engine/internal/run/memory"
	"warpbook/engine/profile"
)

var launchFunctions = map[string]function{
	"__configure_launch":   (*process).configure,
	"__warpbook_launch":    launcher((*process).launch),
	"__launch_cooperative": launcher((*process).launchCooperative),
}

// configuration is what stands between <<< and >>>.
type configuration struct {
	grid, block [3]int
	sharedBytes int
	stream      streamID
	cooperative bool
}

// configure keeps a stack, since a launch's arguments may themselves launch kernels.
func (p *process) configure(a []uint64) uint64 {
	dim := func(a []uint64) [3]int { return [3]int{int(uint32(a[0])), int(uint32(a[1])), int(uint32(a[2]))} }
	p.configured = append(p.configured, configuration{dim(a), dim(a[3:]), int(min(uint32(a[6]), math.MaxInt32)), streamID(a[7]), false})
	return 0
}

// launcher makes a function that takes the latest configuration, even if the device is of no more use.
func launcher(launch func(p *process, c configuration, kernel, args address) cudaError) function {
	return func(p *process, args []uint64) uint64 {
		var c configuration
		if last := len(p.configured) - 1; last >= 0 {
			c, p.configured = p.configured[last], p.configured[:last]
		}
		return api(f2(func(p *process, kernel, args address) cudaError { return launch(p, c, kernel, args) }))(p, args)
	}
}

func volume(dim [3]int) int64 { return product(uint64(dim[0])*uint64(dim[1]), uint64(dim[2])) }

func (p *process) launchCooperative(c configuration, kernel, args address) cudaError {
	p.requireFeature(hasCooperativeLaunch, errNotSupported, "cooperative launches")
	d := p.GPU.Device
	if threads := volume(c.block); 0 < threads && threads <= int64(d.Limits.ThreadsPerBlock) {
		if most := p.residentBlocks(kernel, int32(threads), uint64(c.sharedBytes)) * d.SMs; volume(c.grid) > int64(most) {
			p.fail(errCooperativeLaunchTooLarge, diag.Launch, "asks for %d blocks at once, but %s holds only %d of them", volume(c.grid), d.Name, most)
		}
	}
	c.cooperative = true
	return p.launch(c, kernel, args)
}

func (p *process) launch(c configuration, kernel, args address) cudaError {
	entry, described := p.kernel(kernel)
	s := p.stream(c.stream)
	if p.now += p.overheads.Submit; p.fault != nil {
		return success
	}
	p.settleWriting()
	p.stop(p.screen.Flush())
	if flag := p.GPU.Module.Variable("__launch_is_plain"); flag != nil {
		p.check(p.space.Store(memory.Runtime, flag.Base(), 4, uint64(truth(!c.cooperative))))
	}
	l := &driver.Launch{
		Kernel: entry, Grid: c.grid, Block: c.block, DynamicSharedBytes: c.sharedBytes, Args: p.arguments(entry, args),
		StackBytes: p.limits[stackLimit], HeapBytes: p.limits[heapLimit],
		Withhold: true, Survey: p.mayOverlap(s), Pos: p.call.Pos, Stdout: writerFunc(p.holdKernelOutput),
		Clock: int64(max(p.now, p.ready(s).at) * float64(p.GPU.Device.ClockMHz)),
	}
	if allowed, ok := p.dynamicShared[entry]; ok {
		l.SharedOptIn = described.SharedBytes + allowed
	}
	done := p.expect(p.work(s, "kernel"), p.reachable(l.Args)...)
	result, launched, err := p.GPU.Launch(l)
	done()
	if misfit := result.Misfit; misfit != nil {
		p.failWith(misfitError(misfit), &diag.Finding{
			Kind: diag.Launch, Kernel: described.Name, Message: "of " + described.Name + " is refused: " + misfit.Message, Help: misfit.Help,
		})
	}
	p.freezeLimits(entry)
	p.withheld = result.Withheld
	for _, finding := range result.Findings {
		own := *finding // the launch's profile keeps its own count
		if p.machine.Report(&own); finding == result.Fault {
			p.fault = &own
		}
	}
	if err != nil {
		p.showKernelOutput()
		p.stop(err)
	}
	span, share := p.overheads.Submit, 1.0
	if model := launched.Model; model != nil {
		span, share = model.WarmMicroseconds, p.shareOfDevice(launched)
	}
	p.enqueue(s, kernelEngine, span, share)
	p.order(s, "launch of "+described.Name, result.Reach)
	p.faultAt = s.done.at
	return success
}

// shareOfDevice says how far a launch keeps others from running beside it. One
// that reaches every SM is taken to keep the device busy.
func (p *process) shareOfDevice(l *profile.Launch) float64 {
	if d := p.GPU.Device; d.Capability >= 20 {
		return min(1, float64(volume(l.Grid))/float64(d.SMs))
	}
	return 1
}

func misfitError(m *devices.Misfit) cudaError {
	if m.Obstacle == devices.TooManyRegisters {
		return errLaunchOutOfResources
	}
	return errInvalidValue
}

// arguments copies the bytes of each argument, and names the buffers that still lack a name.
func (p *process) arguments(entry *ir.Func, list address) [][]byte {
	p.require(list != 0 || len(entry.Params) == 0, diag.Launch, "is given no arguments for a kernel that needs them")
	args := make([][]byte, len(entry.Params))
	for i, param := range entry.Params {
		args[i] = slices.Clone(p.view(p.load(list+8*address(i), 8), param.CType.Size))
		if param.CType.Kind != ctype.Pointer {
			continue
		}
		if r := p.space.Find(memory.Get(args[i], 8)); r != nil && r.Var == nil {
			if r.Name = cmp.Or(r.Name, param.Name); r.Elem == nil || r.Elem.Kind == ctype.Opaque {
				r.Elem = param.CType.Elem
			}
		}
	}
	return args
}

// reachable returns what a launch's arguments point at, and the __managed__ variables.
func (p *process) reachable(args [][]byte) (regions []*memory.Region) {
	for _, arg := range args {
		for ; len(arg) >= 8; arg = arg[8:] {
			regions = append(regions, p.space.Find(memory.Get(arg, 8)))
		}
	}
	for _, v := range p.GPU.Module.IR.Vars {
		if v.Managed {
			regions = append(regions, p.GPU.Module.Variable(v.Symbol))
		}
	}
	return regions
}

// holdKernelOutput keeps what kernels print until the host waits for them, as hardware
// does. Where hardware's buffer would overflow and lose text, this shows it early.
func (p *process) holdKernelOutput(data []byte) (int, error) {
	if p.printed = append(p.printed, data...); len(p.printed) > 1<<20 {
		_, err := p.screen.Write(p.printed)
		err = cmp.Or(err, p.screen.Flush())
		p.printed = p.printed[:0]
		return len(data), err
	}
	return len(data), nil
}

func (p *process) showKernelOutput() {
	if len(p.printed) > 0 && p.files[stdout] != nil {
		p.put(stdout, p.printed, 0)
	}
	p.printed = p.printed[:0]
}

// reportLostOutput explains the silence of a program that ends without waiting for its kernels.
func (p *process) reportLostOutput() {
	if p.pause(false); p.now >= p.allDone.at {
		p.showKernelOutput()
	} else if len(p.printed) > 0 {
		p.warn("note: the program ended without cudaDeviceSynchronize, so a real GPU would not show what its kernels printed:\n%s", p.printed)
	}
}
