package stats

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/stat"
)

// An Interval is a 95% confidence interval. The zero Interval means that the
// data gave none, so a field tagged omitzero is then left out of JSON.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Known reports whether there is an interval. There is none for fewer than two
// clusters, nor when every cluster's value is zero.
func (i Interval) Known() bool { return i != Interval{} }

// MaxClusters bounds the cost of a bootstrap. More clusters are first pooled at
// random into this many, which moves an interval's width by a few percent.
const MaxClusters = 1024

const (
	resamples = 2000
	tail      = 0.025
)

// Mean returns the percentile bootstrap interval of the mean of values.
func Mean(values []float64, seed uint64) Interval {
	return Ratio(values, slices.Repeat([]float64{1}, len(values)), seed)
}

// Ratio returns the percentile bootstrap interval of sum(num)/sum(den), where
// num[i] and den[i] come from the same cluster and are resampled together.
// A cluster with zero in both is ignored, as is a resample whose ratio is not
// finite. Ratio panics if the lengths differ.
func Ratio(num, den []float64, seed uint64) Interval {
	if len(num) != len(den) {
		panic("stats: slice lengths differ")
	}
	clusters := make([]r2.Vec, 0, len(num)) // X over Y
	for i := range num {
		if num[i] != 0 || den[i] != 0 {
			clusters = append(clusters, r2.Vec{X: num[i], Y: den[i]})
		}
	}
	if len(clusters) < 2 {
		return Interval{}
	}
	rng := rand.New(rand.NewPCG(seed, resamples))
	clusters = pool(clusters, rng)

	ratios := make([]float64, 0, resamples)
	for range resamples {
		var sum r2.Vec
		for range clusters {
			sum = r2.Add(sum, clusters[rng.IntN(len(clusters))])
		}
		if r := sum.X / sum.Y; !math.IsNaN(r) && !math.IsInf(r, 0) {
			ratios = append(ratios, r)
		}
	}
	if len(ratios) == 0 {
		return Interval{}
	}
	slices.Sort(ratios)
	return Interval{
		Low:  stat.Quantile(tail, stat.Empirical, ratios, nil),
		High: stat.Quantile(1-tail, stat.Empirical, ratios, nil),
	}
}

// pool sums clusters into at most MaxClusters groups, in place.
func pool(clusters []r2.Vec, rng *rand.Rand) []r2.Vec {
	if len(clusters) <= MaxClusters {
		return clusters
	}
	rng.Shuffle(len(clusters), func(i, j int) { clusters[i], clusters[j] = clusters[j], clusters[i] })
	for i, f := range clusters[MaxClusters:] {
		clusters[i%MaxClusters] = r2.Add(clusters[i%MaxClusters], f)
	}
	return clusters[:MaxClusters]
}
