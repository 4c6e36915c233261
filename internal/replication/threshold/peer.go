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
	connection.Outbound[record]
	sender  *Sender
	view    interest.View
	queue   interest.Queue
	links   []link          // by slot
	left    []time.Duration // by slot: when its avatar was dropped
	acks    []ack           // not yet taken in
	newest  mark            // of the packets sent
	touched uint32          // keeps the reads that fetch memory early
	encoder update.Encoder
	format  uint32 // of the sender's, the one that the peer writes
}

// A link is what a peer has been sent in one slot. It is small because a peer's
// time goes mostly to waiting for memory.
type link struct {
	last, acked       mark   // packets; last is 0 until the slot's avatar is in one
	ackedVersion      uint32 // 0 if there is none to build on
	sends, ackedSends uint16
}

// A mark is the low bits of a packet's place, and never 0.
type mark uint32

func markOf(seq connection.Seq) mark { return mark(seq)<<1 | 1 }

// since returns how many packets came after an earlier one, up to m.
func (m mark) since(earlier mark) connection.Seq { return connection.Seq(int32(m-earlier) >> 1) }

// A record is what a packet said about one slot.
type record struct {
	slot    int32
	version uint32 // 0 for a removal
	sends   uint16
}

// An ack is a packet that has arrived. Its records are valid until another packet is begun.
type ack struct {
	seq     connection.Seq
	records []record
}

// Join returns a new peer.
func (s *Sender) Join() *Peer {
	s.joined++
	p := &Peer{sender: s, format: s.formats, newest: markOf(0), encoder: update.NewEncoder(&s.format)}
	p.Outbound, p.view = connection.Open[record](s.host, p), s.world.NewView(p)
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
	s, behind := p.sender, p.view.Update()
	switch slotOf := p.view.SlotOf(); {
	case behind == 0:
	case behind == 1 && slotOf != nil:
		for _, avatar := range s.changed {
			if int(avatar) < len(slotOf) && slotOf[avatar] > 0 {
				p.queue.Push(slotOf[avatar]-1, s.host.Now, s.news[avatar].level())
			}
		}
	default:
		p.queueNews(behind)
	}
}

// queueNews queues the slots whose avatar got an update in the last few ticks.
// Which did is a coin toss, so they are first found without branching on it.
func (p *Peer) queueNews(ticks uint64) {
	s, avatars := p.sender, p.view.Avatars
	now, tick, news := s.host.Now, s.world.Tick(), s.news
	for from := 0; from < len(avatars); from += 64 {
		var found uint64
		for i, avatar := range avatars[from:min(from+64, len(avatars))] {
			found |= (news[avatar&^(avatar>>31)].age(tick) - ticks) &^ uint64(avatar) >> 63 << (i & 63)
		}
		var touched uint32
		for rest := found; rest != 0; rest &= rest - 1 {
			touched += s.latest[avatars[from+bits.TrailingZeros64(rest)]].touch()
		}
		for p.touched = touched; found != 0; found &= found - 1 {
			slot := from + bits.TrailingZeros64(found)
			p.queue.Push(int32(slot), now, news[avatars[slot]].level())
		}
	}
}

// AppendPacket appends one packet within the budget, if one is due and fits.
func (p *Peer) AppendPacket(buf []byte, budget int) []byte {
	if p.CatchUp(); p.format != p.sender.formats {
		p.format = p.sender.formats
		p.Refresh()
		p.Resend()
	}
	due := p.Poll()
	if !due && p.queue.Len() == 0 {
		return buf
	}
	s, slots := p.sender, len(p.links)
	if s.noFacing {
		slots++
	}
	seq, header := p.Next(s.present)
	p.encoder.Begin(buf, min(budget, s.host.MTU), &header, slots)
	records, updates := 0, 0
	for ; p.queue.Len() > 0; records++ {
		slot := p.queue.First()
		if !p.write(slot, seq) {
			break
		}
		if p.queue.Remove(slot); p.view.Avatars[slot] != connection.Empty {
			updates++
		}
	}
	packet, payload := p.encoder.End()
	if size := len(packet) - len(buf); records > 0 || due && size <= budget {
		p.Sent(&header, updates, payload, size)
		p.newest = markOf(seq)
		return packet
	}
	return buf
}

