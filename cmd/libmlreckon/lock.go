package main

// #include "exports.h"
import "C"

import (
	"cmp"
	"sync"
	"sync/atomic"
)

// An objectLock orders the calls on one object. A race inside the Go code
// could end the host's process, and no recover would catch that.
type objectLock struct {
	mu     sync.RWMutex
	broken atomic.Bool // a call panicked part of the way through
}

// exclusive runs a call while no other runs.
func (l *objectLock) exclusive(call func() error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.run(call)
}

// concurrent runs a call beside other concurrent ones. Each must lock the peers that it uses.
func (l *objectLock) concurrent(call func() error) error {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.run(call)
}

func (l *objectLock) run(call func() error) error {
	if l.broken.Load() {
		return failf(C.MLR_ERR_INTERNAL, "an earlier internal fault damaged this object; free it")
	}
	returned := false
	defer func() {
		if !returned {
			l.broken.Store(true)
		}
	}()
	err := call()
	returned = true
	return err
}

// A shared object is one that a [table] hands to any thread.
type shared[T any] struct {
	lock   *objectLock
	object T
}

func share[T any](object T) shared[T] { return shared[T]{new(objectLock), object} }

// with runs call alone on the object that h names, if the other arguments were good.
func with[T any](t *table[shared[T]], h C.mlr_handle, args arguments, call func(T) error) C.mlr_status {
	return lookUp(t, h, args, func(s shared[T]) error {
		return s.lock.exclusive(func() error { return call(s.object) })
	})
}

// withConcurrent is [with] for a call that only uses peers, and so may run beside others like it.
func withConcurrent[T any](t *table[shared[T]], h C.mlr_handle, args arguments, call func(T) error) C.mlr_status {
	return lookUp(t, h, args, func(s shared[T]) error {
		return s.lock.concurrent(func() error { return call(s.object) })
	})
}

// lookUp is [with] for an object that needs no lock.
func lookUp[T any](t *table[T], h C.mlr_handle, args arguments, call func(T) error) C.mlr_status {
	return guard(func() error {
		object, err := t.get(h)
		if err := cmp.Or(err, args.err); err != nil {
			return err
		}
		return call(object)
	})
}
