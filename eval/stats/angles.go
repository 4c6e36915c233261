package stats

import (
	"math"
	"math/cmplx"
)

// AngleError returns the size of the shorter turn between two angles, in [0, π].
func AngleError(a, b float64) float64 { return math.Abs(math.Remainder(a-b, 2*math.Pi)) }

// Angles accumulates predicted and true angles, in radians, in constant
// memory. The zero value is empty, and all its scores are 0.
type Angles struct {
	n      int
	errors float64
	truths [degrees]int // histogram of the true angles

	// Sums of unit vectors at the true angle t, and the predicted angle p.
	truth                  complex128 // t
	apart, together        complex128 // p - t, p + t
	twiceGuess, twiceTruth complex128 // 2p, 2t
}

const (
	degrees = 360
	degree  = 2 * math.Pi / degrees
)

// Add records one prediction. Both angles must be finite.
func (a *Angles) Add(predicted, truth float64) {
	p, t := cmplx.Rect(1, predicted), cmplx.Rect(1, truth)
	a.n++
	a.errors += AngleError(predicted, truth)
	a.truths[(int(math.Round(truth/degree))%degrees+degrees)%degrees]++
	a.truth += t
	a.apart += p * cmplx.Conj(t)
	a.together += p * t
	a.twiceGuess += p * p
	a.twiceTruth += t * t
}

// Merge adds all that b has recorded.
func (a *Angles) Merge(b *Angles) {
	a.n += b.n
	a.errors += b.errors
	for i, n := range &b.truths {
		a.truths[i] += n
	}
	a.truth += b.truth
	a.apart += b.apart
	a.together += b.together
	a.twiceGuess += b.twiceGuess
	a.twiceTruth += b.twiceTruth
}

// MeanError returns the mean [AngleError].
func (a *Angles) MeanError() float64 { return a.errors / float64(max(a.n, 1)) }

// RelativeError returns the relative absolute error: the mean error over that
// of always answering the true angles' circular mean. The latter is computed to
// the nearest degree, and taken to be at least one degree.
func (a *Angles) RelativeError() float64 {
	mean := cmplx.Phase(a.truth)
	constant := 0.0
	for i, n := range &a.truths {
		constant += float64(n) * AngleError(float64(i)*degree, mean)
	}
	return a.MeanError() / max(constant/float64(max(a.n, 1)), degree)
}

// Correlation returns Fisher and Lee's circular correlation, in [-1, 1], or 0
// if either angle never varies. It needs no mean direction, which the headings
// of avatars that go every way do not have.
func (a *Angles) Correlation() float64 {
	const rounding = 1e-9
	n2 := float64(a.n) * float64(a.n)
	spreadGuess, spreadTruth := n2-abs2(a.twiceGuess), n2-abs2(a.twiceTruth)
	if min(spreadGuess, spreadTruth) <= rounding*n2 {
		return 0
	}
	r := (abs2(a.apart) - abs2(a.together)) / math.Sqrt(spreadGuess*spreadTruth)
	return max(-1, min(r, 1))
}

func abs2(z complex128) float64 { return real(z)*real(z) + imag(z)*imag(z) }
