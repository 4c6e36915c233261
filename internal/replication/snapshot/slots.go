package snapshot

import (
	"math"
	"math/bits"

	"github.com/mlreckon/mlreckon/internal/fifo"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/replica"
)

// A slot is what a peer knows of the entity that has one small number on its connection.
// Its masks are those of package replica. It fills one cache line.
type slot struct {
	present uint64 // the entity was in view
	starts  uint64 // it came into view, teleported, or changed its owner
	owned   uint64 // it was sent with the fields for the owner only
	sent    uint64 // a packet covered the slot
	applied uint64 // the receiver has decoded that packet; see [Peer.appliedTicks]

	entity *entity // nil if the slot is free
	tick   uint32  // that the masks count from; the peer's, unless the slot sleeps

	// When it was last sent, and the entity's change by then.
	sentTick, sentChange uint32

	inView bool
	flags  slotFlags
}

type slotFlags uint8

const (
	told     slotFlags = 1 << iota // the receiver may be drawing the entity
	news                           // it has started or gone since it was last sent, or that packet was lost
	archived                       // the peer has an archive of it
)

func (s *slot) is(flag slotFlags) bool { return s.flags&flag != 0 }

func (s *slot) isOwned() bool { return replica.Has(s.owned, 0) }

// sinceStart returns those of some ticks that a record can build on: none from before the entity last started.
func (s *slot) sinceStart(ticks uint64) uint64 {
	return ticks & replica.NewerThan(replica.NewestAge(s.starts)+1)
}

// moveTo makes the masks count from a later tick.
func (s *slot) moveTo(tick uint32) {
	ticks := tick - s.tick
	s.present <<= ticks
	s.starts <<= ticks
	s.owned <<= ticks
	s.sent <<= ticks
	s.applied <<= ticks
	s.tick = tick
}

// slots holds a peer's slots. One keeps its id for a window after its entity has left.
//
// In a moving crowd most are of that sort. So once the receiver knows that the entity
// has left, the slot sleeps, and costs nothing until the window ends or the entity returns.
type slots struct {
	all      []slot
	ids      []uint64 // by slot; an entity that has gone may be recycled under another
	byID     map[uint64]int32
	awake    []uint64 // a bit for each slot
	sleepers fifo.Queue[sleeper]
	archives map[int32]*archive
}

type sleeper struct {
	index int32
	since uint32
}

func (ss *slots) isAwake(index int32) bool { return replica.Has(ss.awake[index/64], int(index%64)) }

// nextAwake returns the first slot from one on that is awake, or the number of slots.
func (ss *slots) nextAwake(from int32) int32 {
	for int(from/64) < len(ss.awake) {
		if word := ss.awake[from/64] >> (from % 64); word != 0 {
			return from + int32(bits.TrailingZeros64(word))
		}
		from += 64 - from%64
	}
	return int32(len(ss.all))
}

// Add implements [interest.Stream]. An entity that returns within a window has its old slot.
func (p *Peer) Add(avatar int32) (int32, bool) {
	ss, e := &p.slots, p.sender.byIndex[avatar]
	index, ok := ss.byID[e.id]
	if !ok {
		index, ok = p.view.Take(avatar)
		if !ok {
			return 0, false
		}
		ss.byID[e.id] = index
		if int(index) == len(ss.all) {
			ss.all = append(ss.all, slot{})
			ss.ids = append(ss.ids, 0)
		}
		ss.ids[index] = e.id
		if int(index/64) == len(ss.awake) {
			ss.awake = append(ss.awake, 0)
		}
	}
	s := &ss.all[index]
	s.moveTo(p.tick)
	s.entity, s.inView = e, true
	s.sentTick, s.sentChange = p.tick, e.change
	p.view.Avatars[index] = avatar
	ss.awake[index/64] |= 1 << (index % 64)
	return index, true
}

// Drop implements [interest.Stream]. The next snapshot finds the slot empty.
func (p *Peer) Drop(index int32) {
	s := &p.slots.all[index]
	s.inView = false
	s.flags |= news
}

