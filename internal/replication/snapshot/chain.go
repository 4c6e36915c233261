package snapshot

import (
	"math"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/connection"
	"github.com/mlreckon/mlreckon/internal/replication/parity"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/replica"
)

// A chain is packets that each build on the one before, acknowledged or not.
//
// Building only on acknowledged packets pays for the same movement again on every tick of a round trip.
// A chain pays once, and adds parity. If that fails to repair a loss, a new chain starts from what was applied.
type chain struct {
	on    bool
	parts int // of its parity; 0 for none

	// Packets from this one on are built on without an ack. It is the first of a tick.
	first     connection.Seq
	firstTick uint32
	unapplied connection.Seq // the first of them that is not known to be applied

	// After a long stall, no chain starts until this packet or a later one has arrived.
	restUntil connection.Seq

	lag    float64 // the usual age of the newest acknowledged tick
	losses lossPattern
	judged connection.Seq // the last packet that the pattern has taken in
}

// assumedTicks returns the mask of the ticks on the chain.
func (c *chain) assumedTicks(tick uint32) uint64 {
	return replica.NewerThan(int(min(tick-c.firstTick+1, window)))
}

// chooseCoding decides what the packets of the newest snapshot build on.
func (p *Peer) chooseCoding() {
	c := &p.chain
	wasOn := c.on
	c.on = false
	if !p.sender.models.engineDeltas && p.measureLink() {
		c.parts, c.on = c.losses.parts(p.sender.Period())
		c.on = c.on && p.chainPays(wasOn)
	}
	broken := c.on && wasOn && p.chainBroken()
	if broken && p.stalledLong() {
		c.restUntil = p.sent.tickFirst
	}
	c.on = c.on && p.sent.newestArrived >= c.restUntil
	if !c.on || !wasOn || broken {
		c.first, c.firstTick = p.sent.tickFirst, p.tick
		c.unapplied = c.first
	}
}

// measureLink takes in the latest acks, and reports whether they come steadily enough for a chain.
func (p *Peer) measureLink() bool {
	c, l := &p.chain, &p.sent
	newest := l.find(l.newestArrived)
	if newest == nil || l.newestArrived < l.floor || !p.lanes.hasSchema() {
		return false
	}
	if c.judged < l.dropped {
		c.judged = l.dropped
		c.losses.startOutage()
	}
	// The packets of one tick overtake each other, so one is missing only once a later tick has arrived.
	for ; l.find(c.judged+1).Tick != newest.Tick; c.judged++ {
		c.losses.observe(!l.find(c.judged + 1).arrived)
	}
	const lagMemory, longestAckGap = 16, 8 // ticks
	lag := float64(p.tick - newest.Tick)
	usual := c.lag == 0 || lag <= c.patience()
	if c.lag == 0 {
		c.lag = lag
	}
	// An outage is not a longer round trip. If it were taken for one, the chain would go on through it.
	if p.Silence() <= longestAckGap*p.sender.Period() {
		c.lag += (min(lag, c.patience()) - c.lag) / lagMemory
	}
	return usual
}

// PeerLag returns how many ticks old the bases of a peer's records usually are, or 0 if that is not known.
// Each snapshot asks a different peer.
func (s *Sender) PeerLag() int {
	if len(s.peers) == 0 {
		return 0
	}
	c := &s.peers[s.line.Tick%uint32(len(s.peers))].chain
	// From this lag a chain pays once there is a model for it, even if it does not with today's codes.
	const chainLag = 2.5
	if _, possible := c.losses.parts(s.Period()); c.on || possible && c.lag > chainLag {
		return 1
	}
	return int(math.Round(c.lag))
}

// patience returns for how many ticks a packet may go unapplied before the chain is given up.
func (c *chain) patience() float64 { return 1.5*c.lag + 8 }

// chainPays reports whether the chain with its parity is smaller than building on acknowledged ticks.
func (p *Peer) chainPays(wasOn bool) bool {
	const (
		// A parity is as long as the longest part that it covers, which is about this much over the mean.
		unevenness = 1.2
		// margin keeps the choice from flickering.
		margin = 1.06
	)
	c := &p.chain
	if c.lag < 1.5 {
		return false
	}
	price := 1.0
	if c.parts > 0 {
		price += unevenness / float64(c.parts)
	}
	if !wasOn {
		price *= margin
	}
	// Under a budget an entity's base is some ticks old either way.
	interval, book := p.order.interval, p.models.inUse
	p.sender.models.askForLag(interval + c.lag - 1)
	return book.cost(interval+c.lag-1) > price*book.cost(interval)
}

// chainBroken reports whether the receiver lacks a packet of the chain that no parity on its way can rebuild.
func (p *Peer) chainBroken() bool {
	c, l := &p.chain, &p.sent
	for l.isApplied(c.unapplied) {
		c.unapplied++
	}
	if c.unapplied > l.last() {
		return false
	}
	oldest := l.find(c.unapplied)
	if oldest == nil || float64(p.tick-oldest.Tick) > c.patience()+parity.Horizon {
		return true
	}
	for seq := c.unapplied; seq <= c.judged; seq++ {
		if !l.Has(seq) && !p.mayBeRebuilt(seq) {
			return true
		}
	}
	return false
}

// stalledLong reports whether a broken chain has frozen the view for so long that another must not be risked.
func (p *Peer) stalledLong() bool {
	const long = time.Second / 2
	oldest := p.sent.find(p.chain.unapplied)
	return oldest == nil || time.Duration(p.tick-oldest.Tick)*p.sender.Period() > long
}

func (p *Peer) mayBeRebuilt(seq connection.Seq) bool {
	w := p.sender.writers.Get()
	defer p.sender.writers.Put(w)
	w.hope = hope{&p.sent, p.chain.judged}
	_, solved := w.solver.Solve(&w.hope, seq)
	return solved && p.sent.find(seq).protected
}

// A hope is what a receiver will have if every packet arrives whose fate is still open.
type hope struct {
	log    *sentLog
	judged connection.Seq
}

func (h *hope) Has(seq connection.Seq) bool { return h.log.Has(seq) || seq > h.judged }

func (h *hope) Code(seq connection.Seq) parity.Code {
	if p := h.log.find(seq); p != nil && seq > h.judged {
		return p.code
	}
	return h.log.Code(seq)
}
