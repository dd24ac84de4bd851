package hot

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"warpbook/script/gocell/internal/box"
	"warpbook/script/gocell/internal/machine"
)

type compiler struct {
	*program
	outer, exits []string
	lookUp       LookUp
	places       map[string]place
	labels       map[string]*block
	named        []string // the keys of labels, in order
	current      *block
}

// unsupported is the panic that leaves the text to yaegi.
type unsupported struct{}

func require(supported bool) {
	if !supported {
		panic(unsupported{})
	}
}

// compile takes statements that end in a goto, and returns nil if it does not know them all.
func compile(statements string, lookUp LookUp) *compiler {
	defer func() {
		if p := recover(); p != nil && p != (unsupported{}) {
			panic(p)
		}
	}()
	body, err := parser.ParseExprFrom(token.NewFileSet(), "", "func() {\n"+statements+"}", parser.SkipObjectResolution)
	require(err == nil)
	c := &compiler{program: &program{entry: &block{}}, lookUp: lookUp, places: map[string]place{}, labels: map[string]*block{}}
	c.current = c.entry
	for _, s := range body.(*ast.FuncLit).Body.List {
		c.statement(s)
	}
	for _, name := range c.named {
		if b := c.labels[name]; b.next == nil {
			b.exit, c.exits = len(c.exits), append(c.exits, name)
		}
	}
	return c
}

func (c *compiler) label(name *ast.Ident) *block {
	if c.labels[name.Name] == nil {
		c.labels[name.Name], c.named = &block{}, append(c.named, name.Name)
	}
	return c.labels[name.Name]
}

// continueAt ends the current block, which goes on to next.
func (c *compiler) continueAt(next *block) { c.current.next, c.current = next, next }

func (c *compiler) add(step func(frame)) { c.current.steps = append(c.current.steps, step) }

func (c *compiler) statement(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.LabeledStmt: // It labels an empty block.
		c.continueAt(c.label(s.Label))
	case *ast.BranchStmt:
		c.current.next, c.current = c.label(s.Label), &block{}
	case *ast.IfStmt:
		c.branch(s)
	case *ast.ExprStmt:
		c.call(s.X.(*ast.CallExpr), nil)
	case *ast.AssignStmt:
		if call, ok := s.Rhs[0].(*ast.CallExpr); ok && !c.isOperator(call) {
			c.call(call, s.Lhs)
		} else {
			c.add(assign(c.place(s.Lhs[0]), c.value(s.Rhs[0])))
		}
	default:
		require(false)
	}
}

// branch compiles if x { goto L }, or if x {} else { goto L }.
func (c *compiler) branch(s *ast.IfStmt) {
	body := s.Body
	if s.Else != nil {
		body = s.Else.(*ast.BlockStmt)
	}
	jump, ok := body.List[0].(*ast.BranchStmt)
	if !ok { // It checks an index, which the index itself will do here.
		require(types.ExprString(body.List[0].(*ast.ExprStmt).X.(*ast.CallExpr).Fun) == "h.Index")
		return
	}
	b, rest := c.current, &block{}
	b.condition, b.taken, b.next = as[bool](c.value(s.Cond)), c.label(jump.Label), rest
	if c.current = rest; s.Else != nil {
		b.taken, b.next = b.next, b.taken
	}
}

func (c *compiler) call(e *ast.CallExpr, lhs []ast.Expr) {
	var args []value
	for _, arg := range e.Args {
		args = append(args, c.value(arg))
	}
	var results []place
	for _, result := range lhs {
		results = append(results, c.place(result))
		require(results[len(results)-1].slot > 0)
	}
	symbol, _ := c.lookUp(types.ExprString(e.Fun))
	if symbol.Value.IsValid() && symbol.Value.Type() == reflect.TypeFor[func(int)]() { // as a poll is
		fn, x := symbol.Value.Interface().(func(int)), as[int](args[0])
		c.add(func(f frame) { fn(x.in(f)) })
		return
	}
	if symbol.Value.IsValid() && len(results) == 1 && numbers[results[0].typ.Kind()] != nil {
		if result := numbers[results[0].typ.Kind()].call(symbol.Value.Interface(), args); result != nil {
			c.add(assign(results[0], computed(results[0].typ, result)))
			return
		}
	}
	c.callByReflection(c.place(e.Fun), symbol.Helper, args, results)
}

// inVariable returns a variable of type t that holds x.
func (c *compiler) inVariable(x value, t reflect.Type) place {
	if x.slot > 0 {
		return x.place
	}
	variable := c.addSlot(slot{typ: t, inner: true})
	c.add(assign(variable, x))
	return variable
}

func (c *compiler) callByReflection(fn place, helper machine.Helper, args []value, results []place) {
	var variables []place
	for i, arg := range args {
		variables = append(variables, c.inVariable(arg, fn.typ.In(i)))
	}
	variables = append(append(variables, results...), c.inVariable(value{place: fn}, fn.typ))
	// Reflecting on a variable is slow, so it is done once for each frame.
	reflected := c.addSlot(slot{typ: reflect.TypeFor[[]reflect.Value](), inner: true})
	c.add(func(f frame) {
		values := (*[]reflect.Value)(reflected.address(f))
		if *values == nil {
			*values = reflectAll(variables, f)
		}
		var out []reflect.Value
		in, rest := (*values)[:len(args):len(args)], (*values)[len(args):]
		if helper != nil {
			out = helper(fn.typ, in)
		} else {
			out = box.Invoke(rest[len(results)], in)
		}
		for i, result := range rest[:len(results)] {
			result.Set(out[i])
		}
	})
}

// isOperator reports whether a call is a conversion or a built-in function.
func (c *compiler) isOperator(e *ast.CallExpr) bool {
	name := types.ExprString(e.Fun)
	symbol, _ := c.lookUp(name)
	return symbol.IsType || slices.Contains([]string{"len", "cap", "new"}, name)
}
