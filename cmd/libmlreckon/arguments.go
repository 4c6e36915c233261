package main

// #include "exports.h"
import "C"

import (
	"fmt"
	"time"
	"unsafe"

	"github.com/mlreckon/mlreckon/predictor"
)

// arguments keeps the first thing wrong with a call's arguments, so that all of
// them can be converted before one check.
type arguments struct{ err error }

func (a *arguments) refuse(format string, args ...any) {
	if a.err == nil {
		a.err = fmt.Errorf(format, args...)
	}
}

func required[T any](a *arguments, name string, p *T) {
	if p == nil {
		a.refuse("%s is NULL", name)
	}
}

// output zeroes a result, so that a call that fails leaves nothing stale in it.
func output[T any](a *arguments, name string, p *T) {
	required(a, name, p)
	if p != nil {
		*p = *new(T)
	}
}

// array returns the caller's memory, which must not be kept.
func array[T any](a *arguments, name string, p *T, count C.int32_t) []T {
	switch {
	case count < 0:
		a.refuse("%s has the negative length %d", name, count)
	case count > 0 && p == nil:
		a.refuse("%s is NULL, with a length of %d", name, count)
	default:
		return unsafe.Slice(p, count)
	}
	return nil
}

func (a *arguments) bytes(name string, p *C.uint8_t, size C.int32_t) []byte {
	return array(a, name, (*byte)(p), size)
}

func (a *arguments) ids(p *C.uint64_t, count C.int32_t) []uint64 {
	return array(a, "ids", (*uint64)(p), count)
}

func (a *arguments) text(name string, p *C.char) string {
	required(a, name, p)
	return C.GoString(p)
}

func (a *arguments) duration(name string, micros C.int64_t) time.Duration {
	const limit = 9e15 // a Duration overflows just past it
	if micros < -limit || micros > limit {
		a.refuse("%s is %d, outside ±9e15 microseconds", name, micros)
	}
	return time.Duration(micros) * time.Microsecond
}

// span is a duration that cannot be negative.
func (a *arguments) span(name string, micros C.int64_t) time.Duration {
	if micros < 0 {
		a.refuse("%s is negative: %d", name, micros)
	}
	return a.duration(name, micros)
}

// needs stores the size of a result in count, and fails if that exceeds the capacity.
func needs(name string, room, capacity int, count *C.int32_t) error {
	*count = C.int32_t(room)
	if room > capacity {
		return failf(C.MLR_ERR_SHORT_BUFFER, "%s has room for %d, and needs %d", name, capacity, room)
	}
	return nil
}

func goVec(v C.mlr_vec) predictor.Vec {
	return predictor.Vec{X: float64(v.x), Y: float64(v.y), Z: float64(v.z)}
}

func cVec(v predictor.Vec) C.mlr_vec { return C.mlr_vec{C.double(v.X), C.double(v.Y), C.double(v.Z)} }

func cMicros(d time.Duration) C.int64_t { return C.int64_t(d.Microseconds()) }

func cBool(b bool) C.int32_t {
	if b {
		return 1
	}
	return 0
}
