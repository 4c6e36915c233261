package connection

import "time"

const (
	longestBackoff = 2 * time.Second  // between repairs to a peer that has been silent for longer than this
	ackPatience    = 10 * time.Second // after which an ack comes too late to be of use
)

// Ack takes in the bytes of [Inbound.AppendAck], which arrived at now.
func (c *Outbound[Record]) Ack(now time.Duration, bytes []byte) error {
	a, err := parseAck(bytes)
	if err != nil {
		return err
	}
	newest := c.Unwrap(a.newest)
	if c.packet(newest) == nil {
		return nil
	}
	remembered := c.packets.Len() - 1 - int(c.last-newest)
	for i := min(remembered, 8*len(a.before)) - 1; i >= 0; i-- {
		if a.before[i/8]>>(i%8)&1 == 1 {
			c.acknowledge(now, newest-1-Seq(i))
		}
	}
	if p := c.acknowledge(now, newest); p != nil {
		c.trust(p)
		c.timed(p, now-a.held, 0)
	}
	return nil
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

// Silent reports whether the receiver has acknowledged nothing for so long that it may be gone.
func (c *Outbound[Record]) Silent() bool {
	return c.waiting > 0 && c.host.Now-c.waitsFrom > longestBackoff+c.rtt.value
}

// timed takes in a packet's round trip. One that starts the estimate afresh is passed on
// and checked at once, as it may be the length of a freeze.
func (c *Outbound[Record]) timed(p *packet, acked, wait time.Duration) {
	if p.paused {
		return
	}
	if c.measure(acked-p.sent, wait); c.rtt.samples == 1 && c.delayToReport(false) >= 0 {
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
	p.acked, c.acked, c.waiting, c.resent = true, max(c.acked, seq), 0, false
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
		if c.loss.expect(1); p.acked {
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
