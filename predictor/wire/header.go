package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// Version is the version of the packet format.
const Version = 1

const (
	// MaxSlots is the most avatars that one receiver can hold.
	MaxSlots = 1 << maxSlotBits
	// MinPacket is a size in which any one update fits, with the largest header.
	MinPacket = 400
	// MaxPacket is the size of the largest packet.
	MaxPacket = 1 << 16
	// MaxBaselineAge bounds the choice of baseline: fewer than this many updates
	// may have been sent to its slot since. Receivers remember twice as many.
	MaxBaselineAge = 8

	// MaxUnacknowledged is how many microseconds a packet may be later than the
	// newest acknowledged one and still do without a hello, which has the whole time.
	MaxUnacknowledged = 1 << (timeBits - 3)

	maxSlotBits = 19
	timeBits    = 29  // of microseconds, which wrap every nine minutes
	delayUnit   = 100 // microseconds
)

// ErrMalformed is returned for bytes that are not a whole packet or ack.
var ErrMalformed = errors.New("wire: malformed or truncated packet")

// The kinds of number whose Rice order each packet states.
const (
	posNumbers = iota
	velNumbers
	termNumbers
	numberKinds
)

type header struct {
	seq      uint16
	time     int64 // only the low timeBits, unless hello
	slotBits uint
	orders   [numberKinds]uint

	hello      bool
	connection uint16
	format     *Format // where to read it to, or what to write

	hasDelay bool
	delay    int64 // microseconds from sender to receiver
}

// Sequence returns the sequence number of a packet, for a game that
// acknowledges packets in its own way. It returns 0 for too few bytes.
func Sequence(packet []byte) uint16 {
	if len(packet) < 2 {
		return 0
	}
	return binary.LittleEndian.Uint16(packet)
}

func (h *header) write(w *bitWriter) {
	w.put(uint64(h.seq), 16)
	w.put(Version, 3)
	w.putBool(h.hello)
	w.putBool(h.hasDelay)
	w.put(uint64(h.slotBits), 5)
	for _, order := range h.orders {
		w.put(uint64(order), 3)
	}
	w.putWide(uint64(h.time), timeBits)
	if h.hasDelay {
		w.put(uint64(min(h.delay/delayUnit, math.MaxUint16)), 16)
	}
	if h.hello {
		w.putWide(uint64(h.time), 64)
		w.put(uint64(h.connection), 16)
		h.format.write(w)
	}
}

func (h *header) read(r *bitReader) error {
	h.seq = uint16(r.take(16))
	if version := r.take(3); version != Version && !r.broken() {
		return fmt.Errorf("wire: packet has format version %d, and this receiver reads version %d", version, Version)
	}
	h.hello, h.hasDelay = r.takeBool(), r.takeBool()
	h.slotBits = uint(r.take(5))
	for i := range h.orders {
		h.orders[i] = uint(r.take(3))
	}
	h.time = int64(r.take(timeBits))
	if h.hasDelay {
		h.delay = int64(r.take(16)) * delayUnit
	}
	if h.hello {
		h.time = int64(r.take(64))
		h.connection, *h.format = uint16(r.take(16)), Format{}
		h.format.read(r)
	}
	switch {
	case r.broken() || h.slotBits > maxSlotBits:
		return ErrMalformed
	case h.hello:
		return h.format.Validate()
	}
	return nil
}

func (f *Format) write(w *bitWriter) {
	w.putWide(math.Float64bits(f.PosStep), 64)
	w.putFloat(f.VelStep)
	w.put(uint64(f.Tick), 32)
	w.put(uint64(f.Timeout), 32)
	w.put(uint64(f.Carry), 8)
	w.put(uint64(f.FacingBits), 9)
	w.putBool(f.Planar)
	for _, step := range f.TermSteps {
		w.putBool(step != 0)
	}
	for _, step := range f.TermSteps {
		if step != 0 {
			w.putFloat(step)
		}
	}
	f.Shapes.write(w)
}

func (f *Format) read(r *bitReader) {
	f.PosStep = math.Float64frombits(r.take(64))
	f.VelStep = r.takeFloat()
	f.Tick, f.Timeout = uint32(r.take(32)), uint32(r.take(32))
	f.Carry, f.FacingBits = uint8(r.take(8)), uint8(r.take(9))
	f.Planar = r.takeBool()
	present := r.take(uint(NumTerms))
	for term := range f.TermSteps {
		if present>>term&1 == 1 {
			f.TermSteps[term] = r.takeFloat()
		}
	}
	f.Shapes.read(r)
}
