package update

import (
	"math/bits"
	"time"

	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/replication/connection"
)

// The kinds of record. Each is written as that many zeros and a one, so the
// zeros that pad a packet are no record.
const (
	shortRecord = iota // made at the packet's time, against the slot's latest update
	longRecord         // against a named base
	fullRecord         // against nothing, with the avatar's id
	removalRecord
)

// Rice orders of the numbers that do not adapt.
const (
	backOrder    = 2
	ageOrder     = 16
	idOrder      = 6
	fullPosOrder = 10
	fullVelOrder = 6
)

// MaxBaseAge bounds the choice of base: fewer than this many updates may have
// been sent to its slot since. Receivers remember twice as many.
const MaxBaseAge = 8

// An Encoder writes the packets of one connection. It adapts its codes to the
// sizes of the numbers that it has been given.
type Encoder struct {
	format *Format
	levels [numberKinds]int32 // the orders of the next packet, with levelBits of fraction

	w         bitio.Writer
	limit     int
	payloadAt int
	time      time.Duration
	slotBits  uint
	terms     uint8 // a bit for each that the format has
	orders    [numberKinds]uint
}

const levelBits = 6

// NewEncoder returns an encoder for a valid format.
func NewEncoder(f *Format) Encoder {
	const half = 1 << (levelBits - 1)
	return Encoder{format: f, levels: [numberKinds]int32{4<<levelBits + half, 3<<levelBits + half, 1<<levelBits + half}}
}

// Begin starts a packet of at most size bytes at the end of buf. No update in it
// may be later than the header's time, and every slot is below slots. If an
// update has no facing, the highest of those slots must be one that is never used.
func (e *Encoder) Begin(buf []byte, size int, h *connection.Header, slots int) {
	e.w = bitio.NewWriter(buf)
	e.limit = len(buf) + size
	e.time = h.Time
	e.slotBits = uint(bits.Len(uint(max(slots, 1) - 1)))
	for kind, level := range e.levels {
		e.levels[kind] = min(max(level, 0), 8<<levelBits-1)
		e.orders[kind] = uint(e.levels[kind] >> levelBits)
	}
	e.terms = e.format.termsSent()
	full := header{*h, e.slotBits, e.orders, e.format}
	full.write(&e.w)
	e.payloadAt = e.w.Size()
}

// Full adds an update that was made with no base, and reports whether it fitted.
func (e *Encoder) Full(slot int, id uint64, d *Delta) bool {
	before := e.w
	e.start(fullRecord, slot)
	e.w.Number(id, idOrder)
	e.putAgeAndTeleports(d)
	e.putBody(d, fullPosOrder, fullVelOrder)
	e.markFacing(d)
	return e.keep(&before)
}

// Relative adds an update whose base was in the packet sent back packets
// before this one, and reports whether it fitted. If nothing was sent to the
// slot since the base, back may be 0, which is cheaper.
func (e *Encoder) Relative(slot int, back connection.Seq, d *Delta) bool {
	before := e.w
	if back == 0 && d.time == e.time && d.teleports == 0 {
		e.start(shortRecord, slot)
	} else {
		e.start(longRecord, slot)
		e.w.Number(uint64(back), backOrder)
		e.putAgeAndTeleports(d)
	}
	e.putBody(d, e.orders[posNumbers], e.orders[velNumbers])
	e.markFacing(d)
	for axis := range 2 {
		e.adapt(posNumbers, bitio.Zigzag(d.pos[axis]))
		if d.moving {
			e.adapt(velNumbers, bitio.Zigzag(d.vel[axis]))
		}
	}
	return e.keep(&before)
}

// Removal adds the removal of a slot's avatar, and reports whether it fitted.
func (e *Encoder) Removal(slot int) bool {
	before := e.w
	e.start(removalRecord, slot)
	return e.keep(&before)
}

