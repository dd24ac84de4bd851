package gocell

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"strconv"

	"warpbook/script/gocell/internal/gotype"
)

// The interpreter's own panics do not give the index, so each is checked first.
// An operand is read only by the statement that uses it, and so its code refers
// to its checks by comments, which emit replaces with statements.

var checkComment = regexp.MustCompile(`/\*(\d+)\*/`)

// checked returns a comment that stands for statements.
func (f *function) checked(format string, args ...any) string {
	f.checks = append(f.checks, fmt.Sprintf(format+"\n", args...))
	return fmt.Sprintf("/*%d*/", len(f.checks)-1)
}

// emitChecks emits the checks that a statement refers to, innermost first.
func (f *function) emitChecks(statement string, done map[int]bool) {
	for _, comment := range checkComment.FindAllStringSubmatch(statement, -1) {
		if n, _ := strconv.Atoi(comment[1]); !done[n] {
			done[n] = true
			f.emitChecks(f.checks[n], done)
			f.code.WriteString(f.checks[n])
		}
	}
}

// length returns len(x) without reading an array, which a nil pointer may stand for.
func (f *function) length(x operand) operand {
	if array, ok := x.typ.Underlying().(*types.Array); ok {
		return f.integer(array.Len(), gotype.Int)
	}
	return operand{"len(" + x.code + ")", gotype.Int}
}

// evaluateArray follows the pointers to the array x, which e gives, where only its length is used.
// Go does so only if e calls a function or receives.
func (f *function) evaluateArray(e ast.Expr, x operand) {
	for node := range ast.Preorder(e) {
		call, isCall := node.(*ast.CallExpr)
		unary, isUnary := node.(*ast.UnaryExpr)
		if isCall && f.info.Types[call].Value == nil && !f.info.Types[call.Fun].IsType() || isUnary && unary.Op == token.ARROW {
			if gotype.Is[*types.Array](f.typeOf(e)) {
				f.pin(x)
			}
			return
		}
	}
}

// elementAt returns the code of x[i].
func (f *function) elementAt(x operand, i string) string {
	length, compute := f.length(x).code, ""
	if !token.IsIdentifier(i) {
		index := f.temp(gotype.Int).code
		i, compute = index, index+" = "+i+"\n"
	}
	// Two plain tests are the quickest form in yaegi.
	check := f.checked("%sif %s < 0 { h.Index(%[2]s, 0) }\nif %[2]s >= %s { h.Index(%[2]s, %[3]s) }", compute, i, length)
	return f.selectable(x) + "[" + i + check + "]"
}

// sliceOf returns the code of x[low:high] or x[low:high:limit]. An empty bound is left out.
func (f *function) sliceOf(x operand, low, high, limit string) string {
	size, zero := f.length(x).code, f.zero(gotype.Int).code
	if low == "" {
		low = zero
	}
	if high == "" {
		high = size
	}
	if gotype.Is[*types.Slice](x.typ) {
		size = "cap(" + x.code + ")"
	}
	bounds, cond := low+":"+high, fmt.Sprintf("%s <= %s && %[2]s <= %s && %[3]s <= ", zero, low, high)
	args := fmt.Sprintf("%t, %s, %s, %s", gotype.Is[*types.Slice](x.typ), size, low, high)
	if limit != "" {
		bounds, cond, args = bounds+":"+limit, cond+limit+" && "+limit+" <= ", args+", "+limit
	}
	return f.selectable(x) + "[" + bounds + f.checked("if %s%s {} else { h.Slice(%s) }", cond, size, args) + "]"
}
