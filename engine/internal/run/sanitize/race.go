package sanitize

import (
	"cmp"
	"fmt"
	"slices"

	"warpbook/devices"
	"warpbook/engine/diag"
	"warpbook/engine/internal/base/ir"
	"warpbook/engine/internal/run/memory"
)

// What a side of a race holds in place of a thread or block that is forgotten.
const unknownThread, unknownBlock = -1, -1

type side struct {
	site uint32
	Thread
}

// scope is the least group that holds both sides of a race.
type scope uint8

const (
	inWarp scope = iota
	inBlock
	inGrid
)

func scopeOf(a, b Thread) scope {
	switch {
	case a.Block != b.Block:
		return inGrid
	case a.Index/devices.WarpSize != b.Index/devices.WarpSize:
		return inBlock
	}
	return inWarp
}

// race is the first one seen between two sites in one scope, and a count of them all.
type race struct {
	earlier, later side
	address        uint64
	bytes          uint8
	// vague says that the site of the earlier side is only one of its kind.
	vague bool
	count int64
}

func (r *race) scope() scope { return scopeOf(r.earlier.Thread, r.later.Thread) }

// tally is an interval's part in a race's count.
type tally struct {
	race  *race
	count int64
}

type raceKey struct {
	earlier, later uint32
	scope          scope
}

type races struct {
	list    []*race
	index   map[raceKey]*race
	last    *race
	lastKey raceKey
}

// add returns the race that stands for this one. The caller counts it.
func (rs *races) add(earlier, later side, address uint64, bytes uint8) *race {
	key := raceKey{earlier.site, later.site, scopeOf(earlier.Thread, later.Thread)}
	if rs.last != nil && key == rs.lastKey {
		return rs.last
	}
	r := rs.index[key]
	if r == nil {
		if rs.index == nil {
			rs.index = map[raceKey]*race{}
		}
		r = &race{earlier: earlier, later: later, address: address, bytes: bytes}
		rs.index[key], rs.list = r, append(rs.list, r)
	}
	rs.last, rs.lastKey = r, key
	return r
}

func (l *Launch) valueAt(site uint32) *ir.Value { return l.kernel.sites.All[site].Value }

func (l *Launch) lineOfSite(site uint32) line { return lineOf(l.valueAt(site).Pos) }

// victim returns the side of a race that suffers from it, which is the reader if
// there is one, and then the other.
func (l *Launch) victim(r *race) (here, there side) {
	if l.roles[r.earlier.site] < l.roles[r.later.site] && l.roles[r.later.site]&reads == 0 && r.earlier.Block != unknownBlock {
		return r.earlier, r.later
	}
	return r.later, r.earlier
}

// report makes one finding for each pair of lines. Its example is of the widest
// scope, since that decides the cure. What merely follows from a race is left out:
// that a lost update's stores differ, that a read which came first found nothing,
// or that it also meets a store of its own line.
func (l *Launch) report(all []*race, findings *Findings) {
	updates := map[line]bool{}
	for _, r := range all {
		if here, there := l.victim(r); l.isUpdate(here.site, there.site) {
			updates[l.lineOfSite(there.site)] = true
		}
	}
	all = slices.DeleteFunc(all, func(r *race) bool {
		at := l.lineOfSite(r.later.site)
		return (l.roles[r.earlier.site]|l.roles[r.later.site])&^writes == 0 && updates[at] && at == l.lineOfSite(r.earlier.site)
	})
	slices.SortFunc(all, func(a, b *race) int {
		return cmp.Or(cmp.Compare(b.scope(), a.scope()), a.later.compare(b.later.Thread),
			cmp.Compare(a.later.site, b.later.site), cmp.Compare(a.earlier.site, b.earlier.site))
	})
	kept := map[mistake]*diag.Finding{}
	var firsts []sighting
	for _, r := range all {
		key := raceBetween(l.lineOfSite(r.later.site), l.lineOfSite(r.earlier.site))
		if f := kept[key]; f != nil {
			f.Count += r.count
		} else {
			kept[key] = l.explain(r)
			firsts = append(firsts, sighting{kept[key], r.later.Thread})
		}
		for _, pair := range [][2]uint32{{r.earlier.site, r.later.site}, {r.later.site, r.earlier.site}} {
			if l.roles[pair[0]]&writes == 0 && l.roles[pair[1]]&writes != 0 && !l.isUpdate(pair[0], pair[1]) {
				findings.noteRacyRead(l.valueAt(pair[0]).Pos)
			}
		}
	}
	for _, s := range firsts {
		f := s.finding
		if lineOf(f.Other) != lineOf(f.Pos) || !slices.ContainsFunc(firsts, func(o sighting) bool { return o != s && o.finding.Pos == f.Pos && o.finding.Message == f.Message }) {
			findings.Add(f, s.by)
		}
	}
}

