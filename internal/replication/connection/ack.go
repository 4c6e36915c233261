package connection

import (
	"encoding/binary"
	"math/bits"
	"time"
)

const (
	// MaxAck is the size of the largest ack.
	MaxAck = ackHeader + Window/8
	// Window is how many packets behind the newest another may be and still count.
	Window = 1024

	ackHeader  = 4
	ackVersion = 1
)

// An ack tells a sender which of its recent packets arrived.
type ack struct {
	newest uint16        // the highest number received
	held   time.Duration // how long after that packet the ack was written
	before []byte        // bit i is set if packet newest-1-i arrived
}

func parseAck(b []byte) (ack, error) {
	if len(b) < ackHeader || len(b) > MaxAck || b[2] != ackVersion {
		return ack{}, ErrMalformed
	}
	return ack{Number(b), time.Duration(b[3]) * time.Millisecond, b[ackHeader:]}, nil
}

// arrivals remembers which recent packets were received.
type arrivals struct {
	newest  Seq
	arrived time.Duration // when that packet did, on the receiver's clock
	seen    [Window / 64]uint64
	owed    bool   // something arrived since the last ack
	acked   [2]Seq // the newest packet at the last two acks, the older first
	oldest  Seq    // the oldest packet since the last ack
}

func (a *arrivals) bit(seq Seq) (word *uint64, mask uint64) {
	i := uint64(seq) % Window
	return &a.seen[i/64], 1 << (i % 64)
}

func (a *arrivals) has(seq Seq) bool {
	word, mask := a.bit(seq)
	return seq <= a.newest && seq > a.newest-Window && *word&mask != 0
}

// before returns in bit i whether the packet i+1 before seq has arrived.
func (a *arrivals) before(seq Seq) uint64 {
	first := uint64(seq-64) % Window
	low, high := a.seen[first/64], a.seen[(first/64+1)%uint64(len(a.seen))]
	return bits.Reverse64(low>>(first%64) | high<<(64-first%64))
}

// add records a packet that is within the window, or ahead of it.
func (a *arrivals) add(seq Seq, now time.Duration) {
	if seq > a.newest {
		for skipped := max(a.newest+1, seq-Window); skipped < seq; skipped++ {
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
func (a *arrivals) appendAck(buf []byte, now time.Duration) []byte {
	buf = binary.LittleEndian.AppendUint16(buf, uint16(a.newest))
	buf = append(buf, ackVersion, byte(min(max(now-a.arrived, 0).Round(time.Millisecond).Milliseconds(), 255)))
	depth := min(max(a.newest-min(a.acked[0], a.oldest), 16), Window-40) // which leaves a kind of replication four bytes of MaxAck
	for seq := a.newest; seq > a.newest-depth; seq -= 8 {
		buf = append(buf, byte(a.before(seq)))
	}
	a.owed, a.acked = false, [2]Seq{a.acked[1], a.newest}
	return buf
}
