// Mlreckon-wasm is the sender of snapshots as a WebAssembly library, for the
// npm package in clients/typescript. That package's "npm run build" builds it:
//
//	GOOS=wasip1 GOARCH=wasm go build -buildmode=c-shared ./cmd/mlreckon-wasm
//
// Bytes pass both ways through one buffer in the library's memory, which [Buffer]
// places. A call that takes bytes is told their size. It returns the size of its
// result, or the complement of the size of an error's message. Numbers in the
// buffer are little-endian, and times are microseconds.
//
// The caller names each sender, peer, learner and recorder by a handle of its own choice.
// It is the only user, so none of this is a stable interface.
package main

import (
	"errors"
	"slices"
	"time"
	"unsafe"

	"github.com/mlreckon/mlreckon/predictor"
)

func main() {}

var (
	buffer []byte

	senders   = handles[predictor.Sender]{}
	peers     = handles[predictor.Peer]{}
	learners  = handles[predictor.Learner]{}
	recorders = handles[recorder]{}
)

// Buffer makes room for size bytes, keeps those that are there, and returns their address. Any call may move them.
//
//go:wasmexport buffer
func Buffer(size int32) unsafe.Pointer {
	buffer = slices.Grow(buffer, max(int(size)-len(buffer), 0))
	buffer = buffer[:cap(buffer)]
	return unsafe.Pointer(unsafe.SliceData(buffer))
}

// Free forgets a handle.
//
//go:wasmexport free
func Free(handle int32) {
	delete(senders, handle)
	delete(peers, handle)
	delete(learners, handle)
	delete(recorders, handle)
}

// reply ends a call, whose result was appended to buffer[:0] or is nil.
func reply(result []byte, err error) int32 {
	if err != nil {
		buffer = append(buffer[:0], err.Error()...)
		return errorOutcome(len(buffer))
	}
	if result != nil {
		buffer = result
	}
	return int32(len(result))
}

// errorOutcome complements the size of an error's message, so that it is negative even for an empty one.
func errorOutcome(size int) int32 { return ^int32(size) }

type handles[T any] map[int32]*T

// ask makes a call on what a handle names.
func (h handles[T]) ask(handle int32, call func(*T) ([]byte, error)) int32 {
	if h[handle] == nil {
		return reply(nil, errors.New("it has been closed"))
	}
	return reply(call(h[handle]))
}

// tell is [handles.ask] for a call with no result.
func (h handles[T]) tell(handle int32, call func(*T) error) int32 {
	return h.ask(handle, func(v *T) ([]byte, error) { return nil, call(v) })
}

func duration(microseconds float64) time.Duration {
	return time.Duration(microseconds) * time.Microsecond
}
