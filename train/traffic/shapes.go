package traffic

import (
	"math"
	"math/cmplx"

	"github.com/mlreckon/mlreckon/internal/replication/update"
)

// paces is a shape while it is being learned: each leg's velocity over the
// first's, as a complex number. Gradients by a shape have the same type.
type paces [update.ShapeLegs]complex128

// A shape is paces, with what makes it quick to follow.
type shape struct {
	paces         paces
	course        paces                     // where each leg starts, in beats at unit speed
	speed, length [update.ShapeLegs]float64 // the same along the course, which the climb follows
}

func (s *shape) prepare() {
	for leg, pace := range s.paces {
		s.speed[leg] = cmplx.Abs(pace)
		if leg+1 < update.ShapeLegs {
			span := update.LegSpan(leg, math.Inf(1))
			s.course[leg+1] = s.course[leg] + scale(pace, span)
			s.length[leg+1] = s.length[leg] + s.speed[leg]*span
		}
	}
}

func scale(z complex128, k float64) complex128 { return complex(real(z)*k, imag(z)*k) }

// rounded returns the shape as the wire carries it.
func (s *shape) rounded() update.Paces {
	var rounded update.Paces
	for leg, pace := range s.paces[1:] {
		for axis, v := range [...]float64{real(pace), imag(pace)} {
			rounded[leg][axis] = int8(min(max(math.Round(v*update.FullPace), -127), 127))
		}
	}
	return rounded
}

// round puts the shape on the wire's steps.
func (s *shape) round() {
	for leg, pace := range s.rounded() {
		s.paces[leg+1] = complex(float64(pace[0])/update.FullPace, float64(pace[1])/update.FullPace)
	}
	s.prepare()
}

// firstShapes returns n shapes to start from: the straight line, and then a
// spread of turns, changes of speed and stops. life is an update's, in beats.
func firstShapes(n int, life float64) []shape {
	const never = 99
	seeds := []struct {
		turn, gain float64 // in a life
		legs       int     // until it stops
	}{
		{0, 0, never},
		{0, -0.5, never},
		{0.4, 0, never},
		{-0.4, 0, never},
		{0, 0, 1},
		{0, 0, 3},
		{0, 0, 5},
		{0, 0.25, never},
		{0.9, -0.2, never},
		{-0.9, -0.2, never},
		{0, 0, 2},
		{0, 0, 4},
		{0.15, 0, never},
		{-0.15, 0, never},
		{0, 0, 6},
		{0, -0.2, never},
	}
	shapes := make([]shape, n)
	for k, seed := range seeds[:n] {
		for leg := range min(update.ShapeLegs, seed.legs) {
			lives := min(1.2*update.LegStart(leg)/life, 3)
			shapes[k].paces[leg] = cmplx.Rect(min(math.Exp(seed.gain*lives), 1.5), seed.turn*lives)
		}
		shapes[k].prepare()
	}
	return shapes
}

// shapeLearner moves shapes down their gradients with Adam.
type shapeLearner struct {
	mean   [update.MaxShapes]paces
	square [update.MaxShapes][update.ShapeLegs]float64
}

// step takes one gradient for each shape from each of some rows.
func (l *shapeLearner) step(shapes []shape, rows [][update.MaxShapes]paces, rate float64) {
	for k := range shapes {
		for leg := 1; leg < update.ShapeLegs; leg++ {
			var sum complex128
			for row := range rows {
				sum += rows[row][k][leg]
			}
			mean, square := &l.mean[k][leg], &l.square[k][leg]
			*mean += scale(sum-*mean, 0.1)
			*square += (real(sum)*real(sum) + imag(sum)*imag(sum) - *square) * 0.01
			pace := shapes[k].paces[leg] - scale(*mean, rate/(math.Sqrt(*square)+1e-6))
			shapes[k].paces[leg] = complex(min(max(real(pace), -1.9), 1.9), min(max(imag(pace), -1.9), 1.9))
		}
		shapes[k].prepare()
	}
	clear(rows)
}
