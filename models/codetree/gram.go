package codetree

import (
	"math"
	"slices"
)

// A design is a least-squares problem. Each row is a 1, the terms and the target, all multiplied by the root of its weight.
type design struct {
	width  int
	values []float64
}

func (d *design) row(i int32) []float64 { return d.values[int(i)*d.width:][:d.width] }

// A gram is the sums of the products of a design's columns. Only the lower triangle is filled.
type gram struct {
	n    int
	sums []float64
}

func (d *design) gram(rows []int32) gram {
	g := gram{d.width, make([]float64, d.width*d.width)}
	g.add(d, rows)
	return g
}

// add takes four rows at a time, which is most of the time that fitting takes.
func (g gram) add(d *design, rows []int32) {
	zeros := make([]float64, g.n)
	for four := range slices.Chunk(rows, 4) {
		r := [4][]float64{zeros, zeros, zeros, zeros}
		for i, row := range four {
			r[i] = d.row(row)
		}
		r0, r1, r2, r3 := r[0][:g.n], r[1][:g.n], r[2][:g.n], r[3][:g.n]
		for i := range r0 {
			a0, a1, a2, a3 := r0[i], r1[i], r2[i], r3[i]
			sums := g.sums[i*g.n:][:i+1]
			for j := range sums {
				sums[j] += (a0*r0[j] + a1*r1[j]) + (a2*r2[j] + a3*r3[j])
			}
		}
	}
}

func (g gram) minus(h gram) gram {
	sums := slices.Clone(g.sums)
	for i, v := range h.sums {
		sums[i] -= v
	}
	return gram{g.n, sums}
}

// regularised returns the whole symmetric matrix, with a prior that keeps the terms' weights within a few units.
func (g gram) regularised() gram {
	const prior, rounding = 1.0 / 16, 1e-9
	s := gram{g.n, make([]float64, len(g.sums))}
	for i := range g.n {
		for j := range i {
			s.sums[i*g.n+j], s.sums[j*g.n+i] = g.sums[i*g.n+j], g.sums[i*g.n+j]
		}
		s.sums[i*g.n+i] = math.Abs(g.sums[i*g.n+i])*(1+rounding) + prior
	}
	s.sums[0] += rounding - prior
	return s
}

// sweep brings column k into the regression if direction is 1, and takes it out again if it is -1.
func (g gram) sweep(k int, direction float64) {
	pivot := g.sums[k*g.n:][:g.n]
	inverse := 1 / pivot[k]
	for i := range g.n {
		if i != k {
			row := g.sums[i*g.n:][:len(pivot)]
			factor := row[k] * inverse
			for j, v := range pivot {
				row[j] -= factor * v
			}
			row[k] = direction * factor
		}
	}
	for j := range pivot {
		pivot[j] *= direction * inverse
	}
	pivot[k] = -inverse
}

// A selection says which terms a regression keeps.
type selection struct {
	most     int
	penalty  float64 // that each must gain
	positive bool    // no weight may be negative
}

// solve fits all the terms and then drops the least useful in turn. It returns a weight for
// the 1 and each term, and half the squared error plus the penalties.
func (g gram) solve(want selection) (weights []float64, loss float64) {
	s, target := g.regularised(), g.n-1
	var kept []int
	for k := range target {
		if s.sums[k*g.n+k] > 0 {
			s.sweep(k, 1)
			kept = append(kept, k)
		}
	}
	fitted := s.sums[target*g.n:]
	for len(kept) > 1 {
		worst, least := 1, math.Inf(1)
		for i, k := range kept[1:] {
			gain := fitted[k] * fitted[k] / math.Abs(2*s.sums[k*g.n+k])
			if want.positive {
				gain = math.Copysign(gain, fitted[k])
			}
			if gain < least {
				worst, least = i+1, gain
			}
		}
		if least >= want.penalty && len(kept) <= want.most+1 {
			break
		}
		s.sweep(kept[worst], -1)
		kept = slices.Delete(kept, worst, worst+1)
	}
	weights = make([]float64, target)
	for _, k := range kept {
		weights[k] = fitted[k]
	}
	return weights, fitted[target]/2 + want.penalty*float64(len(kept)-1)
}

// cholesky returns the lower factor of the matrix of some columns, a row for each.
func (g gram) cholesky(columns []int) [][]float64 {
	s := g.regularised()
	factor := make([][]float64, len(columns))
	for i, ci := range columns {
		factor[i] = make([]float64, i+1)
		for j, cj := range columns[:i+1] {
			v := s.sums[ci*g.n+cj] - dot(factor[i][:j], factor[j])
			if j < i {
				factor[i][j] = v / factor[j][j]
			} else {
				factor[i][j] = math.Sqrt(max(v, 1e-12))
			}
		}
	}
	return factor
}

func dot(a, b []float64) (sum float64) {
	for i, v := range a {
		sum += v * b[i]
	}
	return sum
}
