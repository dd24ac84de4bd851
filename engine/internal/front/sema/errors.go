package sema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"warpbook/engine/diag"
	"warpbook/engine/internal/front/types"
	"warpbook/engine/source"
)

// This file makes, catches and reports errors.

const (
	maxErrors = 25
	maxNotes  = 6
)

// problem is an error on its way to being reported.
type problem struct {
	diag.Diagnostic
	// Of the problems with one topic, such as a name or a feature, only the first is reported.
	// supersedes is the topic that this one makes needless.
	topic, supersedes string
	// notConstant says that all that is wrong with an expression is that it is no constant.
	notConstant bool
}

var (
	// errReported abandons a construct that depends on one already reported.
	errReported = &problem{}
	// errDependent abandons what cannot be worked out until template arguments are known.
	errDependent = &problem{}
)

func (p *problem) Notef(pos source.Pos, format string, args ...any) *problem {
	p.Diagnostic.Notef(pos, format, args...)
	return p
}

func (p *problem) Helpf(format string, args ...any) *problem {
	p.Diagnostic.Helpf(format, args...)
	return p
}

func (p *problem) about(topic ...string) *problem {
	p.topic = strings.Join(topic, " ")
	return p
}

// once keeps a message from being repeated at other places.
func (p *problem) once() *problem { return p.about(p.Message) }

// stop is the panic that ends the whole check. No failed substitution can swallow it.
type stop struct{ reason *problem }

func (c *checker) finishEarly() {
	switch r := recover().(type) {
	case nil:
	case stop:
		*c.diags = append(*c.diags, &r.reason.Diagnostic)
	default:
		panic(r)
	}
}

// limitf makes the error for passing a limit.
func limitf(pos source.Pos, format string, args ...any) *problem {
	return &problem{Diagnostic: diag.Diagnostic{Severity: diag.Error, Kind: diag.Limit, Pos: pos, Message: fmt.Sprintf(format, args...)}}
}

// errorf makes an error, to panic with.
func (c *checker) errorf(pos source.Pos, format string, args ...any) *problem {
	d := &problem{Diagnostic: diag.Diagnostic{Severity: diag.Error, Kind: diag.Invalid, Pos: pos, Message: fmt.Sprintf(format, args...)}}
	if !c.trial {
		c.explainOrigin(d)
	}
	return d
}

// explainOrigin adds the chain of instantiations, and moves an error in a built-in header to the user's line.
func (c *checker) explainOrigin(d *problem) {
	var chain []*origin
	for o := c.origin; o != nil; o = o.parent {
		switch {
		case !o.pos.Valid() || o.pos.InSystemHeader():
		case d.Pos.InSystemHeader():
			d.Notef(d.Pos, "inside the built-in header")
			d.Pos, d.Message = o.pos, fmt.Sprintf("in '%v': %s", o.name, d.Message)
		case isInstance(o.name):
			chain = append(chain, o)
		}
	}
	// Of a long chain, the ends say most: what failed, and where the program asked for it.
	if len(chain) > maxNotes {
		chain = slices.Delete(chain, maxNotes/2, len(chain)-maxNotes/2)
	}
	for _, o := range chain {
		d.Notef(o.pos, "while instantiating '%v', needed here", o.name)
	}
}

func isInstance(name *types.Name) bool {
	return name != nil && (name.Template != nil || isInstance(name.Parent))
}

// unsupported makes the one error that refuses a feature.
func (c *checker) unsupported(pos source.Pos, feature string) *problem {
	d := c.errorf(pos, "warpbook does not support %s", feature)
	d.Kind = diag.Unsupported
	return d.about(feature)
}

// attempt runs work and returns the error that ended it, or nil.
func (c *checker) attempt(work func()) (failure *problem) {
	saved := c.env
	defer func() {
		c.env = saved
		if r := recover(); r != nil {
			d, ok := r.(*problem)
			if !ok {
				panic(r)
			}
			failure = d
		}
	}()
	work()
	return nil
}

// try runs work without lasting effect, and returns why it is ill-formed, or nil.
func (c *checker) try(work func()) *problem {
	failure := c.attempt(func() {
		c.trial, c.unevaluated = true, true
		work()
	})
	if failure == errReported {
		panic(failure)
	}
	return failure
}

// recovering runs work, reports the error that ends it, and says whether there was none.
func (c *checker) recovering(work func()) bool {
	failure := c.attempt(work)
	if failure != nil {
		c.report(failure)
	}
	return failure == nil
}

func (c *checker) report(d *problem) {
	if d == errReported || d == errDependent {
		if !c.diags.HasErrors() {
			panic("a construct was abandoned without an error")
		}
		return
	}
	// One place gives one error, however often it is instantiated, and so does one topic.
	key := cmp.Or(d.topic, d.Pos.String())
	if c.reported[key] != nil {
		return
	}
	if needless := c.reported[d.supersedes]; needless != nil && needless.topic == d.supersedes {
		*c.diags = slices.DeleteFunc(*c.diags, func(earlier *diag.Diagnostic) bool { return earlier == &needless.Diagnostic })
	}
	c.reported[key], c.reported[cmp.Or(d.supersedes, key)] = d, d
	*c.diags = append(*c.diags, &d.Diagnostic)
	if c.errors++; c.errors == maxErrors {
		panic(stop{limitf(d.Pos, "stopping after %d errors", maxErrors)})
	}
}