// write adds a slot's latest state to packet seq, and reports whether it fitted.
func (p *Peer) write(slot int32, seq connection.Seq) bool {
	l, avatar := &p.links[slot], p.view.Avatars[slot]
	var version uint32
	switch {
	case avatar == connection.Empty:
		if !p.encoder.Removal(int(slot)) {
			return false
		}
	case p.writeUpdate(int(slot), seq, l, avatar):
		version = p.sender.latest[avatar].version
	default:
		return false
	}
	l.last = markOf(seq)
	if l.sends++; l.sends-l.ackedSends >= update.MaxBaseAge {
		l.ackedVersion = 0
	}
	p.Record(record{slot, version, l.sends})
	return true
}

func (p *Peer) writeUpdate(slot int, seq connection.Seq, l *link, avatar int32) bool {
	s := p.sender
	newest := &s.latest[avatar]
	behind, back := newest.version-l.ackedVersion, markOf(seq).since(l.acked)
	if l.ackedVersion == 0 || seq-back < p.Floor() || behind >= update.MaxBaseAge || l.sends-l.ackedSends >= update.MaxBaseAge {
		if newest.shared {
			return p.encoder.Full(slot, s.shared[avatar].id, &s.shared[avatar].whole)
		}
		whole := s.format.Delta(nil, s.logs[avatar].update(newest.version))
		return p.encoder.Full(slot, s.world.ID(avatar), &whole)
	}
	if l.acked == l.last {
		back = 0
	}
	switch {
	case behind == 1:
		return p.encoder.Relative(slot, back, &newest.delta)
	case newest.shared && behind-2 < sharedBases:
		return p.encoder.Relative(slot, back, &s.shared[avatar].older[behind-2])
	}
	log := s.logs[avatar]
	delta := s.format.Delta(log.update(l.ackedVersion), log.update(newest.version))
	return p.encoder.Relative(slot, back, &delta)
}

// Add implements [interest.Stream].
func (p *Peer) Add(avatar int32) (int32, bool) {
	slot, ok := p.view.Take(avatar)
	if ok {
		if int(slot) == len(p.links) {
			p.links, p.left = append(p.links, link{}), append(p.left, 0)
		}
		p.links[slot].acked = p.newest // so acks about the slot's last avatar are ignored
		p.queue.Push(slot, p.sender.host.Now, interest.Urgent)
	}
	return slot, ok
}

// Drop implements [interest.Stream].
func (p *Peer) Drop(slot int32) {
	if p.links[slot].last == 0 {
		p.release(slot)
	} else {
		p.left[slot] = p.sender.host.Now
		p.queue.Push(slot, p.sender.host.Now, interest.Urgent)
	}
}

func (p *Peer) release(slot int32) {
	p.links[slot] = link{}
	p.queue.Remove(slot)
	p.view.Release(slot)
}

// Arrived implements [connection.Stream]. It leaves the work to the next packet, which needs the same memory.
func (p *Peer) Arrived(seq connection.Seq, records []record) {
	p.acks = append(p.acks, ack{seq, records})
}

func (p *Peer) takeAcks() {
	if len(p.acks) == 0 {
		return
	}
	// Reading the links in order is quicker than waiting for each as it is needed.
	const linksPerLine, worthFetching = 4, 256
	var touched uint32
	for slot := 0; slot < min(len(p.links), worthFetching); slot += linksPerLine {
		touched += p.links[slot].ackedVersion + uint32(p.view.Avatars[slot])
	}
	p.touched = touched
	for _, a := range p.acks {
		p.acknowledge(a.seq, a.records)
	}
	p.acks = p.acks[:0]
}

func (p *Peer) acknowledge(seq connection.Seq, records []record) {
	for _, r := range records {
		switch l := &p.links[r.slot]; {
		case l.last == 0 || markOf(seq).since(l.acked) <= 0: // old news, or about the slot's last avatar
		case r.version == 0:
			p.release(r.slot)
		default:
			l.acked, l.ackedVersion, l.ackedSends = markOf(seq), r.version, r.sends
		}
	}
}

// Overdue implements [connection.Stream]. It queues again each slot whose latest news was in the packet.
func (p *Peer) Overdue(seq connection.Seq, records []record) {
	now := p.sender.host.Now
	for _, r := range records {
		switch l := &p.links[r.slot]; {
		case l.last != markOf(seq):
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
