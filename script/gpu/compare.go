package gpu

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"warpbook/engine"
	"warpbook/engine/profile"
	"warpbook/report"
)

// Compare is the package's Compare.
func (s *Session) Compare(a, b string) View {
	return View{s.compare(s.kernel(a, ""), s.kernel(b, "")).Doc()}
}

// CompareBuilds is the package's CompareBuilds.
func (s *Session) CompareBuilds(kernel, flagsA, flagsB string) View {
	a := s.kernel(kernel, strings.TrimSpace(flagsA))
	c := s.compare(a, s.kernel(kernel, strings.TrimSpace(flagsB)))
	if last := s.lastLaunch(a); last != nil && last.program == s.module(kernel) {
		var printed [2]string
		c.A.Launch, printed[0] = s.rerun(last, flagsA)
		c.B.Launch, printed[1] = s.rerun(last, flagsB)
		c.Replayed, c.Differences = true, firstChange(printed[0], printed[1])
	}
	return View{c.Doc()}
}

func (s *Session) compare(a, b *engine.Kernel) report.Comparison {
	var requests [2]*request
	var c report.Comparison
	kernels, sides := [2]*engine.Kernel{a, b}, [2]*report.Side{&c.A, &c.B}
	for i, k := range kernels {
		*sides[i] = report.Side{Kernel: k.Kernel, Virtual: k.VirtualRegisters(), Assembly: must(k.Listing(engine.Assembly))}
		if last := s.lastLaunch(k); last != nil {
			requests[i] = last.request
			if ran := last.profile.Kernel; ran.Pos == k.Pos && ran.Device == k.Device && ran.Flags == k.Flags {
				sides[i].Launch = last.profile
			}
		}
	}
	if sameParameters(a, b) {
		requests = [2]*request{cmp.Or(requests[0], requests[1]), cmp.Or(requests[1], requests[0])}
	}
	if c.Replayed = requests[0] != nil && requests[1] != nil; c.Replayed {
		var outputs [2][]output
		for i, k := range kernels {
			sides[i].Launch, outputs[i] = s.replay(k, requests[i])
		}
		c.Differences = disagreements(outputs[1], outputs[0], 0)
	}
	return c
}

func sameParameters(a, b *engine.Kernel) bool {
	return slices.EqualFunc(a.Params, b.Params, func(p, q profile.Param) bool {
		return strings.TrimPrefix(p.Type.Name, "const ") == strings.TrimPrefix(q.Type.Name, "const ")
	})
}

// replay runs a launch, and undoes what it wrote.
func (s *Session) replay(k *engine.Kernel, r *request) (*profile.Launch, []output) {
	defer must(s.machine.Snapshot()).Restore()
	l, bound := s.start(k, r)
	defer bound.release()
	return l, bound.outputs()
}

// rerun builds the program that made a launch with extra flags, and runs it
// without input. It returns the same kernel's last launch, and what was printed.
func (s *Session) rerun(r *record, flags string) (last *profile.Launch, printed string) {
	program, diagnostics := s.compile([]*Module{r.program}, r.program, "", variant{device: s.Device(), flags: flags})
	if program == nil {
		check(&BuildError{diagnostics})
	}
	var text strings.Builder
	outcome := must(engine.Run(s.context(), program, s.machine.Settings, engine.Process{
		Args: r.args, Stdout: &text, Stderr: &text,
		Launched: func(l *profile.Launch) {
			if l.Kernel.Symbol == r.profile.Kernel.Symbol {
				last = l
			}
		},
	}))
	return last, fmt.Sprint(&text, "exit status ", outcome.ExitStatus)
}

// firstChange describes the first line in which two programs' outputs differ, if any.
func firstChange(a, b string) []string {
	if a == b {
		return nil
	}
	linesA, linesB := strings.Split(a, "\n"), strings.Split(b, "\n")
	i := 0
	for i < min(len(linesA), len(linesB))-1 && linesA[i] == linesB[i] {
		i++
	}
	return []string{fmt.Sprintf("on line %d, A prints %q and B %q", i+1, linesA[i], linesB[i])}
}
