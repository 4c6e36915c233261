package update

import (
	"math"
	"slices"

	"github.com/mlreckon/mlreckon/internal/bitio"
	"github.com/mlreckon/mlreckon/internal/exact"
)

// MaxShapes is the most shapes that a [Format] holds.
const MaxShapes = 16

// ShapeLegs is the number of straight legs in a shape.
const ShapeLegs = 7

var legStarts = [ShapeLegs + 1]float64{0, 1, 2, 3, 5, 8, 13, math.Inf(1)}

// LegStart returns when a leg of a shape starts, in beats. The last leg has no end.
func LegStart(leg int) float64 { return legStarts[leg] }

// LegSpan returns how many of a shape's first beats are spent on one leg.
func LegSpan(leg int, beats float64) float64 {
	return max(min(beats, legStarts[leg+1])-legStarts[leg], 0)
}

// FullPace is the pace of a leg that keeps the velocity as it is.
const FullPace = 64

// Paces gives the velocity on each leg after the first, relative to the first:
// ahead and to the left, in 64ths.
type Paces [ShapeLegs - 1][2]int8

// A Shape is a course that turns, brakes or stops, at any speed and heading.
// The climb keeps its slope. The zero Shape is none.
type Shape struct {
	Beat  float32 // the unit of time in which the legs are measured, in seconds
	Paces Paces
}

// offset returns how far an avatar that sets off at vel has gone after t seconds.
func (s *Shape) offset(vel Vec, t float64) Vec {
	beats := t / float64(s.Beat)
	course := rotor{re: FullPace * min(beats, 1)}
	length := course.re
	for leg := 1; leg < ShapeLegs && beats > legStarts[leg]; leg++ {
		span := LegSpan(leg, beats)
		pace := Vec{X: float64(s.Paces[leg-1][0]), Y: float64(s.Paces[leg-1][1])}
		course = rotor{course.re + exact.Mul(pace.X, span), course.im + exact.Mul(pace.Y, span)}
		if vel.Z != 0 {
			length += exact.Mul(planarSpeed(pace), span)
		}
	}
	unit := float64(s.Beat) / FullPace
	d := course.times(rotor{vel.X, vel.Y})
	return Vec{exact.Mul(d.re, unit), exact.Mul(d.im, unit), exact.Mul(exact.Mul(length, vel.Z), unit)}
}

// A ShapeTable holds the shapes that the updates of a connection choose among.
// If it has any, every moving update follows one. The first are cheapest to name.
type ShapeTable struct {
	Beat  float32
	Count uint8
	Paces [MaxShapes]Paces
}

// Straight is the paces of a shape that goes on as it set off.
var Straight = Paces(slices.Repeat([][2]int8{{FullPace, 0}}, len(Paces{})))

// Straighten puts a straight shape in the table, which can then carry dead reckoning.
// It takes the place of a repeated shape if there is one, and else of the straightest.
func (t *ShapeTable) Straighten() {
	shapes := t.Paces[:t.Count]
	if len(shapes) == 0 || slices.Contains(shapes, Straight) {
		return
	}
	for i, paces := range shapes {
		if slices.Index(shapes, paces) < i {
			shapes[i] = Straight
			return
		}
	}
	shapes[t.nearest(&Straight)] = Straight
}

// nearest returns the place of the shape that is most like the given one, or 0 if there is none.
func (t *ShapeTable) nearest(paces *Paces) uint8 {
	if i := slices.Index(t.Paces[:t.Count], *paces); i >= 0 {
		return uint8(i)
	}
	var best uint8
	least := math.MaxInt
	for i := range t.Count {
		distance := 0
		for leg, pace := range &t.Paces[i] {
			ahead, left := int(pace[0])-int(paces[leg][0]), int(pace[1])-int(paces[leg][1])
			distance += ahead*ahead + left*left
		}
		if distance < least {
			best, least = i, distance
		}
	}
	return best
}

func (t *ShapeTable) write(w *bitio.Writer) {
	w.Bits(uint64(t.Count), 8)
	if t.Count > 0 {
		w.Float(t.Beat)
	}
	for _, paces := range t.Paces[:t.Count] {
		for _, pace := range paces {
			w.Bits(uint64(uint8(pace[0])), 8)
			w.Bits(uint64(uint8(pace[1])), 8)
		}
	}
}

func (t *ShapeTable) read(r *bitio.Reader) {
	t.Count = uint8(r.Bits(8))
	if t.Count > MaxShapes {
		r.Break()
		return
	}
	if t.Count > 0 {
		t.Beat = r.Float()
	}
	for i := range t.Count {
		for leg := range t.Paces[i] {
			t.Paces[i][leg] = [2]int8{int8(r.Bits(8)), int8(r.Bits(8))}
		}
	}
}
