package wire

import (
	"encoding/binary"
	"iter"
	"time"
)

const (
	// MaxAck is the size of the largest ack.
	MaxAck = ackHeader + ackWindow/8

	ackHeader = 4
	// ackWindow is how far behind the newest packet another may be and still count.
	ackWindow = 1024
)

// An Ack tells a sender which of its recent packets arrived.
type Ack struct {
	Newest uint16        // the highest sequence number received
	Held   time.Duration // how long after that packet the ack was written
	before []byte        // bit i is set if packet Newest-1-i arrived
}

// ParseAck reads what [Receiver.AppendAck] wrote. The result refers to b.
func ParseAck(b []byte) (Ack, error) {
	if len(b) < ackHeader || len(b) > MaxAck || b[2] != Version {
		return Ack{}, ErrMalformed
	}
	return Ack{Newest: Sequence(b), Held: time.Duration(b[3]) * time.Millisecond, before: b[ackHeader:]}, nil
}

// Earlier yields how many packets before the newest each other one was, oldest
// first, going back no further than limit.
func (a Ack) Earlier(limit int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := min(limit, 8*len(a.before)) - 1; i >= 0; i-- {
			if a.before[i/8]>>(i%8)&1 == 1 && !yield(i+1) {
				return
			}
		}
	}
}

// arrivals remembers which recent packets were received.
type arrivals struct {
	newest  int64 // sequence number, unwrapped
	arrived int64 // when that packet did, in microseconds on the receiver's clock
	seen    [ackWindow / 64]uint64
	owed    bool     // something arrived since the last ack
	acked   [2]int64 // the newest packet at the last two acks, the older first
	oldest  int64    // the oldest packet since the last ack
}

func (a *arrivals) bit(seq int64) (word *uint64, mask uint64) {
	i := uint64(seq) % ackWindow
	return &a.seen[i/64], 1 << (i % 64)
}

func (a *arrivals) has(seq int64) bool {
	word, mask := a.bit(seq)
	return seq <= a.newest && *word&mask != 0
}

// add records a packet that is within the window, or ahead of it.
func (a *arrivals) add(seq, now int64) {
	if seq > a.newest {
		for skipped := max(a.newest+1, seq-ackWindow); skipped < seq; skipped++ {
			word, mask := a.bit(skipped)
			*word &^= mask
		}
		a.newest, a.arrived = seq, now
	}
	word, mask := a.bit(seq)
	*word |= mask
	if !a.owed || seq < a.oldest {
		a.owed, a.oldest = true, seq
	}
}

// appendAck covers at least 16 packets, and all that the ack before it was for,
// so that one lost ack costs nothing.
func (a *arrivals) appendAck(buf []byte, now int64) []byte {
	buf = binary.LittleEndian.AppendUint16(buf, uint16(a.newest))
	buf = append(buf, Version, byte(min(max(now-a.arrived, 0)/1000, 255)))
	depth := min(max(a.newest-min(a.acked[0], a.oldest), 16), ackWindow-8)
	for seq := a.newest - 1; seq >= a.newest-depth; seq -= 8 {
		// The window is a ring that runs the other way, so gather the byte bit by bit.
		var b byte
		for i := range int64(8) {
			word, mask := a.bit(seq - i)
			if *word&mask != 0 {
				b |= 1 << i
			}
		}
		buf = append(buf, b)
	}
	a.owed, a.acked = false, [2]int64{a.acked[1], a.newest}
	return buf
}
