package fit

import (
	"math"
	"slices"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
)

// The components of a quaternion.
const (
	qx = iota
	qy
	qz
	qw
)

type quaternion [4]register

// length returns the length of a rotation's whole numbers.
func (p *plan) length(span *field.Span) float64 {
	return 360 / math.Pi / p.layout.Class.Fields[slices.Index(p.layout.Spans, *span)].Step
}

// clamped gives a constant that may be too large. Arithmetic on it then wraps, and the trees do without it.
func (b *builder) clamped(v float64) register {
	return b.constant(int32(min(max(math.Round(v), 1), math.MaxInt32)))
}

// describeBody works out where the entity's own x and z axes point.
func (p *plan) describeBody() {
	var q quaternion
	for i := range q {
		q[i] = p.past(p.rotation.First + i).value()
	}
	x, y, z, w := q[qx], q[qy], q[qz], q[qw]
	half := p.length(p.rotation) * p.length(p.rotation) / 2
	axis := func(x, y, z register) (v [3]register) {
		ground := p.mirrored(pair{x, y})
		for i, r := range []register{ground[0], ground[1], z} {
			v[i] = p.ratio(r, p.constant(1<<unitBits/32), p.clamped(half/32))
		}
		return v
	}
	xz := p.mix(x, z, y, w, 0) // and yz - xw
	p.forward = axis(p.sub(p.clamped(half), p.mix(y, y, z, z, 0)), p.mix(x, y, z, w, 0), p.mix(w, x, z, y, 0)+1)
	p.up = axis(xz, xz+1, p.sub(p.clamped(half), p.mix(x, x, y, y, 0)))
	if p.facing == nil {
		p.face = p.scale(p.direction(pair(p.forward[:2])), toWrap, 32-turnBits)
	}
	p.shared.ask(p.forward[2], p.up[2])
}

// upright turns a rotation by half turns about the world's x and z axes until w is large and positive.
// W then follows from the other three. The result is negative if the rotation was turned over.
func (p *plan) upright(first int) (over register) {
	x, y, z, w := first+qx, first+qy, first+qz, first+qw
	value := func(cell int) register { return p.past(cell).value() }
	over = p.sub(p.size(value(z), value(w)), p.size(value(x), value(y)))
	p.swap(over, x, w)
	p.swap(over, y, z)
	p.flip(over, y, w)
	back := p.sub(p.size(value(w)), p.size(value(z)))
	p.swap(back, x, y)
	p.swap(back, z, w)
	p.flip(back, x, w)
	p.flip(value(w), x, y, z, w)
	if p.mover != nil {
		parity := p.pick(p.mirrors[0], p.constant(-1), p.constant(1))
		for _, m := range p.mirrors[1:] {
			parity = p.pick(m, p.negate(parity), parity)
		}
		p.flip(parity, x, z)
	}
	return over
}

func (p *plan) codeRotation(span *field.Span) {
	over := p.upright(span.First)
	var q, last, before quaternion
	for i := range q {
		n := p.number(span.First + i)
		q[i] = n.value()
		last[i] = n.step(0)
		before[i] = n.step(1)
	}
	shift := uint8(max(math.Round(math.Log2(p.length(span))), 2))
	dot := func(a, b quaternion) register {
		return p.blend(1, p.mix(a[0], b[0], a[1], b[1], 0), 1, p.mix(a[2], b[2], a[3], b[3], 0), shift-2)
	}
	// How the components change in a turn about the world's z axis, and about each of the entity's own.
	x, y, z, w := q[qx], q[qy], q[qz], q[qw]
	yaw := quaternion{p.negate(y), x, w, p.negate(z)}
	body := [3]quaternion{{w, z, p.negate(y), p.negate(x)}, {p.negate(z), w, x, p.negate(y)}, {y, p.negate(x), w, p.negate(z)}}
	var common inputs
	common.ask(over)
	common.size(dot(last, last))
	for _, axis := range body {
		common.ask(dot(last, axis))
		common.size(p.size(dot(last, axis)))
	}
	order := []int{qz, qy, qx}
	for n, i := range order {
		in := own(p.number(span.First + i))
		in.ask(common.questions...)
		in.ask(q[i])
		in.size(common.sizes...)
		in.term(q[i], p.times(dot(last, last), q[i], shift), p.times(dot(last, last), last[i], shift))
		for _, axis := range body {
			in.term(p.times(dot(last, axis), axis[i], shift), p.times(dot(before, axis), axis[i], shift))
		}
		if i != qz {
			in.term(z, w, p.times(p.done[span.First+qz].change(), yaw[i], shift-2))
		}
		for _, j := range order[:n] {
			c := p.done[span.First+j]
			in.ask(c.change())
			in.term(c.miss(), p.times(c.miss(), x, shift), p.times(c.miss(), y, shift), p.times(c.miss(), z, shift))
		}
		if span == p.rotation && p.mover != nil {
			p.followMotion(&in, i, yaw[i], body[0][i], body[1][i], shift)
		}
		p.codeCell(span.First+i, in)
	}
	p.codeLargest(span, q)
}

// followMotion adds the turns that go with the move that has just been coded.
func (p *plan) followMotion(in *inputs, component int, yaw, roll, pitch register, shift uint8) {
	turned, off := p.between(p.heading, p.newHeading), p.between(p.face, p.newHeading)
	if component == qz {
		in.term(p.times(turned, yaw, shift), p.times(off, yaw, shift), p.times(p.veer(), yaw, shift))
		in.ask(turned, off)
		in.size(p.size(turned), p.size(off))
		return
	}
	in.term(p.times(turned, roll, shift), p.times(p.gained, pitch, shift+2))
	if !p.layout.Planar {
		c := p.done[p.mover.First+2]
		in.term(p.times(c.miss(), pitch, shift+2), p.times(c.change(), pitch, shift-2))
	}
}

// codeLargest codes w, which makes up the quaternion's length.
func (p *plan) codeLargest(span *field.Span, q quaternion) {
	var now [3]register
	for i := range now {
		now[i] = p.blend(1, q[i], 1, p.done[span.First+i].change(), 0)
	}
	length := p.length(span)
	squares := p.mix(now[qz], now[qz], p.mix(now[qx], now[qx], now[qy], now[qy], 0), p.constant(1), 0)
	factor := math.Ceil(1 << 30 / (length * length))
	share := p.ratio(squares, p.clamped(factor), p.clamped(factor*length*length/entropy.CurveEnd/2))
	root := p.curve(func(t float64) float64 { return math.Sqrt((1-t)/2) * (1 << 14) }, p.sub(share, p.constant(entropy.CurveEnd)))
	exact := p.mix(root, p.clamped(length*entropy.Fine/4), q[qw], p.constant(-entropy.Fine<<12), 12)
	n := p.number(span.First + qw)
	in := inputs{terms: []register{exact, n.step(0), n.bend()}, questions: []register{root, exact}}
	in.size(p.size(q[qz]), p.size(q[qx], q[qy]))
	p.codeCell(span.First+qw, in)
}
