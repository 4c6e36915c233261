package wire

// A record is one update or removal as it was parsed. Parsing needs no
// baseline, so a packet is checked whole before any of it is applied.
type record struct {
	kind  uint
	slot  int
	id    uint64
	back  int64
	delta Delta
}

// maxNumber bounds every parsed number but an id, so that sums cannot overflow.
const maxNumber = 1 << 56

type decoder struct {
	bitReader
	header header
}

// records appends the records after the header to dst.
func (d *decoder) records(dst []record) ([]record, error) {
	for d.left() >= 8 || d.peek() != 0 {
		dst = append(dst, record{})
		if d.record(&dst[len(dst)-1]); d.broken() {
			return dst, ErrMalformed
		}
	}
	return dst, nil
}

func (d *decoder) record(rec *record) {
	rec.kind = d.takeUnary(removalRecord)
	rec.slot = int(d.take(d.header.slotBits))
	rec.delta.time = d.header.time
	posOrder, velOrder := d.header.orders[posNumbers], d.header.orders[velNumbers]
	switch rec.kind {
	case removalRecord:
		return
	case longRecord:
		rec.back = d.bounded(backOrder, maxNumber)
		d.ageAndWarps(&rec.delta)
	case fullRecord:
		rec.id = d.takeNumber(idOrder)
		d.ageAndWarps(&rec.delta)
		posOrder, velOrder = fullPosOrder, fullVelOrder
	}
	d.body(&rec.delta, posOrder, velOrder)
}

func (d *decoder) bounded(order uint, limit uint64) int64 {
	v := d.takeNumber(order)
	if v > limit {
		d.bad = true
	}
	return int64(v)
}

func (d *decoder) ageAndWarps(delta *Delta) {
	if d.takeBool() {
		delta.time -= d.bounded(ageOrder, maxNumber)
	}
	delta.warps = uint8(d.bounded(0, 3))
}

func (d *decoder) body(delta *Delta, posOrder, velOrder uint) {
	f := d.header.format
	climbs := !f.Planar && d.takeBool()
	d.vector(&delta.pos, climbs, posOrder)
	delta.facing = uint16(d.take(uint(f.FacingBits)))
	if delta.moving = f.VelStep != 0 && d.takeBool(); !delta.moving {
		return
	}
	d.vector(&delta.vel, climbs, velOrder)
	if f.Shapes.Count > 0 {
		delta.shape = uint8(d.bounded(d.header.orders[termNumbers], uint64(f.Shapes.Count-1)))
	}
	for term, step := range &f.TermSteps {
		if step != 0 {
			delta.terms[term] = int32(d.term())
		}
	}
}

func (d *decoder) vector(v *[3]int64, climbs bool, order uint) {
	v[0] = unzigzag(uint64(d.bounded(order, maxNumber)))
	v[1] = unzigzag(uint64(d.bounded(order, maxNumber)))
	if climbs {
		v[2] = unzigzag(uint64(d.bounded(heightOrder(order), maxNumber)))
	}
}

func (d *decoder) term() int64 {
	switch {
	case !d.takeBool():
		return 0
	case d.takeBool():
		return -d.bounded(d.header.orders[termNumbers], maxRate) - 1
	}
	return d.bounded(d.header.orders[termNumbers], maxRate) + 1
}
