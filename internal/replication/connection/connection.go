// Package connection is what both kinds of replication share between a sender
// and one receiver: sequence numbers, acks, the round trip, the clock and slots.
// It knows nothing of what a packet's records hold.
//
// A [Host] is a sender's clock. It opens an [Outbound] for each peer, and each
// receiver has an [Inbound]. All times are whole microseconds.
package connection

import (
	"encoding/binary"
	"errors"
	"math"
	"time"

	"github.com/mlreckon/mlreckon/internal/bitio"
)

// Sizes of a packet, in bytes.
const (
	// MinPacket is a size in which any one record fits, with the largest header.
	MinPacket = 400
	MaxPacket = 1 << 16
)

// timeBits is how many of the lowest bits of its microseconds every packet
// carries. They wrap every nine minutes.
const timeBits = 29

// DelayUnit is the step in which a header gives the delay.
const DelayUnit = 100 * time.Microsecond

// The reasons for refusing a packet or an ack.
var (
	ErrMalformed       = errors.New("wire: malformed or truncated packet")
	ErrNoFormat        = errors.New("wire: the packets that carry the format never reached this receiver")
	ErrOtherConnection = errors.New("wire: packet is from another connection; each needs a new Receiver")
)

// A Seq is a packet's place in its connection. Unlike the 16-bit number on the
// wire, it never wraps. A sender counts from 1, so 0 is no packet.
type Seq int64

// A Header is what a packet says about its connection.
type Header struct {
	Number uint16
	Time   time.Duration // on the sender's clock; as read, only its low timeBits unless Hello
	Delay  time.Duration // one way, as the sender measures it; negative if left out
	// Hello is set on a packet that a receiver can start from. It has the whole
	// time, the connection's ID and the format.
	Hello bool
	ID    uint16
}

// WriteTimes writes the time, the delay if there is one, and the rest of a hello.
func (h *Header) WriteTimes(w *bitio.Writer) {
	w.Wide(uint64(h.Time.Microseconds()), timeBits)
	if h.Delay >= 0 {
		w.Bits(uint64(min(h.Delay/DelayUnit, math.MaxUint16)), 16)
	}
	if h.Hello {
		w.Wide(uint64(h.Time.Microseconds()), 64)
		w.Bits(uint64(h.ID), 16)
	}
}

// ReadTimes undoes [Header.WriteTimes]. Hello must be set already.
func (h *Header) ReadTimes(r *bitio.Reader, hasDelay bool) {
	h.Time = Microseconds(int64(r.Bits(timeBits)))
	h.Delay = -1
	if hasDelay {
		h.Delay = time.Duration(r.Bits(16)) * DelayUnit
	}
	if h.Hello {
		h.Time = Microseconds(int64(r.Bits(64)))
		h.ID = uint16(r.Bits(16))
	}
}

// Number returns a packet's number, or 0 for too few bytes. Every format starts with it.
func Number(packet []byte) uint16 {
	if len(packet) < 2 {
		return 0
	}
	return binary.LittleEndian.Uint16(packet)
}

// Version returns a packet's format version, which follows its number.
func Version(packet []byte) (version int, ok bool) {
	if len(packet) < 3 {
		return 0, false
	}
	return int(packet[2] & 7), true
}

// Unwrap returns the number nearest to about whose n lowest bits are those of low.
func Unwrap(low, about int64, n uint) int64 {
	return about + (low-about)<<(64-n)>>(64-n)
}

// Microseconds converts a count from the wire.
func Microseconds(n int64) time.Duration { return time.Duration(n) * time.Microsecond }
