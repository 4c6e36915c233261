package receiver

import (
	"cmp"
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/connection"
)

// A body is a packet's body, and how it came.
type body struct {
	seq   connection.Seq
	bytes []byte
	lead  uint

	arrived time.Duration
	newest  bool           // it arrived, and followed all others that had; not so if it was rebuilt
	after   connection.Seq // the newest packet before it arrived

	blocked bool // by the lack of a base
	needs   connection.Seq
}

// A waitingRoom holds the bodies whose bases, or whose schema, have yet to come.
type waitingRoom struct {
	bodies []body // by rising seq
	spare  [][]byte
}

// add keeps a copy of a body.
func (w *waitingRoom) add(b *body) {
	at, found := slices.BinarySearchFunc(w.bodies, b.seq, func(other body, seq connection.Seq) int { return cmp.Compare(other.seq, seq) })
	if found {
		return
	}
	kept := *b
	kept.bytes = nil
	if last := len(w.spare) - 1; last >= 0 {
		kept.bytes, w.spare = w.spare[last], w.spare[:last]
	}
	kept.bytes = append(kept.bytes[:0], b.bytes...)
	w.bodies = slices.Insert(w.bodies, at, kept)
}

// An outcome is what became of a try to decode a body.
type outcome uint8

const (
	applied outcome = iota
	waits
	tooLate
	failed
)

// offer decodes a body that has just arrived, or has it wait. It reports whether its packet is to be acknowledged.
func (r *Receiver) offer(now time.Duration, b *body) (bool, error) {
	switch result, err := r.decode(now, b); result {
	case applied:
		if !b.newest { // as all are, for a long time, after one with a damaged number
			r.noteIdle(now)
		}
		return true, nil
	case waits:
		r.waiting.add(b)
		r.noteIdle(now)
		return true, nil
	case tooLate:
		r.noteIdle(now)
		return false, nil
	default:
		return false, err
	}
}

// decodeWaiting decodes each body that no longer has to wait, and drops those that never will.
// A body builds only on earlier ones, so one pass is enough.
func (r *Receiver) decodeWaiting(now time.Duration) {
	w := &r.waiting
	left := w.bodies[:0]
	for i := range w.bodies {
		b := &w.bodies[i]
		result := waits
		switch {
		case r.outOfStep || b.seq <= r.conn.Newest()-connection.Window:
			result = tooLate
		case !b.blocked || r.log.find(b.needs) != nil:
			result, _ = r.decode(now, b) // a failure shows as the error of the next packet
		}
		if result == waits {
			left = append(left, *b)
		} else {
			w.spare = append(w.spare, b.bytes)
		}
	}
	w.bodies = left
}
