package snapshot

import (
	"encoding/binary"
	"math"
	"time"

	"github.com/mlreckon/mlreckon/internal/fifo"
	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/interest"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
)

const (
	// historyTicks is how many acknowledged ticks of each slot a packet tries to build on.
	historyTicks = entropy.Depth + 2
	// silentPeriod is the time between the snapshots of a peer that has stopped acknowledging.
	silentPeriod = 250 * time.Millisecond
	// modelPatience is how many ticks a model waits behind snapshots that use up the budget.
	modelPatience = 4
	// modelIDSize is the bytes at the end of an ack that name the receiver's model.
	modelIDSize = 4
)

// A Peer writes the packets for one receiver.
type Peer struct {
	connection.Outbound[blocks]
	sender *Sender
	view   interest.View
	links  []link // by slot
	slots  map[uint64]int32
	awake  []uint64 // a bit for each slot
	alarms []byte   // by slot: the alarmAt of the tick that ends its sleep, or 0

	tick uint32 // that the links' marks count from
	// This tick's slots are sent from the cursor on, and round to where it began.
	// So a tight budget sends first those that have waited longest.
	cursor, left int32
	due          bool // a packet is, even with no slot to send
	sentAt       time.Duration
	sentTick     uint32

	log     fifo.Queue[sent] // the packets of the last window; the last is the newest
	lastSeq connection.Seq

	schema, model upload
	modelTick     uint32 // of its last packet
	clientModel   uint32 // the hash of the model that the receiver is known to hold
	hearsModel    bool   // the receiver's acks say that
	confirmed     bool   // the receiver has been heard from

	payload, deltaPayload float64 // recent sums, the second as if there were no model
}

type sent struct {
	tick          uint32
	from, to      int32
	acked, usable bool // the second if the receiver had the schema to read it
}

// Join returns a new peer.
func (s *Sender) Join() *Peer {
	p := &Peer{sender: s, slots: make(map[uint64]int32), tick: s.line.tick}
	p.Outbound, p.view = connection.Open[blocks](s.host, p), s.world.NewView(p)
	p.Checksummed = true
	p.schema.start(s.schema.file)
	return p
}

// View returns what the peer sees.
func (p *Peer) View() *interest.View { return &p.view }

// CatchUp updates the view, and queues the newest snapshot if it has not yet.
func (p *Peer) CatchUp() {
	s := p.sender
	p.view.Update()
	ticks := s.line.tick - p.tick
	if ticks == 0 {
		return
	}
	p.advance(ticks)
	if p.left == 0 {
		p.cursor = 0
	}
	p.left, p.due = int32(len(p.links)), true
	for p.log.Len() > 0 && p.tick-p.log.All()[0].tick >= window {
		p.log.Pop(1)
	}
	if p.lastSeq > 0 && p.tick-p.sentTick >= 1<<(tickBits-2) { // too far for the receiver to count
		p.Refresh()
	}
	p.schema.retry()
	if s.model != nil && (p.model.data == nil || p.model.hash != s.model.Hash()) {
		p.model.start(file{s.model.Bytes(), s.model.Hash()})
	}
}

// AppendPacket appends one packet within the budget, if one is due and fits.
func (p *Peer) AppendPacket(buf []byte, budget int) []byte {
	p.CatchUp()
	p.Poll()
	s, budget := p.sender, min(budget, p.sender.host.MTU)
	switch {
	case s.line.tick != p.sentTick && p.Silent() && s.host.Now-p.sentAt < silentPeriod, s.line.known == 0:
		return buf
	case p.schema.waiting() && p.due:
		return p.appendFile(buf, budget, schemaPacket, &p.schema)
	}
	// A receiver may hold the model already, so the first ack is waited for.
	if p.model.waiting() && s.model != nil && p.confirmed && !p.hasModel() && p.modelTick != p.tick &&
		(!p.due || p.tick-p.modelTick >= modelPatience) {
		if packet := p.appendFile(buf, budget, modelPacket, &p.model); len(packet) > len(buf) {
			p.modelTick = p.tick
			return packet
		}
	}
	if !p.due && !p.Paused() {
		return buf
	}
	return p.appendSnapshot(buf, budget)
}

func (p *Peer) hasModel() bool {
	m := p.sender.model
	return m != nil && (p.clientModel == m.Hash() || !p.hearsModel && p.model.complete())
}