// appliedTicks returns the ticks of a slot that the receiver is known to have decoded. Its masks must count from the peer's tick.
func (p *Peer) appliedTicks(s *slot) uint64 { return (s.applied | p.sent.appliedWhole) & s.sent }

// advance moves the slots on by some ticks, to the sender's newest, and lists those that have something to say.
func (p *Peer) advance(ticks uint32) {
	ss, tick := &p.slots, p.tick+ticks
	// After this long a receiver has stopped drawing what it had.
	forgotten := p.Silence() > p.sender.schema.Timeout
	p.listAwake(newArchiving(ticks), forgotten)
	owns := len(p.view.Owned()) > 0
	awake := p.order.slots[:0]
	for _, index := range p.order.slots {
		s := &ss.all[index]
		// The link may have come back, unknown to the sender, and a recent row may yet become a base.
		outlived := forgotten && s.sent&s.present == 0
		if !s.inView && (outlived || p.knownGone(s)) {
			p.sleep(index)
			continue
		}
		s.step(tick, owns && p.owns(s))
		awake = append(awake, index)
	}
	p.order.slots = awake
	p.sent.appliedWhole <<= ticks
	p.tick = tick
	p.releaseSlots()
}

// listAwake puts the slots that are awake in the order, and archives what is about to leave their window.
// In a crowd most slots are in no cache, and this loop is short enough for those waits to overlap.
func (p *Peer) listAwake(pass archiving, forgotten bool) {
	p.order.reset()
	for i, word := range p.slots.awake {
		for ; word != 0; word &= word - 1 {
			p.order.slots = append(p.order.slots, int32(64*i+bits.TrailingZeros64(word)))
		}
	}
	for _, index := range p.order.slots {
		switch {
		case forgotten:
			p.dropArchive(index)
		case pass.needed(p, &p.slots.all[index]):
			p.archive(index, pass)
		}
	}
}

// step moves a slot that is awake on to the newest snapshot.
func (s *slot) step(tick uint32, owned bool) {
	ticks, wasPresent, wasOwned := tick-s.tick, replica.Has(s.present, 0), s.isOwned()
	s.moveTo(tick)
	if !s.inView {
		return
	}
	starts := s.entity.starts & replica.NewerThan(int(ticks))
	if !wasPresent || owned != wasOwned {
		starts |= 1
	}
	if starts != 0 {
		s.starts |= starts
		s.flags |= news
	}
	s.present |= 1
	if owned {
		s.owned |= 1
	}
}

// owns reports whether a slot's rows have the fields for the owner only.
func (p *Peer) owns(s *slot) bool {
	return s.inView && p.sender.schema.Layouts[s.entity.newestClass()].Owner != nil && p.view.Owns(s.entity.id)
}

// knownGone reports whether the receiver needs to hear no more of a slot whose entity has left.
func (p *Peer) knownGone(s *slot) bool {
	return !s.is(told) || replica.NewestAge(p.appliedTicks(s)) < replica.NewestAge(s.present&s.sent)
}

func (p *Peer) sleep(index int32) {
	ss := &p.slots
	// Nothing archives a slot while it sleeps, which matters only if its rows are far apart.
	s := &ss.all[index]
	if s.is(archived) || 2*bits.OnesCount64(p.appliedTicks(s)) < bits.OnesCount64(s.present) {
		p.archive(index, archiving{ticks: math.MaxUint64})
	}
	s.flags &= archived
	ss.awake[index/64] &^= 1 << (index % 64)
	ss.sleepers.Push(sleeper{index, p.tick})
}

// releaseSlots frees the slots that have slept for a window.
func (p *Peer) releaseSlots() {
	ss := &p.slots
	for ; ss.sleepers.Len() > 0; ss.sleepers.Pop(1) {
		oldest := ss.sleepers.All()[0]
		if p.tick-oldest.since <= window {
			return
		}
		// It may have woken since, and even have gone to sleep again.
		if s := &ss.all[oldest.index]; s.entity != nil && s.tick == oldest.since && !ss.isAwake(oldest.index) {
			p.dropArchive(oldest.index)
			delete(ss.byID, ss.ids[oldest.index])
			*s = slot{}
			p.view.Release(oldest.index)
		}
	}
}
