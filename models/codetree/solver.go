package codetree

import (
	"math"
	"slices"

	"github.com/mlreckon/mlreckon/internal/pace"
)

// A solver finds the weights that a gram gives. Its zero value is ready to use.
type solver struct {
	// gram is whole and symmetric, and is swept on the kept columns. Their weights are then in its last row.
	gram
	kept []int
}

// load copies a gram, with a prior that keeps the terms' weights within a few units.
func (s *solver) load(g *gram) {
	const prior, rounding = 1.0 / 16, 1e-9
	s.resize(g.n)
	s.kept = s.kept[:0]
	for i := range g.n {
		for j, v := range g.sums[i*g.n:][:i] {
			s.sums[i*g.n+j] = v
			s.sums[j*g.n+i] = v
		}
		s.sums[i*g.n+i] = math.Abs(g.sums[i*g.n+i])*(1+rounding) + prior
	}
	s.sums[0] += rounding - prior
}

func (s *solver) target() int { return s.n - 1 }

func (s *solver) weight(k int) float64 { return s.sums[s.target()*s.n+k] }

// variance is that of a kept column's weight.
func (s *solver) variance(k int) float64 { return math.Abs(s.sums[k*s.n+k]) }

// keep brings column k into the regression, by a sweep.
func (s *solver) keep(k int) {
	s.kept = append(s.kept, k)
	pivot := s.sums[k*s.n:][:s.n]
	inverse := 1 / pivot[k]
	for i := range s.n {
		if i != k {
			row := s.sums[i*s.n:][:len(pivot)]
			factor := row[k] * inverse
			for j, v := range pivot {
				row[j] -= factor * v
			}
			row[k] = factor
		}
	}
	for j := range pivot {
		pivot[j] *= inverse
	}
	pivot[k] = -inverse
}

// drop takes the i-th kept column out of the regression. It updates only the rows that are still needed.
func (s *solver) drop(i int) {
	k := s.kept[i]
	s.kept = slices.Delete(s.kept, i, i+1)
	pivot := s.sums[k*s.n:][:s.n]
	update := func(row []float64) {
		factor := row[k] / pivot[k]
		for j, v := range pivot {
			row[j] -= factor * v
		}
	}
	for _, other := range s.kept {
		update(s.sums[other*s.n:][:s.n])
	}
	update(s.sums[s.target()*s.n:][:s.n])
}

// A selection says which terms a regression keeps.
type selection struct {
	most     int
	penalty  float64 // that each must gain
	positive bool    // no weight may be negative
}

// solve fits all the terms and then drops the least useful in turn. It returns half the squared error plus the penalties.
func (s *solver) solve(g *gram, want selection, meter *pace.Meter) (loss float64) {
	meter.Spend(500 + g.n*g.n*g.n*5/4)
	s.load(g)
	for k := range s.target() {
		if s.sums[k*s.n+k] > 0 {
			s.keep(k)
		}
	}
	for len(s.kept) > 1 {
		worst, gain := s.leastUseful(want)
		if gain >= want.penalty && len(s.kept) <= want.most+1 {
			break
		}
		s.drop(worst)
	}
	return s.weight(s.target())/2 + want.penalty*float64(len(s.kept)-1)
}

// leastUseful returns the place among the kept columns of the term that gains least. The 1 is not a term.
func (s *solver) leastUseful(want selection) (worst int, least float64) {
	worst, least = 1, math.Inf(1)
	for i, k := range s.kept[1:] {
		gain := s.weight(k) * s.weight(k) / (2 * s.variance(k))
		if want.positive {
			gain = math.Copysign(gain, s.weight(k))
		}
		if gain < least {
			worst, least = i+1, gain
		}
	}
	return worst, least
}

// weights sets the weight of the 1 and of each term after a solve.
func (s *solver) weights(dst []float64) {
	clear(dst)
	for _, k := range s.kept {
		dst[k] = s.weight(k)
	}
}

// roundedWeights is like weights, but gives each only the binary digits that gain more than their
// price. The weights that are still to be rounded make up for those that have been.
func (s *solver) roundedWeights(dst []float64, digitPrice float64) {
	clear(dst)
	for len(s.kept) > 0 {
		last := len(s.kept) - 1
		k := s.kept[last]
		dst[k] = roundWeight(s.weight(k), s.variance(k), digitPrice)
		s.sums[s.target()*s.n+k] -= dst[k]
		s.sums[k*s.n+s.target()] -= dst[k]
		s.drop(last)
	}
}

// roundWeight returns the nearby number for which the loss in fit and the price of its digits are least.
func roundWeight(weight, variance, digitPrice float64) float64 {
	const mostDigits = 18
	_, exponent := math.Frexp(weight)
	best, least := 0.0, weight*weight/(2*variance)
	for digits := 1; digits <= mostDigits; digits++ {
		step := math.Ldexp(1, exponent-digits)
		rounded := step * math.Round(weight/step)
		loss := (weight-rounded)*(weight-rounded)/(2*variance) + digitPrice*float64(digits)
		if loss < least {
			best, least = rounded, loss
		}
	}
	return best
}

// cholesky returns the lower factor of the loaded matrix of some columns, a row for each.
func (s *solver) cholesky(columns []int) (factor [directions][directions]float64) {
	for i, ci := range columns {
		for j, cj := range columns[:i+1] {
			v := s.sums[ci*s.n+cj] - dot(factor[i][:j], factor[j][:])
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
