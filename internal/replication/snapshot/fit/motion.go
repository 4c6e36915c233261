package fit

import (
	"cmp"
	"math"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
)

// motion is what is known of how an entity moves over the ground. The world is first mirrored so
// that it was heading from 0 to 45 degrees, which gives each leaf eight times the rows to learn from.
type motion struct {
	mover *field.Span // velocity if there is one, or else position
	// The world is mirrored in x, in y and then in the diagonal, if these are negative.
	mirrors [3]register

	velocity, ahead pair // ahead is a unit vector
	heading, speed  register
	along, across   register // the parts of the last acceleration
	push            register // grows with the lag as the effect of a steady force does
	face            register // the direction faced in the base, or 0 if there is none
	forward, up     [3]register

	newHeading, gained register // once the mover is coded; gained is in speed
}

// Shifts that bring a term to the size where a rule's weights are finest.
const (
	lengthShift = unitBits + 2 // for a unit vector times a fine length
	pushShift   = 7            // for a unit vector times push
)

// stepWrap is a step of the facing, as a part of the 2^32 at which arithmetic wraps.
func (p *plan) stepWrap() register {
	return p.constant(int32(uint32(math.Round((1 << 32) / float64(p.facing.Turn)))))
}

// turned gives a direction after some steps of the facing.
func (p *plan) turned(direction, steps register) register {
	return p.mix(steps, p.stepWrap(), direction, p.constant(toWrap), 32-turnBits)
}

// perTick takes the lag out of a step, so that one question serves every lag.
func (p *plan) perTick(step register) register { return p.ratio(step, p.constant(4), entropy.Lag) }

func (p *plan) velocityOf(x, y past) pair {
	if p.vel != nil {
		return pair{x.value(), y.value()}
	}
	return pair{x.step(0), y.step(0)}
}

func (p *plan) mirror() {
	v := p.velocityOf(p.past(p.mover.First), p.past(p.mover.First+1))
	if p.facing != nil {
		// An entity that is still will probably set off the way that it faces.
		f := p.unit(p.turned(p.zero(), p.past(p.facing.First).value()))
		v = pair{p.blend(2<<unitBits, v[0], 1, f[0], 0), p.blend(2<<unitBits, v[1], 1, f[1], 0)}
	}
	p.mirrors = [3]register{v[0], v[1], p.sub(p.size(v[0]), p.size(v[1]))}
	for _, span := range []*field.Span{p.pos, p.vel} {
		if span != nil {
			p.flip(p.mirrors[0], span.First)
			p.flip(p.mirrors[1], span.First+1)
			p.swap(p.mirrors[2], span.First, span.First+1)
		}
	}
	if p.facing != nil {
		for _, m := range p.mirrors {
			p.flip(m, p.facing.First)
		}
		diagonal := p.pick(v[0], p.constant(-halfTurn/2), p.constant(halfTurn/2))
		offset := p.pick(p.mirrors[2], diagonal, p.pick(v[0], p.constant(halfTurn), p.zero()))
		p.face = p.turned(offset, p.number(p.facing.First).value())
	}
}

// mirrored gives a vector of the real world in the mirrored one.
func (p *plan) mirrored(v pair) pair {
	x, y := p.pick(p.mirrors[0], p.negate(v[0]), v[0]), p.pick(p.mirrors[1], p.negate(v[1]), v[1])
	return pair{p.pick(p.mirrors[2], y, x), p.pick(p.mirrors[2], x, y)}
}

