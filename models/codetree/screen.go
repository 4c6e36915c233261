package codetree

import (
	"math"
	"slices"
)

// Screening looks at this many directions in which a leaf's rules could change: the scale's bias, and the centre's bias and first terms.
const directions = 8

// A score holds the slope and curvature of some rows' loss along each direction.
type score struct {
	slope, curvature [directions]float32
	rows             int
}

func (s *score) add(t *score) {
	// Unrolled, as this runs for every question on every row.
	a, b := &s.slope, &t.slope
	a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7] = a[0]+b[0], a[1]+b[1], a[2]+b[2], a[3]+b[3], a[4]+b[4], a[5]+b[5], a[6]+b[6], a[7]+b[7]
	a, b = &s.curvature, &t.curvature
	a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7] = a[0]+b[0], a[1]+b[1], a[2]+b[2], a[3]+b[3], a[4]+b[4], a[5]+b[5], a[6]+b[6], a[7]+b[7]
	s.rows += t.rows
}

// gain is what a Newton step along each direction would gain.
func (s *score) gain() (sum float64) {
	for k, slope := range s.slope {
		sum += float64(slope*slope) / float64(2*s.curvature[k]+1e-3)
	}
	return sum
}

// screen returns each question's best split by a score test, which is far cheaper than fitting both sides.
func (f *linearFit) screen(w *workspace, rows []int32) (splits []split) {
	centre, scale := &w.centre, &w.scale
	columns := []int{0}
	for j := 1; j < len(centre.weights) && len(columns) < directions-1; j++ {
		if centre.weights[j] != 0 {
			columns = append(columns, j)
		}
	}
	w.solver.load(&centre.whole)
	factor := w.solver.cholesky(columns)
	w.scores = resized(w.scores, len(f.Questions)*linearBins)
	scores := w.scores
	clear(scores)
	for i, at := range rows {
		f.Meter.Spend(100 + 8*len(f.Questions))
		c, s := centre.row(int32(i)), scale.row(int32(i))
		one := score{rows: 1}
		// The directions are made independent over the whole leaf, so that their gains add up.
		var along [directions]float64
		miss := c[len(c)-1] - dot(centre.weights, c)
		for k, column := range columns {
			along[k] = (c[column] - dot(along[:k], factor[k][:])) / factor[k][k]
			one.slope[k] = float32(along[k] * miss)
			one.curvature[k] = float32(along[k] * along[k])
		}
		one.slope[directions-1] = float32((s[len(s)-1] - dot(scale.weights, s)) * math.Sqrt(scaleShare))
		one.curvature[directions-1] = 1
		for q, bin := range f.answers.row(at) {
			scores[q*linearBins+int(bin)].add(&one)
		}
	}
	for q := range f.Questions {
		f.Meter.Spend(50 * linearBins)
		if s := bestScore(scores[q*linearBins:][:linearBins]); s.gain > 0 {
			s.question = q
			splits = append(splits, s)
		}
	}
	return splits
}

func bestScore(bins []score) (best split) {
	var over [linearBins + 1]score
	for bin := range slices.Backward(bins) {
		over[bin] = over[bin+1]
		over[bin].add(&bins[bin])
	}
	var atMost score
	for bin := range bins {
		atMost.add(&bins[bin])
		if gain := atMost.gain() + over[bin+1].gain(); gain > best.gain && min(atMost.rows, over[bin+1].rows) >= leastLinear {
			best = split{bin: bin, gain: gain}
		}
	}
	return best
}
