package threshold

import (
	"math/bits"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/interest"
	"github.com/mlreckon/mlreckon/internal/replication/update"
)

// A Peer writes the packets for one receiver.
type Peer struct {
	connection.Outbound[sentRecord]
	sender     *Sender
	view       interest.View
	queue      interest.Queue
	slots      []slotState     // by slot
	left       []time.Duration // by slot: when its avatar was dropped
	acks       []ack           // not yet taken in
	newest     mark            // of the packets sent
	prefetched uint32          // the sum of reads that only warm the cache, kept so that the compiler does not drop them
	encoder    update.Encoder
	format     uint32 // the number of the sender's format that the peer writes
}

// A slotState is what a peer has been sent in one slot. It is small because a peer's
// time goes mostly to waiting for memory.
type slotState struct {
	last, acked       mark   // packets; last is 0 until the slot's avatar is in one
	ackedVersion      uint32 // 0 if there is none to build on
	sends, ackedSends uint16
}

// A mark is the low 31 bits of a packet's sequence number. Its lowest bit is set, so that 0 can mean no packet.
type mark uint32

func markOf(seq connection.Seq) mark { return mark(seq)<<1 | 1 }

// since returns how many packets came after an earlier one, up to m.
func (m mark) since(earlier mark) connection.Seq { return connection.Seq(int32(m-earlier) >> 1) }

// A sentRecord is what a packet said about one slot.
type sentRecord struct {
	slot    int32
	version uint32 // 0 for a removal
	sends   uint16
}

// An ack is a packet that has arrived. Its records are valid until another packet is begun.
type ack struct {
	seq     connection.Seq
	records []sentRecord
}

// Join returns a new peer.
func (s *Sender) Join() *Peer {
	s.joined++
	p := &Peer{sender: s, format: s.formats, newest: markOf(0), encoder: update.NewEncoder(&s.format)}
	p.Outbound = connection.Open[sentRecord](s.host, p)
	p.view = s.world.NewView(p)
	return p
}

// View returns what the peer sees.
func (p *Peer) View() *interest.View { return &p.view }

// Stats returns the totals so far, and the connection's present state.
func (p *Peer) Stats() connection.Stats {
	stats := p.Outbound.Stats()
	stats.Backlog = p.queue.Len()
	return stats
}

// CatchUp updates the view, and queues the updates that were made since it last did.
func (p *Peer) CatchUp() {
	p.takeAcks()
	s := p.sender
	behind := p.view.Update()
	switch slotOf := p.view.SlotOf(); {
	case behind == 0:
	case behind == 1 && slotOf != nil:
		for _, avatar := range s.changed {
			if int(avatar) < len(slotOf) && slotOf[avatar] > 0 {
				p.queue.Push(slotOf[avatar]-1, s.host.Now, s.changes[avatar].level())
			}
		}
	default:
		p.queueChanged(behind)
	}
}

// queueChanged queues the slots whose avatar got an update in the last few ticks.
// A branch on that would often be mispredicted, so they are first gathered as bits, 64 slots at a time.
func (p *Peer) queueChanged(ticks uint64) {
	s := p.sender
	avatars := p.view.Avatars
	changes := s.changes
	now := s.host.Now
	tick := s.world.Tick()
	for from := 0; from < len(avatars); from += 64 {
		var found uint64
		for i, avatar := range avatars[from:min(from+64, len(avatars))] {
			recent := signBit(changes[zeroIfNegative(avatar)].age(tick) - ticks)
			empty := signBit(uint64(avatar))
			found |= (recent &^ empty) << (i % 64)
		}
		var sum uint32
		for rest := found; rest != 0; rest = withoutLowestBit(rest) {
			sum += s.latest[avatars[from+bits.TrailingZeros64(rest)]].prefetch()
		}
		p.prefetched = sum
		for rest := found; rest != 0; rest = withoutLowestBit(rest) {
			slot := from + bits.TrailingZeros64(rest)
			p.queue.Push(int32(slot), now, changes[avatars[slot]].level())
		}
	}
}

// signBit returns 1 if v is negative as a signed number, and otherwise 0.
func signBit(v uint64) uint64 { return v >> 63 }

// zeroIfNegative is max(v, 0), with no branch.
func zeroIfNegative(v int32) int32 { return v &^ (v >> 31) }

func withoutLowestBit(v uint64) uint64 { return v & (v - 1) }

// AppendPacket appends one packet within the budget, if one is due and fits.
func (p *Peer) AppendPacket(buf []byte, budget int) []byte {
	p.CatchUp()
	if p.format != p.sender.formats {
		p.format = p.sender.formats
		p.Refresh()
		p.Resend()
	}
	due := p.Poll()
	if !due && p.queue.Len() == 0 {
		return buf
	}
	s := p.sender
	slots := len(p.slots)
	if s.noFacing {
		slots++
	}
	seq, header := p.Next(s.present)
	p.encoder.Begin(buf, min(budget, s.host.MTU), &header, slots)
	var written, updates int
	for p.queue.Len() > 0 {
		slot := p.queue.First()
		if !p.write(slot, seq) {
			break
		}
		p.queue.Remove(slot)
		written++
		if p.view.Avatars[slot] != connection.Empty {
			updates++
		}
	}
	packet, payload := p.encoder.End()
	if size := len(packet) - len(buf); written > 0 || due && size <= budget {
		p.Sent(&header, updates, payload, size)
		p.newest = markOf(seq)
		return packet
	}
	return buf
}