func (p *plan) describeMotion() {
	p.mover = cmp.Or(p.vel, p.pos)
	p.mirror()
	x, y := p.number(p.mover.First), p.number(p.mover.First+1)
	p.velocity = p.velocityOf(x, y)
	p.heading = p.forwardDirection(p.velocity)
	p.ahead = p.unit(p.heading)
	p.speed, _ = p.track(p.velocity, p.ahead)
	s := &p.shared
	if p.vel != nil {
		p.along, p.across = p.track(pair{x.step(0), y.step(0)}, p.ahead)
		p.push = entropy.Lag
		// Where input comes more slowly than ticks, the velocity bends on some ticks and not on others.
		newer, older := p.size(x.bend(), y.bend()), p.size(p.sub(x.step(1), x.step(2)), p.sub(y.step(1), y.step(2)))
		s.size(newer)
		s.ask(p.sub(newer, older))
	} else {
		p.along, p.across = p.track(pair{x.bend(), y.bend()}, p.ahead)
		p.push = p.times(entropy.Lag, entropy.Lag, 0)
		s.ask(p.perTick(p.speed))
	}
	s.size(p.speed, x.roughness(), y.roughness())
	// A change over several ticks shows less of the rounding than the last one does.
	longAlong, longAcross := p.track(pair{p.sub(x.step(0), x.step(2)), p.sub(y.step(0), y.step(2))}, p.ahead)
	s.ask(p.along, p.across, longAlong, longAcross)
	s.size(p.size(longAlong), p.size(longAcross))
	if p.rotation != nil {
		p.describeBody()
	}
	if p.face != 0 {
		off := p.between(p.face, p.heading)
		s.ask(off, p.size(off))
	}
	if p.facing != nil {
		f := p.number(p.facing.First)
		s.ask(f.step(0))
		s.size(f.stepSize(), f.bendSize())
	}
	if p.pos != nil {
		s.ask(p.number(p.pos.First).value(), p.number(p.pos.First+1).value())
	}
	if p.pos != nil && !p.layout.Planar {
		z := p.number(p.pos.First + 2)
		s.ask(z.value(), z.step(0), z.bend())
		s.size(z.stepSize(), z.bendSize())
	}
}

func (p *plan) codeMotion() {
	if p.facing != nil {
		p.codeFacing()
	}
	p.codeGround()
	if !p.layout.Planar {
		p.codeHeight()
	}
	if p.vel != nil && p.pos != nil {
		p.codeCarried()
	}
}

// veer gives the angle by which the last acceleration turned the heading.
func (p *plan) veer() register { return p.ratio(p.across, p.constant(radian), p.speed) }

func (p *plan) codeFacing() {
	in := own(p.number(p.facing.First))
	in.term(p.between(p.face, p.heading), p.times(p.veer(), entropy.Lag, 0))
	c := p.codeCell(p.facing.First, in)
	p.shared.ask(c.change(), c.miss())
	turn := p.size(c.change())
	// A turn moves a fast entity further from its line than a slow one.
	p.shared.size(turn, p.times(turn, p.speed, 4), p.times(c.missSize(), p.speed, 8))
	off := p.between(p.turned(p.face, c.change()), p.heading)
	p.shared.ask(off, p.size(off))
}

// groundTerms returns vectors that the mover's change may follow.
func (p *plan) groundTerms() []pair {
	terms := []pair{p.stretch(p.ahead, p.along, lengthShift), p.stretch(p.ahead, p.push, pushShift)}
	speed := p.speed
	if p.vel != nil {
		terms = append(terms, p.stretch(p.velocity, entropy.Lag, 0))
		speed = p.times(speed, entropy.Lag, 0)
	}
	if p.face != 0 {
		f := p.unit(p.face)
		_, slip := p.track(p.velocity, f)
		terms = append(terms, p.stretch(f, speed, lengthShift), p.stretchRight(f, slip, lengthShift))
	}
	if p.facing != nil {
		turn := p.done[p.facing.First].change()
		f := p.unit(p.turned(p.face, turn))
		radians := p.scale(p.number(p.facing.First).step(0), int32(2*math.Pi*(1<<16)/float64(p.facing.Turn)), 6)
		terms = append(terms,
			p.stretch(f, p.push, pushShift), p.stretchRight(f, p.push, pushShift), p.stretch(f, speed, lengthShift),
			p.stretch(p.unit(p.turned(p.heading, turn)), speed, lengthShift), p.stretchRight(p.velocity, radians, 8))
	}
	if p.rotation != nil {
		terms = append(terms, p.stretch(pair(p.forward[:2]), p.push, pushShift), p.stretch(pair(p.up[:2]), p.push, pushShift))
	}
	return terms
}

