package main

// #include "exports.h"
import "C"

import "sync"

// A kind is the low bits of a handle, so that even a stale one can be named.
type kind uint8

const (
	modelKind kind = iota + 1
	senderKind
	peerKind
	receiverKind
	advisorKind
	recorderKind
	learnerKind

	kindBits = 3
)

var kindNames = [1 << kindBits]string{
	modelKind: "a model", senderKind: "a sender", peerKind: "a peer",
	receiverKind: "a receiver", advisorKind: "an advisor", recorderKind: "a recorder", learnerKind: "a learner",
}

func kindOf(h C.mlr_handle) kind { return kind(h % (1 << kindBits)) }

// A table holds the live objects of one kind. C never sees a Go pointer, so no
// handle that it makes up can lead to a bad address.
type table[T any] struct {
	kind    kind
	mu      sync.RWMutex
	issued  C.mlr_handle
	objects map[C.mlr_handle]T
}

func newTable[T any](k kind) *table[T] {
	return &table[T]{kind: k, objects: map[C.mlr_handle]T{}}
}

func (t *table[T]) add(object T) C.mlr_handle {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.issued++
	h := t.issued<<kindBits | C.mlr_handle(t.kind)
	t.objects[h] = object
	return h
}

func (t *table[T]) get(h C.mlr_handle) (T, error) {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.find(h)
}

// optional is [table.get], except that the handle 0 gives nil.
func (t *table[T]) optional(h C.mlr_handle) (object T, err error) {
	if h == 0 {
		return object, nil
	}
	return t.get(h)
}

func (t *table[T]) remove(h C.mlr_handle) (T, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	defer delete(t.objects, h)
	return t.find(h)
}

func (t *table[T]) find(h C.mlr_handle) (T, error) {
	object, ok := t.objects[h]
	if ok {
		return object, nil
	}
	is, want := kindNames[kindOf(h)], kindNames[t.kind]
	switch {
	case is == "":
		return object, failf(C.MLR_ERR_HANDLE, "%#x is not a handle, and %s is needed", h, want)
	case is != want:
		return object, failf(C.MLR_ERR_HANDLE, "handle %#x is for %s, and %s is needed", h, is, want)
	default:
		return object, failf(C.MLR_ERR_HANDLE, "handle %#x is for %s that was freed or never made", h, is)
	}
}

// create hands out the object that build returns, if the arguments were good.
func create[T any](t *table[T], h *C.mlr_handle, args arguments, build func() (T, error)) C.mlr_status {
	return guard(func() error {
		output(&args, "the place for the handle", h)
		if args.err != nil {
			return args.err
		}
		object, err := build()
		if err == nil {
			*h = t.add(object)
		}
		return err
	})
}

//export mlr_free
func mlr_free(h C.mlr_handle) C.mlr_status {
	return guard(func() (err error) {
		switch kindOf(h) {
		case modelKind:
			_, err = models.remove(h)
		case senderKind:
			err = freeSender(h)
		case peerKind:
			err = freePeer(h)
		case receiverKind:
			_, err = receivers.remove(h)
		case advisorKind:
			_, err = advisors.remove(h)
		case recorderKind:
			err = freeRecorder(h)
		case learnerKind:
			_, err = learners.remove(h)
		default:
			if h != 0 {
				err = failf(C.MLR_ERR_HANDLE, "%#x is not a handle", h)
			}
		}
		return err
	})
}
