package main

import "unsafe"

// A sized struct starts with its own size in 32 bits. The caller's may be shorter
// than the library's, if the caller was built with an earlier header.
const (
	sizeFieldBytes = 4
	sizeMultiple   = 8 // of every sized struct, so that a size never cuts a field in two
)

// sizedBytes returns the caller's memory for a sized struct, or nil if it is refused.
func sizedBytes[T any](a *arguments, name string, p *T) []byte {
	required(a, name, p)
	if p == nil {
		return nil
	}
	size := uintptr(*(*uint32)(unsafe.Pointer(p)))
	if size == 0 || size%sizeMultiple != 0 || size > unsafe.Sizeof(*p) {
		a.refuse("%s has the size %d, and this library's has %d: set size to the struct's sizeof, and use no newer header than the library",
			name, size, unsafe.Sizeof(*p))
		return nil
	}
	return unsafe.Slice((*byte)(unsafe.Pointer(p)), size)
}

// readSized returns a copy of a sized struct, with zero in the fields that the caller's lacks.
func readSized[T any](a *arguments, name string, p *T) T {
	var whole T
	copy(bytesOf(&whole), sizedBytes(a, name, p))
	return whole
}

// readSizedArray is [readSized] for an array, whose first item gives the stride.
func readSizedArray[T any](a *arguments, name string, first *T, count int) []T {
	stride := len(sizedBytes(a, name, first))
	if stride == 0 {
		return nil
	}
	items := make([]T, count)
	for i := range items {
		item := sizedBytes(a, name, (*T)(unsafe.Add(unsafe.Pointer(first), i*stride)))
		if len(item) != stride {
			a.refuse("%s[%d] has another size than the first", name, i)
			return nil
		}
		copy(bytesOf(&items[i]), item)
	}
	return items
}

// A sizedOutput is the caller's room for a sized struct, after its size field.
type sizedOutput[T any] []byte

// outputSized is [output] for a sized struct.
func outputSized[T any](a *arguments, name string, p *T) sizedOutput[T] {
	room := sizedBytes(a, name, p)
	if room == nil {
		return nil
	}
	clear(room[sizeFieldBytes:])
	return room[sizeFieldBytes:]
}

func (out sizedOutput[T]) set(value T) { copy(out, bytesOf(&value)[sizeFieldBytes:]) }

func bytesOf[T any](p *T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(p)), unsafe.Sizeof(*p))
}