// codeGround codes the mover along the axis that it mostly moves on, and then along the other.
func (p *plan) codeGround() {
	terms := p.groundTerms()
	var now pair
	for axis := range now {
		cell := p.mover.First + axis
		in := own(p.number(cell))
		in.ask(p.heading)
		in.size(p.size(p.along), p.size(p.across))
		for _, t := range terms {
			in.term(t[axis])
		}
		if p.vel != nil && p.pos != nil {
			in.term(p.number(p.pos.First+axis).step(0), p.number(p.pos.First+axis).step(1))
		}
		if axis == 1 {
			p.afterMajor(&in, now[0])
		}
		now[axis] = p.codeCell(cell, in).change()
		if p.vel != nil {
			now[axis] = p.blend(1, now[axis], 1, p.velocity[axis], 0)
		}
	}
	along, _ := p.track(now, p.ahead)
	p.newHeading = p.direction(now)
	p.gained = p.sub(along, p.speed)
	p.shared.ask(p.gained)
}

// afterMajor adds what the new velocity along the first axis says of the second.
func (p *plan) afterMajor(in *inputs, major register) {
	c := p.done[p.mover.First]
	in.ask(c.change(), c.miss())
	in.term(c.miss(), p.times(c.miss(), p.ahead[1], unitBits))
	rest := p.leg(p.speed, major) // if the speed has stayed the same
	if p.vel != nil {
		rest = p.blend(1, rest, -entropy.Fine, p.velocity[1], 0)
	}
	in.term(rest)
	if p.facing != nil && p.vel == nil {
		f := p.unit(p.turned(p.face, p.done[p.facing.First].change()))
		in.term(p.ratio(major, f[1], p.size(f[0]))) // if it goes the way that it faces
	}
}

func (p *plan) codeHeight() {
	cell := p.mover.First + 2
	n := p.number(cell)
	in := own(n)
	in.ask(n.value(), p.perTick(n.step(0)), p.perTick(p.sub(n.step(0), n.step(3))))
	in.term(n.value(), p.push, p.gained, p.along)
	if p.vel == nil {
		in.term(p.ratio(p.gained, p.scale(n.step(0), entropy.Fine, 0), p.speed)) // on the same slope
	} else {
		in.term(p.times(n.value(), entropy.Lag, 0))
	}
	if p.vel != nil && p.pos != nil {
		z := p.number(p.pos.First + 2)
		in.term(z.value(), z.step(0), z.step(1))
	}
	if p.rotation != nil {
		in.term(p.times(p.forward[2], p.push, pushShift), p.times(p.up[2], p.push, pushShift), p.times(p.forward[2], p.speed, lengthShift))
	}
	p.shared.ask(p.codeCell(cell, in).change())
}

// codeCarried codes a position that follows from the velocity.
func (p *plan) codeCarried() {
	for axis := range p.pos.End - p.pos.First {
		n, v, c := p.number(p.pos.First+axis), p.number(p.vel.First+axis), p.done[p.vel.First+axis]
		var in inputs
		// The older steps tell how the position lies between whole numbers.
		for age := range entropy.Depth {
			in.term(n.step(age))
		}
		for age := range 4 {
			in.term(v.step(age))
		}
		in.term(entropy.Lag, p.times(v.value(), entropy.Lag, 0), p.times(c.change(), entropy.Lag, 0), p.times(c.miss(), entropy.Lag, 2))
		in.ask(v.value(), c.change(), c.miss(), v.step(0))
		in.size(c.missSize(), v.stepSize())
		switch axis {
		case 1:
			in.term(p.times(p.done[p.pos.First].miss(), p.ahead[1], unitBits))
		case 2:
			in.term(n.value())
		}
		p.codeCell(p.pos.First+axis, in)
	}
}
