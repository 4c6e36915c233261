package predictor

import (
	"slices"

	"github.com/mlreckon/mlreckon/predictor/wire"
)

// A Peer is the sender's side of one receiver: what it should see, what waits
// to be sent to it, and what it has acknowledged.
type Peer struct {
	sender     *Sender
	encoder    wire.Encoder
	stats      Stats
	place      int // among the sender's peers; -1 once it has left
	connection uint16

	view    view
	avatars []int32 // by slot: its avatar's Index, or leaving, or vacant
	links   []link  // by slot
	free    []int32 // slots
	slots   []int32 // by Index, while the peer sees everyone: one more than its slot

	notices []notice
	noticed int64 // when
	queues  [settled]fifo[ticket]
	flight  flight
}

// A link is what one peer has been sent in one slot.
type link struct {
	deadline int64
	left     int64 // when its avatar was dropped
	// Packets are numbered from 1, so 0 is none.
	firstSeq, lastSeq, ackedSeq int64
	sends, ackedSends           uint32
	ackedVersion                uint32
	queued                      bool
}

// States of a slot without an avatar.
const (
	leaving = -1 // its removal is not yet acknowledged
	vacant  = -2
)

// Stats counts what was written for a peer.
type Stats struct {
	Packets int64
	Updates int64 // repairs included, removals not
	Payload int64 // bytes of updates and removals
	Bytes   int64 // Payload and the packets' headers
}

// Join adds a peer that sees every avatar, from the next tick on. It may join
// at any time. Pair it with a new [wire.Receiver].
func (s *Sender) Join() *Peer {
	p := &Peer{
		sender: s, encoder: wire.NewEncoder(&s.format), view: view{stale: true, phase: s.joins},
		place: len(s.peers), connection: uint16(s.joins),
	}
	s.joins++
	s.peers = append(s.peers, p)
	return p
}

// Leave ends the peer and frees what it holds. It writes no more packets.
func (p *Peer) Leave() {
	if p.place < 0 {
		return
	}
	s := p.sender
	last := s.peers[len(s.peers)-1]
	s.peers[p.place], last.place = last, p.place
	s.peers = slices.Delete(s.peers, len(s.peers)-1, len(s.peers))
	*p = Peer{sender: s, stats: p.stats, place: -1}
}

// Stats returns the totals since the peer joined.
func (p *Peer) Stats() Stats { return p.stats }

// AppendPacket appends one packet of at most budget bytes, and at most the MTU,
// with the most urgent updates first. It appends nothing if nothing waits or
// fits, so after each tick call it until it does, or until the budget is spent.
// What is left waits for the next call. [wire.MinPacket] bytes always suffice.
func (p *Peer) AppendPacket(buf []byte, budget int) []byte {
	p.queueNotices()
	p.repair()
	queue := p.mostUrgent()
	if queue == nil {
		return buf
	}
	s, f := p.sender, &p.flight
	seq, delay := f.lastSeq+1, f.delayToReport()
	p.encoder.Begin(buf, min(budget, s.cfg.MTU), wire.Preamble{
		Seq: uint16(seq), Time: s.present, Slots: len(p.links), Delay: delay,
		// The epoch tells apart the peers of a sender that was started again.
		Hello: f.needsHello(s.now), Connection: p.connection + uint16(uint64(s.epoch)*0x9e3779b97f4a7c15>>48),
	})
	records := 0
	for ; queue != nil && p.write(queue.all()[0].slot, seq); queue = p.mostUrgent() {
		queue.pop(1)
		records++
	}
	packet, payload := p.encoder.End()
	if records == 0 {
		return buf
	}
	f.sent(s.now, records, delay)
	p.stats.Packets++
	p.stats.Payload += int64(payload)
	p.stats.Bytes += int64(len(packet) - len(buf))
	return packet
}

// write adds a slot's latest state to packet seq, and reports whether it fitted.
func (p *Peer) write(slot int32, seq int64) bool {
	l := &p.links[slot]
	var version uint32 // 0 for a removal
	if avatar := p.avatars[slot]; avatar == leaving {
		if !p.encoder.Removal(int(slot)) {
			return false
		}
	} else {
		if !p.writeUpdate(int(slot), seq, l, avatar) {
			return false
		}
		version = p.sender.latest[avatar].version
		p.stats.Updates++
	}
	if l.firstSeq == 0 {
		l.firstSeq = seq
	}
	l.queued, l.lastSeq = false, seq
	l.sends++
	p.flight.records.push(record{slot, version, l.sends})
	return true
}

func (p *Peer) writeUpdate(slot int, seq int64, l *link, avatar int32) bool {
	s := p.sender
	newest := &s.latest[avatar]
	behind := newest.version - l.ackedVersion
	if l.ackedSeq == 0 || behind >= wire.MaxBaselineAge || l.sends-l.ackedSends >= wire.MaxBaselineAge {
		whole := s.format.Delta(nil, s.logs[avatar].update(newest.version))
		return p.encoder.Full(slot, newest.id, &whole)
	}
	back := seq - l.ackedSeq
	if l.ackedSeq == l.lastSeq {
		back = 0
	}
	if behind == 1 {
		return p.encoder.Relative(slot, back, &newest.delta)
	}
	log := s.logs[avatar]
	delta := s.format.Delta(log.update(l.ackedVersion), log.update(newest.version))
	return p.encoder.Relative(slot, back, &delta)
}

// add starts sending an avatar to the peer.
func (p *Peer) add(avatar int32) {
	var slot int32
	switch n := len(p.free); {
	case n > 0:
		slot, p.free = p.free[n-1], p.free[:n-1]
	case len(p.links) < wire.MaxSlots:
		slot, p.links, p.avatars = int32(len(p.links)), append(p.links, link{}), append(p.avatars, vacant)
	default:
		p.view.stale = true // try again when removals have been acknowledged
		return
	}
	p.avatars[slot] = avatar
	if p.view.kind == everyone {
		p.slots = append(p.slots, make([]int32, len(p.sender.logs)-len(p.slots))...)
		p.slots[avatar] = slot + 1
	}
	p.enqueue(slot, p.sender.now, urgent)
}

// drop stops sending a slot's avatar, and has the receiver remove it.
func (p *Peer) drop(slot int32) {
	if p.view.kind == everyone {
		p.slots[p.avatars[slot]] = 0
	}
	if p.links[slot].lastSeq == 0 {
		p.vacate(slot)
		return
	}
	p.avatars[slot], p.links[slot].left = leaving, p.sender.now
	p.enqueue(slot, p.sender.now, urgent)
}

func (p *Peer) vacate(slot int32) {
	p.avatars[slot], p.links[slot] = vacant, link{}
	p.free = append(p.free, slot)
}
