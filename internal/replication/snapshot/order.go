package snapshot

import (
	"math"
	"slices"

	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/replica"
	"github.com/mlreckon/mlreckon/trace"
)

// An order is the slots of the newest snapshot, as they are to be sent.
//
// A peer cannot know how many more packets the game will ask for. So it goes by the last snapshot:
// if all of that was sent, the slots stay in rising order, which is the cheapest to describe.
type order struct {
	slots      []int32
	next       int
	shuffled   bool // they are not rising
	ownedFirst bool
	partial    bool // some that are awake are left out

	rationed bool    // the last snapshot was not all sent
	interval float64 // the usual ticks between two sends of a slot
}

func (o *order) left() int { return len(o.slots) - o.next }

func (o *order) reset() {
	o.slots, o.next = o.slots[:0], 0
	o.shuffled, o.ownedFirst, o.partial = false, false, false
}

// close ends a snapshot that the game has asked for packets of.
func (o *order) close() {
	const memory = 4 // ticks
	o.rationed = o.left() > 0
	if o.next > 0 {
		o.interval += (float64(len(o.slots))/float64(o.next) - o.interval) / memory
	}
}

// putOwnedFirst reports whether that changed the order. Nothing may have been sent.
func (p *Peer) putOwnedFirst() bool {
	o := &p.order
	if o.ownedFirst || len(p.view.Owned()) == 0 {
		return false
	}
	o.ownedFirst, o.shuffled = true, true
	front := 0
	for i, index := range o.slots {
		if p.view.Owns(p.slots.ids[index]) {
			copy(o.slots[front+1:], o.slots[front:i])
			o.slots[front] = index
			front++
		}
	}
	return true
}

// The queues that a rationed snapshot is drawn from, a slot of each in turn. So none can starve another.
const (
	newsQueue    = iota // spawns, teleports and removals
	restQueue           // by how wrong they look to the viewer
	overdueQueue        // by how long they have waited
	queues
)

// overdue returns the ticks that a slot must have waited to be overdue. That leaves about half of
// the budget to the other queues, and more when waits are short anyway.
func (o *order) overdue() float64 { return 1.4*o.interval + 2.5 }

// prioritise puts the slots that matter most first.
func (p *Peer) prioritise() {
	w := p.sender.writers.Get()
	defer p.sender.writers.Put(w)
	o, lists := &p.order, &w.queues
	for i := range lists {
		lists[i] = lists[i][:0]
	}
	viewer, hasViewer := p.viewer()
	for _, index := range o.slots {
		s := &p.slots.all[index]
		waited := float64(p.tick - s.sentTick)
		queue, priority := restQueue, p.priority(s, waited, viewer, hasViewer)
		switch {
		case waited >= o.overdue():
			queue, priority = overdueQueue, waited
		case s.is(news):
			queue = newsQueue
		}
		lists[queue] = append(lists[queue], rank(priority, index))
	}
	for _, list := range lists {
		slices.Sort(list)
	}
	count := len(o.slots)
	o.slots = o.slots[:0]
	for i := 0; len(o.slots) < count; i++ {
		for _, list := range lists {
			if i < len(list) {
				o.slots = append(o.slots, int32(uint32(list[i])))
			}
		}
	}
	o.shuffled = true
	p.putOwnedFirst()
}

// hurryLost has the news of a lost packet sent again soon, as under a budget its slots' next turn may be far off.
func (p *Peer) hurryLost(seq connection.Seq) {
	lost := p.sent.find(seq)
	if !p.order.rationed || lost == nil || lost.applied {
		return
	}
	for _, run := range p.sent.runsOf(lost) {
		for index := run.From; index < run.To; index++ {
			if s := &p.slots.all[index]; s.sentTick == lost.Tick && p.slots.isAwake(index) && p.lacksNews(s) {
				s.flags |= news
			}
		}
	}
}

// lacksNews reports whether the receiver may not know that a slot's entity has started or gone.
func (p *Peer) lacksNews(s *slot) bool {
	return !s.inView || replica.NewestAge(s.starts) < replica.NewestAge(p.appliedTicks(s))
}

// rank returns a key that sorts by falling priority, and then by rising slot. The bits of a positive float sort as it does.
func rank(priority float64, index int32) uint64 {
	return uint64(^math.Float32bits(float32(priority)))<<32 | uint64(index)
}

// viewer returns where the peer looks from: the entity that it follows, or else one that it owns.
func (p *Peer) viewer() (trace.Vec, bool) {
	if id, follows := p.view.Followed(); follows && p.sender.byID[id] != nil {
		return p.sender.byID[id].rowPos, true
	}
	for _, id := range p.view.Owned() {
		if e := p.sender.byID[id]; e != nil && e.placed {
			return e.rowPos, true
		}
	}
	return trace.Vec{}, false
}

// priority grows with how far an entity has strayed from what was last sent, and falls with the square of its distance.
func (p *Peer) priority(s *slot, waited float64, viewer trace.Vec, hasViewer bool) float64 {
	// An entity that has stopped must be sent too, or it would be drawn going on.
	const stillChange = usualChange / 4
	if !s.inView {
		if s.is(news) {
			return math.MaxFloat32 // a removal takes a few bits
		}
		return waited
	}
	e := s.entity
	strayed := float64(e.change-s.sentChange) + stillChange*waited
	if s.is(news) {
		strayed = waited
	}
	priority := p.sender.weights[e.newestClass()] * strayed
	if step := p.sender.usualStep; hasViewer {
		if step == 0 {
			step = 1
		}
		priority /= 1 + e.rowPos.Sub(viewer).Norm2()/(step*step)
	}
	return priority
}
