package interest

import (
	"time"

	"github.com/mlreckon/mlreckon/internal/fifo"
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
type Queue struct {
	tickets [Settled]fifo.Queue[ticket]
	current []uint32 // by slot: the serial number of its ticket, or 0 if it does not wait
	due     []time.Duration
	serial  uint32
	waiting int
}

// A ticket is void once its slot has been sent, or has got an earlier one.
type ticket struct {
	slot   int32
	serial uint32
}

// Len returns the number of slots that wait.
func (q *Queue) Len() int { return q.waiting }

// Push asks for a slot to be sent. If it already waits, the earlier deadline holds.
func (q *Queue) Push(slot int32, now time.Duration, level Urgency) {
	for int(slot) >= len(q.current) {
		q.current, q.due = append(q.current, 0), append(q.due, 0)
	}
	due := now + patience[level]
	if q.current[slot] == 0 {
		q.waiting++
	} else if due >= q.due[slot] {
		return
	}
	q.serial = max(q.serial+1, 1)
	q.current[slot], q.due[slot] = q.serial, due
	tickets := &q.tickets[level]
	if tickets.Push(ticket{slot, q.serial}); tickets.Len() > 2*len(q.current) {
		q.dropVoid(tickets)
	}
}

// dropVoid bounds a queue whose first ticket never fits the budget.
func (q *Queue) dropVoid(tickets *fifo.Queue[ticket]) {
	for range tickets.Len() {
		t := tickets.All()[0]
		if tickets.Pop(1); q.current[t.slot] == t.serial {
			tickets.Push(t)
		}
	}
}

// Remove takes a slot out of the queue, if it waits.
func (q *Queue) Remove(slot int32) {
	if int(slot) < len(q.current) && q.current[slot] != 0 {
		q.current[slot] = 0
		q.waiting--
	}
}

// First returns the slot with the earliest deadline. Some slot must wait.
func (q *Queue) First() int32 {
	first := int32(-1)
	for level := range q.tickets {
		tickets := &q.tickets[level]
		for _, t := range tickets.All() {
			if q.current[t.slot] == t.serial {
				if first < 0 || q.due[t.slot] < q.due[first] {
					first = t.slot
				}
				break
			}
			tickets.Pop(1)
		}
	}
	return first
}
