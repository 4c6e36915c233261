package snapshot

import (
	"bytes"
	"math/bits"
)

// A link is one slot of a peer. It keeps its id for a window after the entity has left.
//
// In a moving crowd most slots are of that sort. So once the receiver knows that
// the entity has left, the link sleeps, and costs nothing until the window ends or the entity returns.
type link struct {
	marks
	entity *entity // nil if the slot is free
	id     uint64
	tick   uint32 // that the marks count from; the peer's, unless the link sleeps
	inView bool
}

// at returns the marks as they are at a later tick.
func (l *link) at(tick uint32) marks { return l.moved(int32(min(tick-l.tick, window))) }

// alarmAt tells apart the ticks of two windows, and is never 0.
func alarmAt(tick uint32) byte { return byte(tick) | 0x80 }

func (p *Peer) wake(slot int32) {
	p.awake[slot>>6] |= 1 << (slot & 63)
	p.alarms[slot] = 0
}

func (p *Peer) sleep(slot int32) {
	p.awake[slot>>6] &^= 1 << (slot & 63)
	if l := &p.links[slot]; l.entity != nil {
		p.alarms[slot] = alarmAt(l.tick + uint32(window-bits.TrailingZeros64(l.present)))
	}
}

func (p *Peer) ring(alarm byte) {
	for slot := 0; ; {
		next := bytes.IndexByte(p.alarms[slot:], alarm)
		if next < 0 {
			return
		}
		slot += next
		p.wake(int32(slot))
	}
}

// appendAwake appends the slots from one up to another whose links are awake.
func (p *Peer) appendAwake(slots []int32, from, to int32) []int32 {
	for first := from &^ 63; first < to; first += 64 {
		word := p.awake[first>>6] &^ (1<<max(from-first, 0) - 1) & (1<<(to-first) - 1)
		for ; word != 0; word &= word - 1 {
			slots = append(slots, first+int32(bits.TrailingZeros64(word)))
		}
	}
	return slots
}

// advance moves the links on by some ticks, to the sender's newest.
func (p *Peer) advance(ticks uint32) {
	for passed := range min(ticks, window) {
		p.ring(alarmAt(p.tick + passed + 1))
	}
	p.tick += ticks
	w := p.sender.writers.Get()
	defer p.sender.writers.Put(w)
	w.slots = p.appendAwake(w.slots[:0], 0, int32(len(p.links)))
	w.fetchLinks(p.links)
	for _, slot := range w.slots {
		l := &p.links[slot]
		was := l.at(p.tick-ticks).present & 1
		switch l.marks, l.tick = l.at(p.tick), p.tick; {
		case !l.inView && l.present == 0:
			delete(p.slots, l.id)
			*l = link{}
			p.sleep(slot)
			p.view.Release(slot)
		case l.inView && l.entity.tick == p.tick:
			l.present, l.starts = l.present|1, l.starts|l.entity.starts&(1<<min(ticks, window)-1)|(was^1)
		}
	}
}

// Add implements [interest.Stream]. An entity that returns within a window has its old slot.
func (p *Peer) Add(avatar int32) (int32, bool) {
	e := p.sender.byAvatar[avatar]
	slot, ok := p.slots[e.id]
	if !ok {
		if slot, ok = p.view.Take(avatar); !ok {
			return 0, false
		}
		if p.slots[e.id] = slot; int(slot) == len(p.links) {
			p.links, p.alarms = append(p.links, link{}), append(p.alarms, 0)
		}
		if int(slot>>6) == len(p.awake) {
			p.awake = append(p.awake, 0)
		}
	}
	l := &p.links[slot]
	p.view.Avatars[slot], *l = avatar, link{l.at(p.tick), e, e.id, p.tick, true}
	p.wake(slot)
	return slot, true
}

// Drop implements [interest.Stream]. The next snapshot finds the slot empty.
func (p *Peer) Drop(slot int32) { p.links[slot].inView = false }
