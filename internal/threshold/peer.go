package threshold

import (
	"cmp"
	"time"

	"github.com/mlreckon/mlreckon/internal/connection"
	"github.com/mlreckon/mlreckon/internal/interest"
	"github.com/mlreckon/mlreckon/internal/update"
)

// A Peer writes the packets for one receiver.
type Peer struct {
	connection.Outbound[record]
	sender  *Sender
	view    interest.View
	queue   interest.Queue
	links   []link // by slot
	encoder update.Encoder
}

// A link is what a peer has been sent in one slot. It is zero until something is.
type link struct {
	firstSeq, lastSeq, ackedSeq connection.Seq
	left                        time.Duration // when its avatar was dropped
	sends, ackedSends           uint32
	ackedVersion                uint32
}

// A record is what a packet said about one slot.
type record struct {
	slot    int32
	version uint32 // 0 for a removal
	sends   uint32
}

// Join returns a new peer.
func (s *Sender) Join() *Peer {
	p := &Peer{sender: s, encoder: update.NewEncoder(&s.format)}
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
	s, behind := p.sender, p.view.Update()
	now, tick := s.host.Now, s.world.Tick()
	switch slotOf := p.view.SlotOf(); {
	case behind == 0:
	case behind == 1 && slotOf != nil:
		for _, avatar := range s.changed {
			if int(avatar) < len(slotOf) && slotOf[avatar] > 0 {
				p.queue.Push(slotOf[avatar]-1, now, s.news[avatar].level())
			}
		}
	default:
		for slot, avatar := range p.view.Avatars {
			if avatar != connection.Empty && s.news[avatar].age(tick) < behind {
				p.queue.Push(int32(slot), now, s.news[avatar].level())
			}
		}
	}
}

// AppendPacket appends one packet within the budget, if one is due and fits.
func (p *Peer) AppendPacket(buf []byte, budget int) []byte {
	p.CatchUp()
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
	l.firstSeq, l.lastSeq = cmp.Or(l.firstSeq, seq), seq
	l.sends++
	p.Record(record{slot, version, l.sends})
	return true
}

func (p *Peer) writeUpdate(slot int, seq connection.Seq, l *link, avatar int32) bool {
	s := p.sender
	newest := &s.latest[avatar]
	behind := newest.version - l.ackedVersion
	if l.ackedSeq < p.Floor() || behind >= update.MaxBaseAge || l.sends-l.ackedSends >= update.MaxBaseAge {
		whole := s.format.Delta(nil, s.logs[avatar].update(newest.version))
		return p.encoder.Full(slot, s.world.ID(avatar), &whole)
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

// Add implements [interest.Stream].
func (p *Peer) Add(avatar int32) (int32, bool) {
	slot, ok := p.view.Take(avatar)
	if ok {
		if int(slot) == len(p.links) {
			p.links = append(p.links, link{})
		}
		p.queue.Push(slot, p.sender.host.Now, interest.Urgent)
	}
	return slot, ok
}

// Drop implements [interest.Stream].
func (p *Peer) Drop(slot int32) {
	if l := &p.links[slot]; l.lastSeq == 0 {
		p.release(slot)
	} else {
		l.left = p.sender.host.Now
		p.queue.Push(slot, l.left, interest.Urgent)
	}
}

func (p *Peer) release(slot int32) {
	p.links[slot] = link{}
	p.queue.Remove(slot)
	p.view.Release(slot)
}

// Arrived implements [connection.Stream].
func (p *Peer) Arrived(seq connection.Seq, records []record) {
	for _, r := range records {
		switch l := &p.links[r.slot]; {
		case l.firstSeq == 0 || seq < l.firstSeq: // about the slot's last avatar
		case r.version == 0:
			p.release(r.slot)
		case seq > l.ackedSeq:
			l.ackedSeq, l.ackedVersion, l.ackedSends = seq, r.version, r.sends
		}
	}
}

// Overdue implements [connection.Stream]. It queues again each slot whose latest news was in the packet.
func (p *Peer) Overdue(seq connection.Seq, records []record) {
	now := p.sender.host.Now
	for _, r := range records {
		switch l := &p.links[r.slot]; {
		case l.lastSeq != seq:
		case p.view.Avatars[r.slot] == connection.Empty && now-l.left > p.sender.set.Timeout():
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
