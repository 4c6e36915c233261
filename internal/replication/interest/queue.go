package interest

import (
	"math/bits"
	"time"
)

// An Urgency is a reason to send, from the most pressing down.
type Urgency uint8

// The urgencies.
const (
	Urgent Urgency = iota // a spawn, removal or teleport
	FarOff                // over twice the threshold, or a repair
	PastThreshold
	Heartbeat
	Settled // no reason
)

// patience is how long each urgency lets the others go first. Sending by
// deadline means that a tight budget delays everything and starves nothing.
var patience = [Settled]time.Duration{0, 50 * time.Millisecond, 150 * time.Millisecond, time.Second}

// A Queue orders the slots that wait to be sent to one peer. The zero value is empty.
//
// Most often a tick's slots are all sent in that tick, and then they are only
// bits. Those that are left over go on to a backlog, which knows each one's deadline.
type Queue struct {
	fresh   [][Settled]uint64 // by slot over 64; empty while there is a backlog
	since   time.Duration     // when the fresh slots were pushed
	waiting int               // fresh slots

	// No fresh slot comes before this word of this urgency.
	level Urgency
	word  int

	backlog backlog
}

// Len returns the number of slots that wait.
func (q *Queue) Len() int { return q.waiting + q.backlog.waiting }

// Push asks for a slot to be sent. If it already waits, the earlier deadline holds.
func (q *Queue) Push(slot int32, now time.Duration, level Urgency) {
	for q.waiting > 0 && now != q.since {
		late := q.First()
		q.backlog.push(late, q.since, q.level)
		q.removeFresh(late)
	}
	if q.backlog.waiting > 0 {
		q.backlog.push(slot, now, level)
		return
	}
	for int(slot>>6) >= len(q.fresh) {
		q.fresh = append(q.fresh, [Settled]uint64{})
	}
	words, bit := &q.fresh[slot>>6], uint64(1)<<(slot&63)
	if (words[0]|words[1]|words[2]|words[3])&bit == 0 {
		q.waiting++
	}
	words[level] |= bit
	q.since, q.level, q.word = now, Urgent, 0
}

// Remove takes a slot out of the queue, if it waits.
func (q *Queue) Remove(slot int32) {
	if q.backlog.waiting > 0 {
		q.backlog.remove(slot)
	} else if int(slot>>6) < len(q.fresh) {
		q.removeFresh(slot)
	}
}

func (q *Queue) removeFresh(slot int32) {
	w, bit := &q.fresh[slot>>6], uint64(1)<<(slot&63)
	if (w[0]|w[1]|w[2]|w[3])&bit != 0 {
		w[0], w[1], w[2], w[3] = w[0]&^bit, w[1]&^bit, w[2]&^bit, w[3]&^bit
		q.waiting--
	}
}

// First returns the slot with the earliest deadline. Some slot must wait.
func (q *Queue) First() int32 {
	if q.waiting == 0 {
		return q.backlog.earliest()
	}
	for q.fresh[q.word][q.level] == 0 {
		q.word++
		if q.word == len(q.fresh) {
			q.level++
			q.word = 0
		}
	}
	return int32(q.word<<6 + bits.TrailingZeros64(q.fresh[q.word][q.level]))
}
