// Package abi is the runtime that the generated bindings call. It stands in for the module that
// wit-bindgen names, so that building a plugin downloads nothing.
package abi

// The cases of an Option and of a Result, as the canonical ABI numbers them.
const (
	OptionNone, OptionSome = 0, 1
	ResultOk, ResultErr    = 0, 1
)

// Unit is the payload of a case that has none.
type Unit struct{}

// Tuple2 is WIT's tuple<A, B>.
type Tuple2[A, B any] struct {
	F0 A
	F1 B
}

// Option is WIT's option<T>.
type Option[T any] struct {
	tag   uint8
	value T
}

func None[T any]() Option[T]        { return Option[T]{} }
func Some[T any](value T) Option[T] { return Option[T]{OptionSome, value} }
func (o Option[T]) Tag() uint8      { return o.tag }

// Some is the value, or T's zero.
func (o Option[T]) Some() T { return o.value }

// Result is WIT's result<T, E>.
type Result[T, E any] struct {
	tag uint8
	ok  T
	err E
}

func Ok[T, E any](value T) Result[T, E] { return Result[T, E]{tag: ResultOk, ok: value} }
func Err[T, E any](err E) Result[T, E]  { return Result[T, E]{tag: ResultErr, err: err} }
func (r Result[T, E]) Tag() uint8       { return r.tag }
func (r Result[T, E]) Ok() T            { return r.ok }
func (r Result[T, E]) Err() E           { return r.err }
