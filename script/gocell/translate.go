package gocell

import (
	"context"
	"fmt"
	"io"
	"reflect"

	"github.com/traefik/yaegi/interp"

	"warpbook/script/gocell/internal/gotype"
	"warpbook/script/gocell/internal/machine"
)

// A translation is a cell that is ready to run.
type translation struct {
	*unit
	// install fills the slots of the cell's functions. Until then, rollBack can undo everything.
	install, run func()
}

// translate prepares a cell. An interrupt does not wait for it: the work is
// undone in the background, and later calls wait for that.
func (in *Interpreter) translate(ctx context.Context, name, code string) (*translation, error) {
	in.translating.Wait()
	t := translation{unit: newUnit(ctx, in)}
	done := make(chan error)
	in.translating.Go(func() {
		err := t.build(name, code)
		select {
		case done <- err:
			if err == nil {
				return
			}
		case <-ctx.Done():
		}
		t.rollBack()
		in.forget()
	})
	select {
	case err := <-done:
		if err == nil || ctx.Err() == nil {
			in.translating.Wait()
			return &t, err
		}
	case <-ctx.Done():
	}
	return nil, fmt.Errorf("interrupted while compiling Go: %w", ctx.Err())
}

// stopIfInterrupted abandons a translation that nobody waits for.
func (u *unit) stopIfInterrupted() {
	if u.ctx.Err() != nil {
		refuse("interrupted")
	}
}

// build parses, checks and translates the cell.
func (t *translation) build(name, code string) (err error) {
	u := t.unit
	u.in.typeMu.Lock()
	defer u.in.typeMu.Unlock()
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case refusal:
			err = Errors{{Pos: u.in.scope.Files.Position(u.pos), Message: string(failure)}}
		default:
			err = fmt.Errorf("internal error in the Go interpreter: %v", failure)
		}
	}()
	if u.cell, err = u.in.scope.Check(u.ctx, name, code); err != nil {
		return err
	}
	u.onFailure(u.cell.Undo)
	u.declareVariables()
	u.refuseEarlyCalls()
	u.declareFunctions()
	u.assignSlot(reflect.ValueOf(&t.run), gotype.Thunk, u.cellBody())
	for len(u.queue) > 0 {
		next := u.queue[0]
		u.queue = u.queue[1:]
		next()
	}
	return t.load()
}

// load hands the translation to a new yaegi.
func (t *translation) load() error {
	imports, m := t.imports, t.in.machine
	var install func()
	symbols := map[string]reflect.Value{
		"Bind":   reflect.ValueOf(func(i int, variable any) { reflect.ValueOf(variable).Elem().Set(imports[i]) }),
		"Loaded": reflect.ValueOf(func(setup func()) { install = setup }),
		"Poll":   reflect.ValueOf(m.Poll),
		"Reach":  reflect.ValueOf(m.Reach),
		"Guard":  reflect.ValueOf(m.Guard),
		"Index":  reflect.ValueOf(machine.FailIndex),
		"Slice":  reflect.ValueOf(machine.FailSlice),
	}
	for shape, name := range t.hostTypes {
		symbols[name] = reflect.Zero(reflect.PointerTo(shape))
	}
	text := fmt.Sprintf("package main\nimport \"h\"\n%sfunc setup() {\n%s}\nfunc main() { h.Loaded(setup) }\n", &t.text, &t.setup)
	// This is most of the time, and changes nothing, so not even the next cell need wait for it.
	loaded := make(chan error, 1)
	go func() {
		var err error
		defer func() {
			if p := recover(); p != nil {
				err = fmt.Errorf("%v", p)
			}
			loaded <- err
		}()
		yaegi := interp.New(interp.Options{Stdout: io.Discard, Stderr: io.Discard})
		if err = yaegi.Use(interp.Exports{"h/h": symbols}); err == nil {
			_, err = yaegi.Eval(text)
		}
	}()
	select {
	case err := <-loaded:
		if err != nil {
			return fmt.Errorf("internal error in the Go interpreter: %w", err)
		}
		t.install = install
		return nil
	case <-t.ctx.Done():
		return t.ctx.Err()
	}
}
