package stats_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mlreckon/mlreckon/eval/stats"
)

func TestMeanAgreesWithSciPy(t *testing.T) {
	// scipy.stats.bootstrap with method="percentile" and 200,000 resamples.
	const wantLow, wantHigh, tolerance = 5.806, 8.326, 0.1
	values := slices.Concat(low, middle, high, wide)
	got := stats.Mean(values, 1)
	if !(math.Abs(got.Low-wantLow) < tolerance && math.Abs(got.High-wantHigh) < tolerance) {
		t.Errorf("got %+v, want %v to %v", got, wantLow, wantHigh)
	}
	if again := stats.Mean(values, 1); again != got {
		t.Errorf("the same seed gave %+v and %+v", got, again)
	}
}

func TestRatioEdges(t *testing.T) {
	for _, c := range []struct {
		name     string
		num, den []float64
		want     stats.Interval
	}{
		{"no cluster", nil, nil, stats.Interval{}},
		{"one cluster", []float64{1}, []float64{2}, stats.Interval{}},
		{"one cluster and an empty one", []float64{1, 0}, []float64{2, 0}, stats.Interval{}},
		{"nothing to divide by", []float64{1, 2}, []float64{0, 0}, stats.Interval{}},
		{"pairs stay together", []float64{1, 10, 100}, []float64{2, 20, 200}, stats.Interval{Low: 0.5, High: 0.5}},
		{"one zero denominator", []float64{1, 1}, []float64{0, 1}, stats.Interval{Low: 1, High: 2}},
	} {
		if got := stats.Ratio(c.num, c.den, 1); got != c.want || got.Known() != (c.want.High > 0) {
			t.Errorf("%s: got %+v, want %+v", c.name, got, c.want)
		}
	}
}

func normals(n int) []float64 {
	rng := rand.New(rand.NewPCG(3, 4))
	values := make([]float64, n)
	for i := range values {
		values[i] = rng.NormFloat64()
	}
	return values
}

func TestPoolingKeepsTheWidth(t *testing.T) {
	const n, tolerance = 100_000, 0.1
	values := normals(n)
	slices.Sort(values) // pooling neighbours, or every 1,024th, would go wrong
	got, want := stats.Mean(values, 1), 2*1.96/math.Sqrt(n)
	if width := got.High - got.Low; !(math.Abs(width/want-1) < tolerance) {
		t.Errorf("the interval is %v wide, want %v", width, want)
	}
}

func BenchmarkMean(b *testing.B) {
	values := normals(100_000)
	for b.Loop() {
		stats.Mean(values, 1)
	}
}
