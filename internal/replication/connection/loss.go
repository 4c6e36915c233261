package connection

import "time"

const (
	longestBackoff = 2 * time.Second  // between repairs to a peer that has been silent for longer than this
	ackPatience    = 10 * time.Second // after which an ack comes too late to be of use
)

// Awaited returns the packet that an ack's number names. It reports false if there is none, or it is forgotten.
func (c *Outbound[Record]) Awaited(number uint16) (Seq, bool) {
	seq := c.Unwrap(number)
	return seq, c.packet(seq) != nil
}

// Oldest returns the oldest packet for which an ack may still be news.
func (c *Outbound[Record]) Oldest() Seq { return c.last + 1 - Seq(c.packets.Len()) }

// Acknowledge takes in one of the earlier packets that an ack names.
func (c *Outbound[Record]) Acknowledge(now time.Duration, seq Seq) { c.acknowledge(now, seq) }

// AcknowledgeNewest takes in an ack's newest packet, which the receiver held for a while before it wrote the ack.
func (c *Outbound[Record]) AcknowledgeNewest(now time.Duration, seq Seq, held time.Duration) {
	if p := c.acknowledge(now, seq); p != nil {
		c.trust(p)
		c.timed(p, now-held, 0)
	}
}

// Delivered takes in a game's own ack. Such an ack does not say how long it
// waited, and games read theirs once a tick, so a tick is not taken for delay.
func (c *Outbound[Record]) Delivered(now time.Duration, number uint16) {
	if p := c.acknowledge(now, c.Unwrap(number)); p != nil {
		c.timed(p, now, c.host.Tick)
	}
}

// trust puts off the next refresh, if the receiver is sure to have taken in a packet undamaged.
func (c *Outbound[Record]) trust(p *packet) {
	if c.Checksummed {
		c.refreshed = max(c.refreshed, p.sent)
	}
}

// Silence returns how long the receiver has acknowledged nothing, though it has had packets to acknowledge.
func (c *Outbound[Record]) Silence() time.Duration {
	if c.waiting == 0 {
		return 0
	}
	return c.host.Now - c.waitsFrom
}

// Silent reports whether the receiver has acknowledged nothing for so long that it may be gone.
func (c *Outbound[Record]) Silent() bool { return c.Silence() > longestBackoff+c.rtt.value }

// timed takes in a packet's round trip. One that starts the estimate afresh is passed on
// and checked at once, as it may be the length of a freeze.
func (c *Outbound[Record]) timed(p *packet, acked, wait time.Duration) {
	if p.paused {
		return
	}
	c.measure(acked-p.sent, wait)
	if c.rtt.samples == 1 && c.delayToReport(false) >= 0 {
		c.clockPackets = max(c.clockPackets, clockPacketsAfterFreeze)
	}
}

// Unwrap returns the latest packet sent with this number.
func (c *Outbound[Record]) Unwrap(number uint16) Seq {
	_, first := c.host.identify(c.place)
	return c.last - Seq(first+uint16(c.last-1)-number)
}

// acknowledge returns packet seq if this is the first news of its arrival.
func (c *Outbound[Record]) acknowledge(now time.Duration, seq Seq) *packet {
	p := c.packet(seq)
	if p == nil || p.acked {
		return nil
	}
	// The receiver takes a packet that was held up for so long for a pause of our clock.
	endsWait := seq == c.waiting || c.waiting > 0 && c.packet(c.waiting) == nil
	if endsWait && c.rtt.samples > 0 && now-c.waitsFrom-c.rtt.value > clockJump {
		c.clockPackets = max(c.clockPackets, clockPacketsAfterFreeze)
	}
	p.acked = true
	c.acked = max(c.acked, seq)
	c.waiting = 0
	c.resent = false
	c.stream.Arrived(seq, c.recordsOf(p))
	return p
}

// expire tells the stream of overdue packets, and forgets those that are done with.
func (c *Outbound[Record]) expire(now time.Duration) {
	timeout := c.timeout(c.host.Tick)
	if silence := now - c.waitsFrom; c.waiting > 0 {
		// A receiver that lacks the format or a baseline says nothing.
		if silence > timeout+time.Second && !c.resent {
			c.resent = true
			c.Refresh()
			c.stream.Resend()
		}
		if silence > longestBackoff {
			timeout = max(timeout, min(silence/4, longestBackoff))
		}
	}
	for ; c.checked < c.last; c.checked++ {
		p := c.packet(c.checked + 1)
		if !p.acked && now-p.sent <= timeout {
			break
		}
		c.loss.expect(1, now)
		if p.acked {
			c.loss.arrived++
		} else {
			c.stream.Overdue(c.checked+1, c.recordsOf(p))
		}
	}
	for _, oldest := range c.packets.All()[:c.packets.Len()-int(c.last-c.checked)] {
		if !oldest.acked && now-oldest.sent <= ackPatience {
			break
		}
		c.packets.Pop(1)
		c.records.Pop(int(oldest.records))
	}
}
