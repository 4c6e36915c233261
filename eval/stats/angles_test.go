package stats_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/mlreckon/mlreckon/eval/stats"
)

func TestAngles(t *testing.T) {
	const tolerance, degree = 1e-9, math.Pi / 180
	truths := []float64{170, 180, -170, -180} // their circular mean is 180, from which they are 5 off
	for _, c := range []struct {
		name                        string
		predict                     func(truth float64) float64
		mean, relative, correlation float64
	}{
		{"exact", func(a float64) float64 { return a + 360 }, 0, 0, 1},
		{"turned", func(a float64) float64 { return a + 20 }, 20, 4, 1},
		{"mirrored", func(a float64) float64 { return -a }, 10, 2, -1},
		{"constant", func(float64) float64 { return 180 }, 5, 1, 0},
	} {
		var a stats.Angles
		for _, truth := range truths {
			a.Add(c.predict(truth)*degree, truth*degree)
		}
		mean, relative, correlation := a.MeanError()/degree, a.RelativeError(), a.Correlation()
		if !(math.Abs(mean-c.mean)+math.Abs(relative-c.relative)+math.Abs(correlation-c.correlation) < tolerance) {
			t.Errorf("%s: got %v, %v and %v", c.name, mean, relative, correlation)
		}
	}
	if empty := new(stats.Angles); empty.MeanError()+empty.RelativeError()+empty.Correlation() != 0 {
		t.Error("no angles gave a score")
	}
}

func TestMergedCorrelationMatchesItsDefinition(t *testing.T) {
	const n, tolerance = 60, 1e-12
	rng := rand.New(rand.NewPCG(5, 6))
	var predicted, truth [n]float64
	var halves [2]stats.Angles
	var cross, predicted2, truth2 float64
	for i := range n {
		truth[i] = rng.Float64() * 2 * math.Pi
		predicted[i] = truth[i] + rng.NormFloat64()
		halves[i%2].Add(predicted[i], truth[i])
		for j := range i {
			p, q := math.Sin(predicted[i]-predicted[j]), math.Sin(truth[i]-truth[j])
			cross += p * q
			predicted2 += p * p
			truth2 += q * q
		}
	}
	halves[0].Merge(&halves[1])
	got, want := halves[0].Correlation(), cross/math.Sqrt(predicted2*truth2)
	if !(math.Abs(got-want) < tolerance) {
		t.Errorf("got %v, want %v", got, want)
	}
}
