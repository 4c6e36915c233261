package connection

import (
	"time"

	"github.com/mlreckon/mlreckon/internal/fifo"
)

// refreshEvery is how often a sender stops building on what was acknowledged,
// in case the receiver took in a damaged packet. With a heartbeat, it makes under a minute.
const refreshEvery = 50 * time.Second

// Packets that are sent for their time alone, one a tick, when the receiver's
// estimate of the sender's clock is likely to be off.
const (
	clockPacketsAfterPause  = stepOutliers + 2 // two may be lost
	clockPacketsAfterFreeze = 2
)

// A Stream writes the records of one connection, and is told what became of them.
type Stream[Record any] interface {
	// Arrived tells of an acknowledged packet. Its records are valid until another is recorded.
	Arrived(Seq, []Record)
	// Overdue tells of a packet that is probably lost. It may yet arrive.
	Overdue(Seq, []Record)
	// Resend asks for everything again, as the receiver may have nothing.
	Resend()
}

// An Outbound is a sender's end of a connection. It numbers the packets, and
// keeps each one's records until its fate is known.
type Outbound[Record any] struct {
	// Checksummed says that the receiver refuses a damaged packet, so that its own acks can be trusted for ever.
	Checksummed bool
	// DelayEvery is how often a packet repeats the delay, in case the one that had it was lost.
	DelayEvery Seq
	reliable   bool

	host   *Host
	stream Stream[Record]
	place  int // among the host's connections
	stats  Stats

	packets fifo.Queue[packet] // the last is last
	records fifo.Queue[Record]
	written int64 // records in all packets so far
	last    Seq
	sentAt  time.Duration // when that packet was
	checked Seq           // packets up to this one are acknowledged or overdue
	acked   Seq           // the newest that is acknowledged

	floor     Seq // see Floor
	refreshed time.Duration

	waiting   Seq // the first packet since the last ack; 0 if there is none
	waitsFrom time.Duration
	resent    bool // everything was sent again in this wait

	roundTrip
	loss         lossRate
	pauses       int // of the host's, those that this connection has made up for
	clockPackets int
	pause        pause
}

type packet struct {
	sent        time.Duration
	firstRecord int64
	records     int32
	acked       bool
	paused      bool // it was sent in a pause, so its round trip is unknown
}

// Open returns a new connection of a host.
func Open[Record any](host *Host, stream Stream[Record]) Outbound[Record] {
	host.opened++
	return Outbound[Record]{DelayEvery: 16, host: host, stream: stream, place: host.opened - 1, floor: 1, pauses: host.pauses}
}

// Stats returns the totals so far, the round trip and the loss.
func (c *Outbound[Record]) Stats() Stats {
	stats := c.stats
	stats.RoundTrip, stats.Loss = c.network, c.loss.share()
	return stats
}

// SetReliable says that every packet arrives, in order, so that none needs an ack.
func (c *Outbound[Record]) SetReliable() { c.reliable = true }

// Floor returns the oldest packet that later ones may be coded against.
func (c *Outbound[Record]) Floor() Seq { return c.floor }

// Poll tells the stream of overdue packets. Call it before writing one. It
// reports whether a packet is due even if it has no record.
func (c *Outbound[Record]) Poll() (due bool) {
	now := c.host.Now
	if c.last == 0 {
		c.refreshed = now
		c.pauses = c.host.pauses
		return false
	}
	c.expire(now)
	if now-c.refreshed >= refreshEvery {
		c.Refresh()
	}
	if c.pauses != c.host.pauses {
		c.pauses = c.host.pauses
		c.clockPackets = clockPacketsAfterPause
	}
	c.pause.observe(c.host)
	return c.clockPackets > 0 && c.sentAt != now || c.Paused()
}

// Paused reports whether a packet is due to say that the sender's clock stands still.
// No packet is overdue during a pause, so their number is bounded here.
func (c *Outbound[Record]) Paused() bool { return c.pause.due && c.packets.Len() < Window }

// Refresh starts again from a hello, and builds on nothing sent so far.
func (c *Outbound[Record]) Refresh() {
	c.floor = c.last + 1
	c.refreshed = c.host.Now
}

// Next returns the place and the header of the next packet, which shows the world at a time.
func (c *Outbound[Record]) Next(at time.Duration) (Seq, Header) {
	id, first := c.host.identify(c.place)
	h := Header{Number: first + uint16(c.last), Time: at, Hello: c.acked < c.floor, ID: id}
	h.Delay = c.delayToReport(h.Hello || c.last%c.DelayEvery == 0)
	return c.last + 1, h
}

// Record adds a record to the next packet.
func (c *Outbound[Record]) Record(r Record) { c.records.Push(r) }

// Sent ends the packet that [Outbound.Next] described, and adds it to the totals.
func (c *Outbound[Record]) Sent(h *Header, updates, payload, size int) {
	now, earlier := c.host.Now, int64(0)
	if packets := c.packets.All(); len(packets) > 0 {
		earlier = c.written - packets[0].firstRecord
	}
	records := int64(c.records.Len()) - earlier
	c.packets.Push(packet{sent: now, paused: c.host.repeats > 0, firstRecord: c.written, records: int32(records)})
	c.written += records
	c.pause.due = false
	c.last++
	if c.waiting == 0 {
		c.waiting, c.waitsFrom = c.last, now
	}
	if c.sentAt != now {
		c.sentAt = now
		c.clockPackets = max(c.clockPackets-1, 0)
	}
	if h.Delay >= 0 {
		c.reported, c.hasReported = h.Delay, true
	}
	c.stats.Packets++
	c.stats.Updates += int64(updates)
	c.stats.Payload += int64(payload)
	c.stats.Bytes += int64(size)
	if c.reliable {
		c.trust(c.acknowledge(now, c.last))
	}
}

// packet returns packet seq, or nil if it was never sent or is forgotten.
func (c *Outbound[Record]) packet(seq Seq) *packet {
	packets := c.packets.All()
	if i := Seq(len(packets)) - 1 - (c.last - seq); i >= 0 && seq <= c.last {
		return &packets[i]
	}
	return nil
}

func (c *Outbound[Record]) recordsOf(p *packet) []Record {
	return c.records.All()[p.firstRecord-c.packets.All()[0].firstRecord:][:p.records]
}