// write adds a slot's latest state to packet seq, and reports whether it fitted.
func (p *Peer) write(slot int32, seq connection.Seq) bool {
	state := &p.slots[slot]
	avatar := p.view.Avatars[slot]
	var version uint32
	switch {
	case avatar == connection.Empty:
		if !p.encoder.Removal(int(slot)) {
			return false
		}
	case p.writeUpdate(int(slot), seq, state, avatar):
		version = p.sender.latest[avatar].version
	default:
		return false
	}
	state.last = markOf(seq)
	state.sends++
	if state.sends-state.ackedSends >= update.MaxBaseAge {
		state.ackedVersion = 0
	}
	p.Record(sentRecord{slot, version, state.sends})
	return true
}

func (p *Peer) writeUpdate(slot int, seq connection.Seq, state *slotState, avatar int32) bool {
	s := p.sender
	newest := &s.latest[avatar]
	behind := newest.version - state.ackedVersion // in updates
	back := markOf(seq).since(state.acked)        // in packets
	if state.ackedVersion == 0 || seq-back < p.Floor() || behind >= update.MaxBaseAge || state.sends-state.ackedSends >= update.MaxBaseAge {
		if newest.shared {
			return p.encoder.Full(slot, s.shared[avatar].id, &s.shared[avatar].whole)
		}
		whole := s.format.Delta(nil, s.logs[avatar].update(newest.version))
		return p.encoder.Full(slot, s.world.ID(avatar), &whole)
	}
	if state.acked == state.last {
		back = 0
	}
	switch {
	case behind == 1:
		return p.encoder.Relative(slot, back, &newest.delta)
	case newest.shared && behind-2 < sharedBases:
		return p.encoder.Relative(slot, back, &s.shared[avatar].older[behind-2])
	}
	log := s.logs[avatar]
	delta := s.format.Delta(log.update(state.ackedVersion), log.update(newest.version))
	return p.encoder.Relative(slot, back, &delta)
}

// Add implements [interest.Stream].
func (p *Peer) Add(avatar int32) (int32, bool) {
	slot, ok := p.view.Take(avatar)
	if ok {
		if int(slot) == len(p.slots) {
			p.slots = append(p.slots, slotState{})
			p.left = append(p.left, 0)
		}
		p.slots[slot].acked = p.newest // so acks about the slot's last avatar are ignored
		p.queue.Push(slot, p.sender.host.Now, interest.Urgent)
	}
	return slot, ok
}

// Drop implements [interest.Stream].
func (p *Peer) Drop(slot int32) {
	if p.slots[slot].last == 0 {
		p.release(slot)
	} else {
		p.left[slot] = p.sender.host.Now
		p.queue.Push(slot, p.sender.host.Now, interest.Urgent)
	}
}

func (p *Peer) release(slot int32) {
	p.slots[slot] = slotState{}
	p.queue.Remove(slot)
	p.view.Release(slot)
}

// Arrived implements [connection.Stream]. It leaves the work to the next packet, which needs the same memory.
func (p *Peer) Arrived(seq connection.Seq, records []sentRecord) {
	p.acks = append(p.acks, ack{seq, records})
}

func (p *Peer) takeAcks() {
	if len(p.acks) == 0 {
		return
	}
	// Reading the slots in order is quicker than waiting for each as it is needed.
	const slotsPerCacheLine, worthFetching = 4, 256
	var sum uint32
	for slot := 0; slot < min(len(p.slots), worthFetching); slot += slotsPerCacheLine {
		sum += p.slots[slot].ackedVersion + uint32(p.view.Avatars[slot])
	}
	p.prefetched = sum
	for _, a := range p.acks {
		p.acknowledge(a.seq, a.records)
	}
	p.acks = p.acks[:0]
}

func (p *Peer) acknowledge(seq connection.Seq, records []sentRecord) {
	for _, r := range records {
		switch state := &p.slots[r.slot]; {
		case state.last == 0 || markOf(seq).since(state.acked) <= 0: // a later packet was acknowledged, or it is about the slot's last avatar
		case r.version == 0:
			p.release(r.slot)
		default:
			state.acked = markOf(seq)
			state.ackedVersion = r.version
			state.ackedSends = r.sends
		}
	}
}

// Overdue implements [connection.Stream]. It queues again each slot whose latest record was in the packet.
func (p *Peer) Overdue(seq connection.Seq, records []sentRecord) {
	now := p.sender.host.Now
	for _, r := range records {
		switch state := &p.slots[r.slot]; {
		case state.last != markOf(seq):
		case p.view.Avatars[r.slot] == connection.Empty && now-p.left[r.slot] > p.sender.set.Timeout():
			p.release(r.slot) // the receiver has dropped it by itself
		default:
			p.queue.Push(r.slot, now, interest.FarOff)
		}
	}
}

// Resend implements [connection.Stream].
func (p *Peer) Resend() {
	for slot, avatar := range p.view.Avatars {
		if avatar != connection.Empty {
			p.queue.Push(int32(slot), p.sender.host.Now, interest.FarOff)
		}
	}
}
