package snapshot

import (
	"cmp"
	"slices"

	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/parity"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/packet"
)

// A writer is the scratch space in which one peer at a time makes a packet.
type writer struct {
	envelope  packet.Envelope
	header    packet.Header
	reference packet.Stamp
	listed    uint64 // the ticks of the header's bases
	parity    []byte

	lanes                    []byte
	lastSegment              int
	messageBytes, modelBytes int

	body
	queues [queues][]uint64

	// For coding records.
	key     recordKey
	arena   arena
	coder   entropy.Coder
	history field.History
	bits    bitio.Writer

	// For what a peer does between packets.
	solver parity.Solver
	hope   hope
	replay replay
}

// appendPacket appends a peer's next packet, unless nothing of use fits in the budget.
func (w *writer) appendPacket(p *Peer, buf []byte, budget int) []byte {
	const (
		leastBody = 2 // bytes after the header
		runBytes  = 4 // about the most that a run of bases takes
	)
	s := p.sender
	_, next := p.Next(0)
	w.envelope = packet.Envelope{
		Number: next.Number, Hello: next.Hello, ID: next.ID, Unchecked: s.options.NoChecksum,
		Protected: p.chain.on && p.chain.parts > 0,
	}
	w.header = packet.Header{
		Bases: w.header.Bases, Stamp: packet.Stamp{Tick: p.tick, Time: s.line.Time(0)},
		Delay: next.Delay, OverDelta: p.reportedSaving(), HasDigest: p.extras.digest,
	}
	if !next.Hello { // whose entities are all whole
		w.header.Model = p.models.inUse.hash()
	}
	w.listBases(p, min(max((budget-s.widest)/2/runBytes, 2), packet.MaxBaseRuns))

	room := budget - packet.MaxOverhead
	spare := room - w.startBody(s.schema).Size() - leastBody
	if spare < 0 {
		return buf
	}
	w.writeParity(p, spare, budget)
	w.writeLanes(p, spare-len(w.envelope.Parity))
	w.writeBody(p, room-len(w.envelope.Parity)-len(w.envelope.Lanes))
	if len(w.items) == 0 && len(w.envelope.Lanes) == 0 && (p.order.left() > 0 || p.phase == started) {
		return buf
	}
	out := w.envelope.Append(buf)
	w.commit(p, &next, len(out)-len(buf))
	return out
}

// writeParity leaves the packet without any if that would crowd out its own entities.
func (w *writer) writeParity(p *Peer, spare, budget int) {
	if !w.envelope.Protected {
		return
	}
	code, size := p.parity.Plan(p.chain.parts)
	if p.extras.packets > 1 {
		code, size = p.parity.PlanWidest()
	}
	if size > spare/2 || spare-size < p.sender.widest && budget >= connection.MinPacket {
		return
	}
	w.parity = slices.Grow(w.parity[:0], size)[:size]
	p.parity.Sum(w.parity, code)
	w.envelope.Code, w.envelope.Parity = code, w.parity
}

// commit notes that the packet has been sent.
func (w *writer) commit(p *Peer, next *connection.Header, size int) {
	e := &w.envelope
	updates := 0
	for i := range w.items {
		s := &p.slots.all[w.items[i].slot]
		s.sent |= 1
		s.sentTick = p.tick
		s.flags &^= news
		if s.inView {
			s.sentChange = s.entity.change
			s.flags |= told
			updates++
		}
	}
	p.order.next += len(w.items)
	p.extras.saving = cmp.Or(w.header.OverDelta, p.extras.saving)

	sent := sentPacket{Stamp: w.header.Stamp, all: w.outline.All, share: 1, code: e.Code, protected: e.Protected, hello: e.Hello}
	if !sent.all {
		sent.share = float32(len(w.items)) / float32(max(len(p.order.slots), 1))
	}
	if p.chain.first < p.sent.tickFirst {
		sent.needsFrom, sent.needsTo = p.sent.previousFirst, p.sent.tickFirst
	}
	p.sent.add(sent, w.outline.Runs)
	for i := range w.changes {
		if c := &w.changes[i].Change; c.Kind == packet.OldBase {
			p.holdOldBase(c)
		}
	}
	if e.Protected {
		p.parity.Add(e.Body)
	} else {
		p.parity.Add(nil)
	}
	p.phase, p.sentAt = started, p.sender.host.Now
	p.Sent(next, updates, w.count(p, size), size)
}

// count adds the packet to the peer's sums, and returns the bytes of its payload.
func (w *writer) count(p *Peer, size int) int {
	const keep = 1 - 1.0/256
	e := &w.envelope
	bytes := len(e.Body) - w.headerEnd/8
	asDelta := w.deltaSize - w.headerEnd/8
	p.payload = keep*p.payload + float64(bytes)
	p.deltaPayload = keep*p.deltaPayload + float64(asDelta)
	p.extras.bytes += bytes
	p.extras.asDelta += asDelta
	p.models.saved += int64(asDelta - bytes)
	p.models.spent += int64(w.modelBytes)

	// A header does not end on a byte, so the bits that are left over count with the next one.
	p.headerBits += e.HeaderBits() + w.headerEnd - int(e.Lead())
	header := p.headerBits / 8
	p.headerBits %= 8
	return size - header - len(e.Lanes) + w.messageBytes
}
