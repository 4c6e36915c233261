package interest

import "time"

// A backlog links the waiting slots of each urgency in order of deadline.
type backlog struct {
	waiting     int
	entries     []entry // by place
	first, last [Settled]place
}

// A place is one more than a slot, so that 0 is none.
type place = int32

type entry struct {
	due        time.Duration
	prev, next place
	level      Urgency
	waits      bool
}

func (b *backlog) push(slot int32, now time.Duration, level Urgency) {
	at, due := slot+1, now+patience[level]
	for int(at) >= len(b.entries) {
		b.entries = append(b.entries, entry{})
	}
	if e := &b.entries[at]; e.waits && due >= e.due {
		return
	}
	b.remove(slot)
	b.entries[at] = entry{due: due, level: level, waits: true}
	b.link(level, b.last[level], at)
	b.link(level, at, 0)
	b.waiting++
}

func (b *backlog) remove(slot int32) {
	if int(slot)+1 < len(b.entries) && b.entries[slot+1].waits {
		e := &b.entries[slot+1]
		b.link(e.level, e.prev, e.next)
		e.waits = false
		b.waiting--
	}
}

func (b *backlog) link(level Urgency, prev, next place) {
	b.entries[prev].next = next
	if prev == 0 {
		b.first[level] = next
	}
	b.entries[next].prev = prev
	if next == 0 {
		b.last[level] = prev
	}
}

func (b *backlog) earliest() (slot int32) {
	var best place
	for _, head := range &b.first {
		if head > 0 && (best == 0 || b.entries[head].due < b.entries[best].due) {
			best = head
		}
	}
	return best - 1
}
