package connection

import "time"

// An Inbound is a receiver's end of a connection. The zero value has none yet.
type Inbound struct {
	started  bool
	id       uint16
	newest   time.Duration // the newest packet's time
	clock    Clock
	delay    time.Duration // how long packets travel, as the sender last measured it
	paused   bool          // the sender's clock stands at that time
	arrivals arrivals
	loss     lossRate

	// The first hello that was turned away since the last packet that was not.
	refusing      bool
	refusedAt     time.Duration
	refusedNumber uint16
}

// A Standing says how a packet relates to those before it.
type Standing uint8

// The standings.
const (
	First    Standing = iota // it starts the connection: forget all that came before
	Newest                   // it follows all others
	Late                     // it was overtaken
	Repeated                 // acknowledge it again, and do not apply it
	Stale                    // it is too old: drop it
)

// giveUpAfter is how long a receiver turns hellos away before it starts again
// from one. By then its own state is at fault: a damaged packet, or one left
// over from another connection, has misled it.
const giveUpAfter = time.Second

// Place completes the time of a header that arrived at now, and says where its
// packet stands. Follow it with [Inbound.Accept] if the packet is good.
// Headers whose times are all 0 are placed by their numbers alone.
func (c *Inbound) Place(now time.Duration, h *Header) (Seq, Standing, error) {
	switch {
	case !c.started && !h.Hello:
		return 0, Stale, ErrNoFormat
	case !c.started:
		return Seq(h.Number), First, nil
	case !h.Hello:
		h.Time = Microseconds(Unwrap(h.Time.Microseconds(), c.newest.Microseconds(), timeBits))
	}
	newest := c.arrivals.newest
	seq := Seq(Unwrap(int64(h.Number), int64(newest), 16))
	// Time settles the order when the numbers are more than half a turn apart.
	if h.Time > c.newest && seq <= newest {
		seq += 1 << 16
	}
	foreign := h.Hello && h.ID != c.id
	stale := h.Time < c.newest && seq > newest || seq <= newest-Window
	switch {
	case h.Hello && (foreign || stale) && c.givesUp(now, h.Number):
		return Seq(h.Number), First, nil
	case foreign:
		return 0, Stale, ErrOtherConnection
	case stale:
		return seq, Stale, nil
	case seq > newest:
		return seq, Newest, nil
	case c.arrivals.Has(seq):
		return seq, Repeated, nil
	}
	return seq, Late, nil
}

// givesUp notes a hello that does not fit, and reports whether later and later
// ones have been all that came for too long.
func (c *Inbound) givesUp(now time.Duration, number uint16) bool {
	if ahead := number - c.refusedNumber; !c.refusing || ahead >= 1<<15 {
		c.refusing = true
		c.refusedAt, c.refusedNumber = now, number
	}
	return number != c.refusedNumber && now-c.refusedAt >= giveUpAfter
}

// Arrive records a packet that is not stale, so that it is acknowledged.
func (c *Inbound) Arrive(now time.Duration, h *Header, seq Seq, standing Standing) {
	if standing == First {
		before := seq - 1
		*c = Inbound{started: true, id: h.ID, arrivals: arrivals{Recent: Recent{newest: before}, acked: [2]Seq{before, before}}}
	}
	c.refusing = false
	if seq > c.arrivals.newest {
		c.loss.expect(int(seq-c.arrivals.newest), now)
	}
	if standing != Repeated {
		c.loss.arrived++
	}
	c.arrivals.add(seq, now)
}

// Accept is [Inbound.Arrive] for a header that has a time, from which it sets the clock.
func (c *Inbound) Accept(now time.Duration, h *Header, seq Seq, standing Standing) {
	c.Arrive(now, h, seq, standing)
	if standing > Newest {
		return
	}
	if h.Time != c.newest && c.paused {
		c.paused = false
		c.clock.Restart()
	}
	c.newest = h.Time
	c.clock.Observe(h.Time, now)
	if h.Delay >= 0 {
		c.delay = h.Delay
	}
}

// Pause takes a newest packet with no records. If its time is that of the one before, the
// sender has paused, and its clock stands still until a later one. Call it before [Inbound.Accept].
func (c *Inbound) Pause(h *Header) { c.paused = c.paused || h.Time == c.newest }

// Started reports whether a hello has been accepted.
func (c *Inbound) Started() bool { return c.started }

// ID returns the connection's ID, once it has started.
func (c *Inbound) ID() uint16 { return c.id }

// Newest returns the highest packet that has arrived.
func (c *Inbound) Newest() Seq { return c.arrivals.newest }

// Stats returns the round trip and the loss.
func (c *Inbound) Stats() ReceiverStats {
	return ReceiverStats{RoundTrip: 2 * c.delay, Loss: c.loss.share()}
}

// SenderTime returns the estimate of the sender's clock at now.
func (c *Inbound) SenderTime(now time.Duration) time.Duration {
	const patience = 15 * time.Second // after which a paused sender may be gone
	if c.paused && now-c.clock.updated < patience {
		return c.newest
	}
	return c.clock.Arriving(now) + c.delay
}
