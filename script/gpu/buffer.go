package gpu

// A Buffer is an array in device memory. Its elements are numbers, or arrays
// and structs of them. Copies of a Buffer refer to the same memory.
type Buffer[T any] struct{ *Memory }

// Alloc returns a buffer of n elements that are unset, as with cudaMalloc.
// Reading one before anything has written it is reported.
func Alloc[T any](n int) Buffer[T] { return Buffer[T]{allocate([]T{}, n)} }

// Zeros returns a buffer of n zero elements.
func Zeros[T any](n int) Buffer[T] {
	var zero T
	b := Alloc[T](n)
	b.Fill(zero)
	return b
}

// Rand returns a buffer of n random elements: fractions from 0 to below 1, or
// integers from 0 to 99. A notebook that runs from its start gets the same
// ones every time.
func Rand[T any](n int) Buffer[T] {
	b := Alloc[T](n)
	b.Randomize(0, 0)
	return b
}

// Range returns a buffer that holds 0, 1, 2 and so on, to n-1.
func Range[T any](n int) Buffer[T] {
	b := Alloc[T](n)
	b.FillRange(0, 1)
	return b
}

// Upload returns a buffer that holds a copy of data.
func Upload[T any](data []T) Buffer[T] {
	b := Alloc[T](len(data))
	b.Write(data)
	return b
}

// Symbol returns the storage of a __constant__ or __device__ variable.
func Symbol[T any](name string) Buffer[T] { return Buffer[T]{locate([]T{}, name)} }

// Read returns a copy of the elements.
func (b Buffer[T]) Read() []T {
	data := make([]T, b.Len())
	b.CopyTo(data)
	return data
}

// Write copies data to the start of the buffer.
func (b Buffer[T]) Write(data []T) { b.CopyFrom(data) }

// At returns element i.
func (b Buffer[T]) At(i int) T { return b.Slice(i, i+1).Read()[0] }

// Set changes element i.
func (b Buffer[T]) Set(i int, value T) { b.Slice(i, i+1).Fill(value) }

// Fill sets every element to value.
func (b Buffer[T]) Fill(value T) { b.Tile([]T{value}) }

// Slice returns the elements from start to end-1, in the same memory. A kernel
// that is given it sees a pointer to element start.
func (b Buffer[T]) Slice(start, end int) Buffer[T] { return Buffer[T]{b.Part(start, end)} }

// Clone returns a new buffer with the same elements.
func (b Buffer[T]) Clone() Buffer[T] { return Upload(b.Read()) }