func (p *Peer) appendSnapshot(buf []byte, budget int) []byte {
	s := p.sender
	w := s.writers.Get()
	defer s.writers.Put(w)
	h := &w.header
	*h = header{tick: p.tick, from: p.cursor, to: min(p.cursor+p.left, int32(len(p.links))), runs: h.runs[:0]}
	h.Header = p.next()
	if p.lastSeq%16 == 0 && p.deltaPayload > 0 {
		h.overDelta = uint8(min(max(savingUnit*p.overDelta()+0.5, 1), math.MaxUint8))
	}
	p.listBases(w)
	w.buf = h.append(w.buf[:0]) // at its longest
	room := budget - len(w.buf)
	if w.fill(p, room, p.hasModel()); room < 0 || h.to == h.from && p.left > 0 {
		return buf
	}

	key := uint32(h.ID) ^ s.schema.file.hash
	byDelta, byEntropy := w.sizes()
	if h.hasChanges = w.changes.Len() > 0; p.hasModel() && byEntropy <= byDelta {
		h.kind, key = entropyPacket, key^s.model.Hash()
	}
	packet := h.append(buf)
	payloadAt := len(packet)
	packet = w.appendPayload(packet)
	seal(packet[len(buf):], key)

	if p.left, p.cursor = p.left-(h.to-h.from), h.to; int(p.cursor) == len(p.links) {
		p.cursor = 0
	}
	p.due = p.left > 0
	const keep = 1 - 1.0/256
	p.payload, p.deltaPayload = keep*p.payload+float64(len(packet)-payloadAt), keep*p.deltaPayload+float64(byDelta)
	p.sent(h, len(w.records)+w.wholes, len(packet)-payloadAt, len(packet)-len(buf))
	return packet
}

// next returns the next packet's header. A receiver cannot start without the
// schema, so every packet is a hello until that has arrived.
func (p *Peer) next() connection.Header {
	_, h := p.Next(p.sender.line.time(0))
	h.Hello = h.Hello || !p.schema.complete()
	return h
}

// listBases lists in the header the acknowledged packets that the next one builds on.
func (p *Peer) listBases(w *writer) {
	w.coverage.reset()
	log, next, covered := p.log.All(), run{}, 0
	// A packet that is a window behind the receiver's newest is forgotten, so leave room for overtaking.
	oldest := max(p.Floor(), p.lastSeq-connection.Window*3/4, p.lastSeq-connection.Seq(len(log))+1)
	for seq := p.lastSeq; seq >= oldest && covered <= historyTicks*len(p.links); seq-- {
		packet := &log[len(log)-1-int(p.lastSeq-seq)]
		age := p.tick - packet.tick
		if age > maxAge || len(w.header.runs) == maxRuns {
			break
		}
		if packet.acked && packet.usable && age > 0 {
			next.used, covered = next.used+1, covered+int(packet.to-packet.from)
			w.coverage.spans = append(w.coverage.spans, span{uint8(age), packet.from, packet.to})
			continue
		}
		if next.used > 0 {
			w.header.runs, next = append(w.header.runs, next), run{}
		}
		next.skipped++
	}
	if next.used > 0 {
		w.header.runs = append(w.header.runs, next)
	}
}

func (p *Peer) sent(h *header, updates, payload, size int) {
	p.lastSeq, p.sentAt, p.sentTick = p.lastSeq+1, p.sender.host.Now, p.tick
	p.log.Push(sent{tick: p.tick, from: h.from, to: h.to, usable: p.schema.complete()})
	p.Sent(&h.Header, updates, payload, size)
}

// logged returns a packet of the last window, or nil.
func (p *Peer) logged(seq connection.Seq) *sent {
	if i := p.log.Len() - 1 - int(p.lastSeq-seq); i >= 0 {
		return &p.log.All()[i]
	}
	return nil
}

// Ack takes in the bytes of [Receiver.AppendAck], which arrived at now.
func (p *Peer) Ack(now time.Duration, ack []byte) error {
	end := max(len(ack)-modelIDSize, 0)
	if err := p.Outbound.Ack(now, ack[:end]); err != nil {
		return err
	}
	p.clientModel, p.hearsModel = binary.LittleEndian.Uint32(ack[end:]), true
	return nil
}

// SetClientModel says which model the receiver holds.
func (p *Peer) SetClientModel(hash uint32) { p.clientModel = hash }

// Arrived implements [connection.Stream].
func (p *Peer) Arrived(seq connection.Seq, files []blocks) {
	if packet := p.logged(seq); packet != nil {
		packet.acked = true
	}
	p.confirmed = true
	for _, b := range files {
		b.mark(arrived)
	}
}

// Overdue implements [connection.Stream]. A lost snapshot is not sent again.
func (p *Peer) Overdue(_ connection.Seq, files []blocks) {
	for _, b := range files {
		b.mark(unsent)
	}
}

// Resend implements [connection.Stream].
func (p *Peer) Resend() {
	if p.schema.start(p.sender.schema.file); p.hearsModel {
		p.model = upload{} // sent again only if the receiver's acks show that it has lost it
	}
}

// Stats returns the totals so far, and the connection's present state.
func (p *Peer) Stats() connection.Stats {
	stats := p.Outbound.Stats()
	stats.Backlog, stats.OverDelta = int(p.left), p.overDelta()
	return stats
}

func (p *Peer) overDelta() float64 {
	if p.deltaPayload == 0 {
		return 1
	}
	return p.payload / p.deltaPayload
}
