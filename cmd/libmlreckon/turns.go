package main

// #include "exports.h"
import "C"

import (
	"cmp"
	"sync"
	"sync/atomic"
)

// turns makes the calls on one object take turns. A race inside the Go code
// could end the host's process, and no recover would catch that.
type turns struct {
	mu     sync.RWMutex
	broken atomic.Bool // a call panicked part of the way through
}

// alone runs a call while no other runs.
func (t *turns) alone(call func() error) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.run(call)
}

// together runs a call beside others of its sort. Each must lock the peers that it uses.
func (t *turns) together(call func() error) error {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.run(call)
}

func (t *turns) run(call func() error) error {
	if t.broken.Load() {
		return failf(C.MLR_ERR_INTERNAL, "an earlier internal fault damaged this object; free it")
	}
	returned := false
	defer func() {
		if !returned {
			t.broken.Store(true)
		}
	}()
	err := call()
	returned = true
	return err
}

// A shared object is one that a [table] hands to any thread.
type shared[T any] struct {
	turns  *turns
	object T
}

func share[T any](object T) shared[T] { return shared[T]{new(turns), object} }

// with runs call alone on the object that h names, if the other arguments were good.
func with[T any](t *table[shared[T]], h C.mlr_handle, args arguments, call func(T) error) C.mlr_status {
	return lookUp(t, h, args, func(s shared[T]) error {
		return s.turns.alone(func() error { return call(s.object) })
	})
}

// alongside is [with] for a call that only uses peers, and so may run beside others like it.
func alongside[T any](t *table[shared[T]], h C.mlr_handle, args arguments, call func(T) error) C.mlr_status {
	return lookUp(t, h, args, func(s shared[T]) error {
		return s.turns.together(func() error { return call(s.object) })
	})
}

// lookUp is [with] for an object that needs no turns.
func lookUp[T any](t *table[T], h C.mlr_handle, args arguments, call func(T) error) C.mlr_status {
	return guard(func() error {
		object, err := t.get(h)
		if err := cmp.Or(err, args.err); err != nil {
			return err
		}
		return call(object)
	})
}