// isUpdate reports whether a load and a store are a thread's reading of an element and writing it back.
func (l *Launch) isUpdate(load, store uint32) bool {
	a, b := l.kernel.sites.All[load], l.kernel.sites.All[store]
	return l.roles[load]&reads != 0 && l.roles[store]&writes != 0 && l.lineOfSite(load).compare(l.lineOfSite(store)) <= 0 &&
		a.Value.Imm == b.Value.Imm && sameValue(a.Address(), b.Address(), sameValueDepth)
}

func (l *Launch) explain(r *race) *diag.Finding {
	here, there := l.victim(r)
	id, offset := memory.Split(r.address)
	var object memory.Object
	var params []*ir.Param
	if inShared(id) {
		object = l.config.Shared(id)
	} else {
		region := l.config.Space.Find(r.address)
		object, params = region.Object(), region.Params
	}
	who, other := l.name(here.Thread, Thread{Block: unknownBlock}), l.name(there.Thread, here.Thread)
	element, deed := object.Element(offset, int64(r.bytes)), verb(l.roles[there.site])
	f := &diag.Finding{
		Kind: diag.Race, Pos: l.valueAt(here.site).Pos, Kernel: l.kernel.sites.Funcs[0].Name, Count: r.count, Help: l.cure(r.scope(), here.site, there.site),
		Message: fmt.Sprintf("%s %s %s, which %s %s, and nothing decides which comes first", who, verb(l.roles[here.site]), element, other, deed),
	}
	if l.roles[here.site]&writes != 0 && l.roles[there.site]&writes != 0 {
		f.Message = fmt.Sprintf("%s and %s write different values to %s, and nothing decides which one stays", who, other, element)
	}
	if !r.vague {
		f.Other = l.valueAt(there.site).Pos
	}
	if f.Other.Valid() && f.Other != f.Pos {
		f.Notes = []diag.Note{{Pos: f.Other, Message: fmt.Sprintf("%s %s it here", other, deed)}}
	}
	if len(params) > 1 {
		f.Notes = append(f.Notes, diag.Note{
			Pos: l.kernel.sites.Funcs[0].Pos, Message: fmt.Sprintf("'%s' and '%s' are given the same buffer", params[0].Name, params[1].Name),
		})
	}
	return f
}

// name spells a thread, for a reader who has just been told of another.
func (l *Launch) name(t, other Thread) string {
	switch shape := l.config.Shape; {
	case t.Block == unknownBlock:
		return "a thread of another block"
	case t.Index == unknownThread:
		return "a thread of " + shape.BlockName(t.Block)
	case scopeOf(t, other) == inWarp:
		return shape.ThreadName(t.Index) + " of the same warp"
	case scopeOf(t, other) == inBlock:
		return shape.ThreadName(t.Index) + " of the same block"
	default:
		return shape.Name(t)
	}
}

func verb(r role) string {
	switch {
	case r&reads != 0:
		return "reads"
	case r&writes != 0:
		return "writes"
	}
	return "atomically updates"
}

// cure returns the usual way to end a race between two sites.
func (l *Launch) cure(s scope, here, there uint32) string {
	roles := l.roles[here] | l.roles[there]
	var cure string
	switch {
	case roles&atomic != 0 && s == inGrid:
		cure = "blocks run in no fixed order, so a total is only safe to clear before the launch and to read after it"
	case roles&atomic != 0:
		cure = "an atomic is safe only against other atomics: put __syncthreads() between the atomics and this access"
	case l.kernel.locks && !l.kernel.fences && s == inGrid:
		return "if a lock guards this, call __threadfence() after the last access and before unlocking; otherwise use an atomic"
	case l.isUpdate(here, there):
		cure = "several threads update this element, so updates can be lost: use an atomic such as atomicAdd, or give each thread its own element"
	case roles&reads == 0 && here == there:
		cure = "give each thread its own element, or let only one thread store it; check that the index uses all it should of threadIdx and blockIdx"
	case s == inGrid && (l.Serial() || slices.ContainsFunc(l.kernel.uses, func(u use) bool { return u.ticket })):
		return "to hand data to another block, write it, call __threadfence(), and only then set the flag or counter that the reader waits for"
	case s == inGrid:
		cure = "__syncthreads() does not order different blocks: write the results to a second buffer, or split the kernel into two launches"
	case s == inBlock:
		cure = "put __syncthreads() between the two; a loop also needs one before its next round overwrites what this round reads"
	default:
		cure = "the threads of a warp need not run in step: put __syncwarp() or __syncthreads() between the two"
	}
	if roles&(volatileRead|volatileWrite) != 0 {
		cure += "; volatile does not order threads"
	}
	if l.kernel.locks && roles&atomic == 0 {
		cure += "; a lock must cover both accesses, with __threadfence() before it is released"
	}
	return cure
}
