package box

import (
	"errors"
	"reflect"
	"slices"
)

// An errorBox is the box of an error. Compiled code tells errors by their type.
type errorBox struct{ Box }

func (b errorBox) Error() string { return b.Call("Error")[0].String() }

func (b errorBox) Unwrap() error {
	if !b.has("Unwrap", reflect.TypeFor[error]()) {
		return nil
	}
	return as[error](b.Call("Unwrap")[0])
}

// anyError reports whether err, or an error that it wraps, satisfies match.
func anyError(err error, match func(error) bool) bool {
	if err == nil {
		return false
	}
	if match(err) {
		return true
	}
	var wrapped []error
	if b, ok := Of(err); ok && b.has("Unwrap", reflect.TypeFor[[]error]()) {
		wrapped = as[[]error](b.Call("Unwrap")[0])
	} else if joined, ok := err.(interface{ Unwrap() []error }); ok {
		wrapped = joined.Unwrap()
	} else {
		wrapped = []error{errors.Unwrap(err)}
	}
	return slices.ContainsFunc(wrapped, func(err error) bool { return anyError(err, match) })
}

// ErrorIs is errors.Is, which cannot tell whether a box holds something comparable.
func ErrorIs(err, target error) bool {
	if err == nil || target == nil {
		return err == target //nolint:errorlint // This is errors.Is.
	}
	canCompare := reflect.TypeOf(Open(target)).Comparable()
	return anyError(err, func(err error) bool {
		if canCompare && err == target { //nolint:errorlint // This is errors.Is.
			return true
		}
		if b, ok := Of(err); ok {
			return b.has("Is", reflect.TypeFor[bool]()) && b.Call("Is", Variable(target))[0].Bool()
		}
		matcher, ok := err.(interface{ Is(error) bool })
		return ok && matcher.Is(target)
	})
}

// ErrorAs is errors.As. store sets what target points to, if the error has that type.
func ErrorAs(err error, target any, store func(error) bool) bool {
	return anyError(err, func(err error) bool {
		if store(err) {
			return true
		}
		if b, ok := Of(err); ok {
			return b.has("As", reflect.TypeFor[bool]()) && b.Call("As", Variable(target))[0].Bool()
		}
		converter, ok := err.(interface{ As(any) bool })
		return ok && converter.As(target)
	})
}
