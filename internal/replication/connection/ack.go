package connection

import (
	"encoding/binary"
	"time"
)

// MaxAck is the size of the largest ack.
const MaxAck = ackHeader + Window/8

const (
	ackHeader  = 4
	ackVersion = 1
)

// A Receipt is what a receiver has to acknowledge.
type Receipt struct {
	Arrived *Recent
	// Held is how long ago the newest packet arrived, in whole milliseconds up to 255.
	Held time.Duration
	// Oldest is the oldest packet that this ack or the one before is for, so that one lost ack costs nothing.
	Oldest Seq
}

// arrivals remembers which recent packets were received.
type arrivals struct {
	Recent
	arrived time.Duration // when the newest did, on the receiver's clock
	owed    bool          // something arrived since the last ack
	acked   [2]Seq        // the newest packet at the last two acks, the older first
	oldest  Seq           // the oldest packet since the last ack
}

func (a *arrivals) add(seq Seq, now time.Duration) {
	if seq > a.newest {
		a.arrived = now
	}
	a.Add(seq)
	if !a.owed || seq < a.oldest {
		a.oldest = seq
	}
	a.owed = true
}

// TakeReceipt returns what an ack that is written at now must say.
// It reports false if no packet was accepted since the last call.
func (c *Inbound) TakeReceipt(now time.Duration) (Receipt, bool) {
	const longestHeld = 255 * time.Millisecond
	a := &c.arrivals
	if !a.owed {
		return Receipt{}, false
	}
	held := min(max(now-a.arrived, 0).Round(time.Millisecond), longestHeld)
	receipt := Receipt{&a.Recent, held, min(a.acked[0], a.oldest)}
	a.owed = false
	a.acked = [2]Seq{a.acked[1], a.newest}
	return receipt, true
}

// AppendAck appends an ack with a bit for each recent packet, or nothing if none is owed.
func (c *Inbound) AppendAck(buf []byte, now time.Duration) []byte {
	const leastDepth, mostDepth = 16, Window - 40
	receipt, owed := c.TakeReceipt(now)
	if !owed {
		return buf
	}
	newest := receipt.Arrived.newest
	buf = binary.LittleEndian.AppendUint16(buf, uint16(newest))
	buf = append(buf, ackVersion, byte(receipt.Held.Milliseconds()))
	depth := min(max(newest-receipt.Oldest, leastDepth), mostDepth)
	for seq := newest; seq > newest-depth; seq -= 8 {
		buf = append(buf, byte(receipt.Arrived.before(seq)))
	}
	return buf
}

// Ack takes in the bytes of [Inbound.AppendAck], which arrived at now.
func (c *Outbound[Record]) Ack(now time.Duration, ack []byte) error {
	if len(ack) < ackHeader || len(ack) > MaxAck || ack[2] != ackVersion {
		return ErrMalformed
	}
	newest, awaited := c.Awaited(Number(ack))
	if !awaited {
		return nil
	}
	before := ack[ackHeader:] // bit i is set if packet newest-1-i arrived
	for i := min(int(newest-c.Oldest()), 8*len(before)) - 1; i >= 0; i-- {
		if before[i/8]>>(i%8)&1 == 1 {
			c.Acknowledge(now, newest-1-Seq(i))
		}
	}
	c.AcknowledgeNewest(now, newest, time.Duration(ack[3])*time.Millisecond)
	return nil
}
