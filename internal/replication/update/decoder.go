package update

import (
	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/replication/connection"
)

// A parsedRecord is one update or removal as it was parsed. Parsing needs no
// base, so a packet is checked whole before any of it is applied.
type parsedRecord struct {
	kind  uint
	slot  int
	id    uint64
	back  connection.Seq
	delta Delta
	base  *base // once the receiver has looked it up
}

// maxNumber bounds every parsed number but an id, so that sums cannot overflow.
const maxNumber = 1 << 56

type decoder struct {
	bitio.Reader
	header header
}

// records appends the records after the header to dst.
func (d *decoder) records(dst []parsedRecord) ([]parsedRecord, error) {
	for d.Left() >= 8 || d.Peek() != 0 { // until only the zeros that pad the last byte are left
		dst = append(dst, parsedRecord{})
		d.record(&dst[len(dst)-1])
		if d.Broken() {
			return dst, connection.ErrMalformed
		}
		if n := len(dst); n >= 3 && dst[n-1].kind == removalRecord && dst[n-1] == dst[n-2] {
			// These two are the mark of Encoder.markFacing, and no removals.
			dst[n-3].delta.noFacing = true
			dst = dst[:n-2]
		}
	}
	return dst, nil
}

func (d *decoder) record(rec *parsedRecord) {
	rec.kind = d.Unary(removalRecord)
	rec.slot = int(d.Bits(d.header.slotBits))
	rec.delta.time = d.header.Time
	posOrder, velOrder := d.header.orders[posNumbers], d.header.orders[velNumbers]
	switch rec.kind {
	case removalRecord:
		return
	case longRecord:
		rec.back = connection.Seq(d.Bounded(backOrder, maxNumber))
		d.ageAndTeleports(&rec.delta)
	case fullRecord:
		rec.id = d.Number(idOrder)
		d.ageAndTeleports(&rec.delta)
		posOrder, velOrder = fullPosOrder, fullVelOrder
	}
	d.body(&rec.delta, posOrder, velOrder)
}

func (d *decoder) ageAndTeleports(delta *Delta) {
	if d.Bool() {
		delta.time -= connection.Microseconds(d.Bounded(ageOrder, maxNumber))
	}
	delta.teleports = uint8(d.Bounded(0, TeleportModulus-1))
}

func (d *decoder) body(delta *Delta, posOrder, velOrder uint) {
	f := d.header.format
	climbs := !f.Planar && d.Bool()
	d.vector(&delta.pos, climbs, posOrder)
	delta.facing = uint16(d.Bits(uint(f.FacingBits)))
	delta.moving = f.VelStep != 0 && d.Bool()
	if !delta.moving {
		return
	}
	d.vector(&delta.vel, climbs, velOrder)
	if f.Shapes.Count > 0 {
		delta.shape = uint8(d.Bounded(d.header.orders[termNumbers], int64(f.Shapes.Count-1)))
	}
	for term, step := range &f.TermSteps {
		if step != 0 {
			delta.terms[term] = int32(d.term())
		}
	}
}

func (d *decoder) vector(v *[3]int64, climbs bool, order uint) {
	v[0] = bitio.Unzigzag(uint64(d.Bounded(order, maxNumber)))
	v[1] = bitio.Unzigzag(uint64(d.Bounded(order, maxNumber)))
	if climbs {
		v[2] = bitio.Unzigzag(uint64(d.Bounded(heightOrder(order), maxNumber)))
	}
}

func (d *decoder) term() int64 {
	switch {
	case !d.Bool():
		return 0
	case d.Bool():
		return -d.Bounded(d.header.orders[termNumbers], maxRate) - 1
	}
	return d.Bounded(d.header.orders[termNumbers], maxRate) + 1
}
