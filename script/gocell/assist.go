package gocell

import (
	"warpbook/script/gocell/internal/check"
)

// This file serves an editor. Package check has the details.

type (
	// A Symbol describes a name in a cell.
	Symbol = check.Symbol
	// A Definition is a name that a cell declared.
	Definition = check.Definition
)

// IsNameRune reports whether r can be part of an identifier.
func IsNameRune(r rune) bool { return check.IsNameRune(r) }

// OpenCall returns the offset of the last parenthesis that is open, or else the end of code.
func OpenCall(code string) int { return check.OpenCall(code) }

// Unfinished reports whether a console should ask for another line.
func Unfinished(code string) bool { return check.Unfinished(code) }

// lockScope waits for an interrupted translation, and keeps goroutines away from the types until unlock is called.
func (in *Interpreter) lockScope() (unlock func()) {
	in.translating.Wait()
	in.typeMu.Lock()
	return in.typeMu.Unlock
}

// Complete lists the names that could finish the word before the cursor, and returns where that word starts.
func (in *Interpreter) Complete(code string, cursor int) (names []string, start int) {
	defer in.lockScope()()
	return in.scope.Complete(code, cursor)
}

// Describe explains the name at the cursor, or the function being called there.
func (in *Interpreter) Describe(code string, cursor int) (Symbol, bool) {
	defer in.lockScope()()
	return in.scope.Describe(code, cursor)
}

// Definitions lists what the cells have declared, by name.
func (in *Interpreter) Definitions() []Definition {
	defer in.lockScope()()
	return in.scope.Definitions()
}

// ImplicitImport returns the path of the package that a name stands for without an import, if any.
func (in *Interpreter) ImplicitImport(name string) string { return in.library.Implicit()[name] }
