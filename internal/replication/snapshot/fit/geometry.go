package fit

import (
	"math"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
)

const (
	unitBits = 12 // a unit vector's length is 1<<unitBits
	turnBits = 14 // a direction runs from minus half to half of 1<<turnBits, which is the reach of a curve
	halfTurn = 1 << (turnBits - 1)
	// toWrap takes a direction to where 32-bit arithmetic wraps it.
	toWrap = 1 << (32 - turnBits)
	// An angle between directions has 1<<angleBits to a turn, so that a rule's weights are fine enough for it.
	angleBits = 12
	radian    = 652 // in those units
)

// A pair is a vector in the ground plane.
type pair [2]register

func results(mix register) pair { return pair{mix, mix + 1} }

func (b *builder) unit(direction register) pair {
	return pair{
		b.curve(func(x float64) float64 { return math.Cos(math.Pi*x) * (1 << unitBits) }, direction),
		b.curve(func(x float64) float64 { return math.Sin(math.Pi*x) * (1 << unitBits) }, direction),
	}
}

// forwardDirection gives the direction of a vector whose x is not negative.
func (b *builder) forwardDirection(v pair) register {
	share := b.ratio(v[1], b.constant(halfTurn), b.size(v[0], v[1]))
	return b.curve(func(y float64) float64 { return math.Atan2(y, 1-math.Abs(y)) / math.Pi * halfTurn }, share)
}

// direction gives the direction of any vector. It is not wrapped.
func (b *builder) direction(v pair) register {
	forward := b.forwardDirection(v)
	return b.pick(v[0], b.sub(b.constant(halfTurn), forward), forward)
}

// between gives the angle from one direction to another, the short way round.
func (b *builder) between(from, to register) register {
	return b.blend(toWrap, to, -toWrap, from, 32-angleBits)
}

// track gives the fine lengths of v along a unit vector and to its left.
func (b *builder) track(v, unit pair) (along, across register) {
	along = b.mix(v[0], unit[0], v[1], unit[1], unitBits-entropy.FineBits)
	return along, along + 1
}

// stretch gives v*by >> shift.
func (b *builder) stretch(v pair, by register, shift uint8) pair {
	return results(b.mix(v[0], by, v[1], b.zero(), shift))
}

// stretchRight is stretch with a quarter turn to the right.
func (b *builder) stretchRight(v pair, by register, shift uint8) pair {
	return results(b.mix(v[0], b.zero(), v[1], by, shift))
}

// leg gives a side of a right triangle, from the hypotenuse and the other side. The hypotenuse and the result are fine.
func (b *builder) leg(hypotenuse, other register) register {
	sine := b.ratio(other, b.constant(entropy.CurveEnd*entropy.Fine), hypotenuse)
	return b.times(hypotenuse, b.curve(func(x float64) float64 { return math.Sqrt(1-x*x) * (1 << unitBits) }, sine), unitBits)
}