// End returns the buffer with the packet in it, and how many of the packet's
// bytes are records and not header.
func (e *Encoder) End() (buf []byte, payload int) {
	buf = e.w.Finish()
	e.w = bitio.Writer{}
	return buf, len(buf) - e.payloadAt
}

func (e *Encoder) start(kind uint, slot int) {
	kindCode := uint64(1) << kind
	e.w.Bits(uint64(slot)<<(kind+1)|kindCode, kind+1+e.slotBits)
}

// markFacing follows an update that has no facing by two removals of the highest
// slot. A receiver that does not know this mark is not harmed by it.
func (e *Encoder) markFacing(d *Delta) {
	if d.noFacing {
		e.start(removalRecord, 1<<e.slotBits-1)
		e.start(removalRecord, 1<<e.slotBits-1)
	}
}

// keep reports whether the last record fitted, and takes it out again if not.
func (e *Encoder) keep(before *bitio.Writer) bool {
	if e.w.Size() > e.limit {
		e.w = *before
		return false
	}
	return true
}

func (e *Encoder) putAgeAndTeleports(d *Delta) {
	age := (e.time - d.time).Microseconds()
	e.w.Bool(age > 0)
	if age > 0 {
		e.w.Number(uint64(age), ageOrder)
	}
	e.w.Number(uint64(d.teleports), 0)
}

func (e *Encoder) putBody(d *Delta, posOrder, velOrder uint) {
	f := e.format
	w := &e.w
	climbs := d.pos[2]|d.vel[2] != 0
	if !f.Planar {
		w.Bool(climbs)
	}
	e.putVector(&d.pos, climbs, posOrder)
	w.Bits(uint64(d.facing), uint(f.FacingBits))
	if f.VelStep == 0 {
		return
	}
	w.Bool(d.moving)
	if !d.moving {
		return
	}
	e.putVector(&d.vel, climbs, velOrder)
	if f.Shapes.Count > 0 {
		e.putSmall(uint64(d.shape))
	}
	for left := e.terms; left != 0; {
		term := bits.TrailingZeros8(left)
		e.putTerm(int64(d.terms[term]))
		left &^= 1 << term
	}
}

func (e *Encoder) putVector(v *[3]int64, climbs bool, order uint) {
	x, y, z := bitio.Zigzag(v[0]), bitio.Zigzag(v[1]), bitio.Zigzag(v[2])
	if (x|y|z)>>(order&63) < bitio.SmallQuotients/2 { // the usual case, in one write
		code := bitio.Small(x, order).Then(bitio.Small(y, order))
		withHeight := code.Then(bitio.Small(z, heightOrder(order))) // always made, so that the choice needs no branch
		if climbs {
			code = withHeight
		}
		if code.Size <= 32 {
			e.w.Bits(code.Bits, code.Size)
			return
		}
	}
	e.w.Number(x, order)
	e.w.Number(y, order)
	if climbs {
		e.w.Number(z, heightOrder(order))
	}
}

// heightOrder is one less than the plane's, as most movement is level.
func heightOrder(order uint) uint { return max(order, 1) - 1 }

func (e *Encoder) putTerm(v int64) {
	e.w.Bool(v != 0)
	if v != 0 {
		e.w.Bool(v < 0)
		e.putSmall(uint64(max(v, -v) - 1))
	}
}

func (e *Encoder) putSmall(v uint64) {
	e.w.Number(v, e.orders[termNumbers])
	e.adapt(termNumbers, v)
}

// adapt nudges the order of later packets towards the one that codes v best.
func (e *Encoder) adapt(kind int, v uint64) {
	quotient := v >> (e.orders[kind] & 63)
	e.levels[kind] += nudge(min(quotient, 3))
}

// nudge returns -2, 0, 3 and 4 for quotients from 0 to 3. They are the bytes of
// one word, since indexing an array would compile the caller's min to a branch.
func nudge(quotient uint64) int32 {
	const nudges uint32 = 4<<24 | 3<<16 | 0<<8 | -2&0xff
	return int32(int8(nudges >> (8 * quotient % 32)))
}
