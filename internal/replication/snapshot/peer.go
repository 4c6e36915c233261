package snapshot

import (
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/interest"
	"github.com/mlreckon/mlreckon/internal/replication/parity"
)

// silentPeriod is the time between the snapshots of a peer that has stopped acknowledging.
const silentPeriod = 250 * time.Millisecond

// A Peer writes the packets for one receiver.
type Peer struct {
	connection.Outbound[sentSegment]
	sender *Sender
	view   interest.View
	joined time.Duration // on the connections' clock

	tick   uint32 // that the masks count from
	phase  phase
	sentAt time.Duration

	slots  slots
	order  order
	holds  []hold
	sent   sentLog
	chain  chain
	parity parity.Encoder
	lanes  lanes
	models peerModels
	extras extras

	// Recent sums of the bytes of snapshots, the second as if there were no model.
	payload, deltaPayload float64
	headerBits            int // counted in no byte of the totals yet
}

// A phase is how far a peer has got with the newest snapshot.
type phase uint8

const (
	joined  phase = iota // there has been none since the peer joined
	skipped              // it is not to be sent
	caughtUp
	opened  // its coding is chosen
	started // a packet of it has gone
)

// Join returns a new peer.
func (s *Sender) Join() *Peer {
	p := &Peer{sender: s, tick: s.line.Tick}
	p.Outbound = connection.Open[sentSegment](&s.host, p)
	p.Checksummed = true
	p.DelayEvery = 128
	p.view = s.world.NewView(p)
	p.slots.byID = make(map[uint64]int32)
	p.order = order{rationed: true, interval: 1}
	p.models.inUse = s.models.delta
	p.lanes.startSchema(s.schema)
	s.peers = append(s.peers, p)
	s.asked.Store(true)
	return p
}

// View returns what the peer sees.
func (p *Peer) View() *interest.View { return &p.view }

// CatchUp updates the view, and queues the newest snapshot if it has not yet.
func (p *Peer) CatchUp() {
	ticks := p.sender.line.Tick - p.tick
	if ticks == 0 {
		return
	}
	if p.phase >= opened {
		p.order.close()
	}
	p.view.Update()
	p.advance(ticks)
	p.phase = caughtUp
}

// AppendPacket appends one packet within the budget, if one is due and fits.
func (p *Peer) AppendPacket(buf []byte, budget int) []byte {
	s := p.sender
	if !s.asked.Load() { // a load alone leaves the line in every core's cache
		s.asked.Store(true)
	}
	p.CatchUp()
	if p.phase == caughtUp {
		p.open()
	}
	if p.phase <= skipped || p.phase == started && p.order.left() == 0 && !p.lanes.urgent() {
		return buf
	}
	w := s.writers.Get()
	defer s.writers.Put(w)
	return w.appendPacket(p, buf, min(budget, s.host.MTU))
}

// open makes the choices that hold for all the packets of the newest snapshot.
func (p *Peer) open() {
	now := p.sender.host.Now
	if p.sent.last() == 0 {
		p.joined = now
	}
	p.Poll()
	p.releaseMessages()
	if p.Silent() && now-p.sentAt < silentPeriod {
		p.phase = skipped
		return
	}
	p.phase = opened
	p.sent.open(p)
	p.lanes.open(p.sender.host.MTU)
	p.chooseModel()
	p.chooseCoding()
	p.extras.open(p)
	p.applyHolds()
	if p.order.rationed {
		p.prioritise()
	}
}

// Own gives the peer some entities, which it is always sent, first, and with the fields that are for the owner only. It never fails.
func (p *Peer) Own(ids []uint64) error {
	p.view.SetOwned(ids)
	return nil
}

// Ack takes in the bytes of an ack, which arrived at now.
func (p *Peer) Ack(now time.Duration, bytes []byte) error {
	ack := &p.sent.ack
	if err := ack.Read(bytes); err != nil {
		return err
	}
	newest, awaited := p.Awaited(ack.Newest)
	if !awaited {
		return nil
	}
	now = p.sender.connectionTime(now)
	p.lanes.confirm(newest, ack.Runs)
	p.lanes.doubting = !p.sender.options.NoChecksum
	// Oldest first, as each packet may build on the one before.
	seq := newest + 1
	for _, n := range ack.Runs {
		seq -= connection.Seq(n)
	}
	for i, run := range slices.Backward(ack.Runs) {
		end := seq + connection.Seq(run)
		for seq = max(seq, p.Oldest()); i%2 == 0 && seq < min(end, newest); seq++ {
			p.Acknowledge(now, seq)
		}
		seq = end
	}
	p.AcknowledgeNewest(now, newest, ack.Held)
	p.lanes.doubting = false
	if sent := p.sent.find(newest); ack.NamesModels && sent != nil {
		p.models.hear(ack, newest, sent.hello)
	}
	return nil
}

// Delivered takes in a game's own ack.
func (p *Peer) Delivered(now time.Duration, number uint16) {
	p.Outbound.Delivered(p.sender.connectionTime(now), number)
}

// Arrived implements [connection.Stream].
func (p *Peer) Arrived(seq connection.Seq, segments []sentSegment) {
	for _, segment := range segments {
		p.lanes.acknowledged(seq, segment)
	}
	p.noteArrival(seq)
}

// Overdue implements [connection.Stream]. Only what was in a packet's lanes is sent again.
func (p *Peer) Overdue(seq connection.Seq, segments []sentSegment) {
	for _, segment := range segments {
		p.lanes.lost(segment)
	}
	p.hurryLost(seq)
}

// Resend implements [connection.Stream].
func (p *Peer) Resend() { p.lanes.startSchema(p.sender.schema) }

// Stats returns the totals so far, and the connection's present state.
func (p *Peer) Stats() connection.Stats {
	stats := p.Outbound.Stats()
	stats.Backlog = p.order.left()
	stats.OverDelta = p.overDelta()
	stats.MissedMessages = p.lanes.outbox.refused
	stats.ModelBytes = p.models.spent
	return stats
}

func (p *Peer) overDelta() float64 {
	if p.deltaPayload == 0 {
		return 1
	}
	return p.payload / p.deltaPayload
}
