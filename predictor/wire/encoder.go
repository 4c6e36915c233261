package wire

import "math/bits"

// The kinds of record. Each is written as that many zeros and a one, so the
// zeros that pad a packet are no record.
const (
	shortRecord = iota // made at the packet's time, against the slot's latest update
	longRecord         // against a named baseline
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

// A Preamble is what a sender chooses in a packet's header.
type Preamble struct {
	Seq   uint16
	Time  int64 // microseconds on the sender's clock; no update in the packet is later
	Slots int   // every slot in the packet is below this, which is at most MaxSlots
	Hello bool  // carry the format and the whole time; see MaxUnacknowledged
	// Connection goes with the format. It lets a receiver refuse the packets of another connection.
	Connection uint16
	Delay      int64 // microseconds that packets take to arrive; negative to leave it out
}

// An Encoder writes the packets of one connection. It adapts its codes to the
// sizes of the numbers that it has been given.
type Encoder struct {
	format *Format
	levels [numberKinds]int32 // the orders to come, in fixed point

	w         bitWriter
	limit     int
	payloadAt int
	time      int64
	slotBits  uint
	orders    [numberKinds]uint
}

const levelBits = 6

// NewEncoder returns an encoder for a valid format.
func NewEncoder(f *Format) Encoder {
	const half = 1 << (levelBits - 1)
	return Encoder{format: f, levels: [numberKinds]int32{4<<levelBits + half, 3<<levelBits + half, 1<<levelBits + half}}
}

// Begin starts a packet of at most size bytes at the end of buf.
func (e *Encoder) Begin(buf []byte, size int, p Preamble) {
	e.w, e.limit, e.time = bitWriter{buf: buf}, len(buf)+size, p.Time
	e.slotBits = uint(bits.Len(uint(max(p.Slots, 1) - 1)))
	for kind, level := range e.levels {
		e.orders[kind] = uint(level >> levelBits)
	}
	h := header{
		seq: p.Seq, time: p.Time, slotBits: e.slotBits, orders: e.orders,
		hello: p.Hello, connection: p.Connection, format: e.format, hasDelay: p.Delay >= 0, delay: p.Delay,
	}
	h.write(&e.w)
	e.payloadAt = e.w.size()
}

// Full adds an update that was made with no baseline, and reports whether it fitted.
func (e *Encoder) Full(slot int, id uint64, d *Delta) bool {
	before := e.w
	e.start(fullRecord, slot)
	e.w.putNumber(id, idOrder)
	e.putAgeAndWarps(d)
	e.putBody(d, fullPosOrder, fullVelOrder)
	return e.keep(&before)
}

// Relative adds an update whose baseline was in the packet sent back packets
// before this one, and reports whether it fitted. If nothing was sent to the
// slot since the baseline, back may be 0, which is cheaper.
func (e *Encoder) Relative(slot int, back int64, d *Delta) bool {
	before := e.w
	if back == 0 && d.time == e.time && d.warps == 0 {
		e.start(shortRecord, slot)
	} else {
		e.start(longRecord, slot)
		e.w.putNumber(uint64(back), backOrder)
		e.putAgeAndWarps(d)
	}
	e.putBody(d, e.orders[posNumbers], e.orders[velNumbers])
	for axis := range 2 {
		e.adapt(posNumbers, zigzag(d.pos[axis]))
		if d.moving {
			e.adapt(velNumbers, zigzag(d.vel[axis]))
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
	buf, e.w = e.w.finish(), bitWriter{}
	return buf, len(buf) - e.payloadAt
}

func (e *Encoder) start(kind uint, slot int) {
	e.w.put((uint64(slot)<<1|1)<<kind, kind+1+e.slotBits)
}

func (e *Encoder) keep(before *bitWriter) bool {
	if e.w.size() > e.limit {
		e.w = *before
		return false
	}
	return true
}

func (e *Encoder) putAgeAndWarps(d *Delta) {
	age := e.time - d.time
	if e.w.putBool(age > 0); age > 0 {
		e.w.putNumber(uint64(age), ageOrder)
	}
	e.w.putNumber(uint64(d.warps), 0)
}

func (e *Encoder) putBody(d *Delta, posOrder, velOrder uint) {
	f, w := e.format, &e.w
	climbs := d.pos[2] != 0 || d.vel[2] != 0
	if !f.Planar {
		w.putBool(climbs)
	}
	e.putVector(&d.pos, climbs, posOrder)
	w.put(uint64(d.facing), uint(f.FacingBits))
	if f.VelStep == 0 {
		return
	}
	if w.putBool(d.moving); !d.moving {
		return
	}
	e.putVector(&d.vel, climbs, velOrder)
	if f.Shapes.Count > 0 {
		e.putSmall(uint64(d.shape))
	}
	for term, step := range &f.TermSteps {
		if step != 0 {
			e.putTerm(int64(d.terms[term]))
		}
	}
}

func (e *Encoder) putVector(v *[3]int64, climbs bool, order uint) {
	e.w.putNumber(zigzag(v[0]), order)
	e.w.putNumber(zigzag(v[1]), order)
	if climbs {
		e.w.putNumber(zigzag(v[2]), heightOrder(order))
	}
}

// heightOrder is one less than the plane's, as most movement is level.
func heightOrder(order uint) uint { return max(order, 1) - 1 }

func (e *Encoder) putTerm(v int64) {
	if e.w.putBool(v != 0); v != 0 {
		e.w.putBool(v < 0)
		e.putSmall(uint64(max(v, -v) - 1))
	}
}

func (e *Encoder) putSmall(v uint64) {
	e.w.putNumber(v, e.orders[termNumbers])
	e.adapt(termNumbers, v)
}

// adapt nudges the order of later packets towards the one that codes v best.
func (e *Encoder) adapt(kind int, v uint64) {
	nudge := [...]int32{-2, 0, 3, 4}[min(v>>e.orders[kind], 3)]
	e.levels[kind] = min(max(e.levels[kind]+nudge, 0), 8<<levelBits-1)
}
