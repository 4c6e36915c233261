package predictor

// fifo is a queue that reuses its memory.
type fifo[T any] struct {
	items []T
	head  int
}

func (q *fifo[T]) all() []T { return q.items[q.head:] }

func (q *fifo[T]) push(item T) {
	if len(q.items) == cap(q.items) && q.head >= len(q.items)/2 {
		q.items, q.head = q.items[:copy(q.items, q.all())], 0
	}
	q.items = append(q.items, item)
}

func (q *fifo[T]) pop(n int) {
	if q.head += n; q.head == len(q.items) {
		q.items, q.head = q.items[:0], 0
	}
}

// An urgency is a reason to send, from the most pressing down.
type urgency uint8

const (
	urgent urgency = iota // a spawn, removal or teleport
	farOff                // over twice the threshold, or a repair
	pastThreshold
	heartbeat
	settled // no reason
	gone    // the avatar was removed
)

// patience is how many microseconds each urgency lets the others go first.
// Sending by deadline means that a tight budget delays everything and starves nothing.
var patience = [settled]int64{0, 50_000, 150_000, 1_000_000}

type ticket struct {
	deadline int64
	slot     int32
}

// A notice is an update that a peer has heard of and not yet queued. Queueing
// waits until the peer writes, so that its links are fetched from memory once.
type notice struct {
	slot  int32
	level urgency
}

// hear takes in what happened to the peer's avatars in a tick.
func (p *Peer) hear() {
	s := p.sender
	p.queueNotices()
	p.noticed = s.now
	note := func(slot int32, level urgency) {
		if level == gone {
			p.drop(slot)
		} else {
			p.notices = append(p.notices, notice{slot, level})
		}
	}
	if p.view.kind == everyone {
		for _, avatar := range s.changed {
			if int(avatar) < len(p.slots) && p.slots[avatar] > 0 {
				note(p.slots[avatar]-1, s.levels[avatar])
			}
		}
		return
	}
	for slot, avatar := range p.avatars {
		if avatar >= 0 && s.levels[avatar] != settled {
			note(int32(slot), s.levels[avatar])
		}
	}
}

func (p *Peer) queueNotices() {
	for _, n := range p.notices {
		if p.avatars[n.slot] >= 0 {
			p.enqueue(n.slot, p.noticed, n.level)
		}
	}
	p.notices = p.notices[:0]
}

// enqueue asks for a slot to be sent. If it already waits, the earlier deadline holds.
func (p *Peer) enqueue(slot int32, since int64, level urgency) {
	l, deadline := &p.links[slot], since+patience[level]
	if !l.queued || deadline < l.deadline {
		l.queued, l.deadline = true, deadline
		p.queues[level].push(ticket{deadline, slot})
	}
}

// mostUrgent returns the queue whose first ticket is next, or nil if none waits.
func (p *Peer) mostUrgent() *fifo[ticket] {
	var best *fifo[ticket]
	var soonest int64
	for level := range p.queues {
		q := &p.queues[level]
		for _, t := range q.all() {
			if l := &p.links[t.slot]; l.queued && l.deadline == t.deadline {
				if best == nil || t.deadline < soonest {
					best, soonest = q, t.deadline
				}
				break
			}
			q.pop(1) // overtaken by a more urgent ticket
		}
	}
	return best
}
