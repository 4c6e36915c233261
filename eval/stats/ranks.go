package stats

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// A Test is the outcome of a test of the hypothesis that samples come from one
// distribution. Samples that are empty or all equal give a P of 1.
type Test struct {
	Statistic float64 `json:"statistic"`
	P         float64 `json:"p"`
}

// MannWhitney is the two-sided Mann-Whitney U test. The statistic is the number
// of pairs in which x is the larger, a tie counting a half. P comes from the
// normal approximation with tie and continuity corrections, which wants about
// eight values a sample or more.
func MannWhitney(x, y []float64) Test {
	r := rank(x, y)
	nx, ny := float64(len(x)), float64(len(y))
	u := r.sums[0] - nx*(nx+1)/2
	if nx == 0 || ny == 0 || r.variance == 0 {
		return Test{Statistic: u, P: 1}
	}
	z := (math.Abs(u-nx*ny/2) - 0.5) / math.Sqrt(r.variance*nx*ny/r.n)
	return Test{Statistic: u, P: twoSided(max(z, 0))}
}

// KruskalWallis is the Kruskal-Wallis H test, corrected for ties, with P from
// the chi-squared approximation. Empty groups are ignored.
func KruskalWallis(groups ...[]float64) Test {
	r := rank(groups...)
	h := 0.0
	freedom := -1.0
	for g, group := range groups {
		if n := float64(len(group)); n > 0 {
			excess := r.sums[g]/n - (r.n+1)/2
			h += n * excess * excess
			freedom++
		}
	}
	if freedom < 1 || r.variance == 0 {
		return Test{P: 1}
	}
	h /= r.variance
	return Test{Statistic: h, P: distuv.ChiSquared{K: freedom}.Survival(h)}
}

// Dunn compares every pair of groups by their mean ranks among all the values.
// Element [i][j] holds z, positive when group i ranks higher than group j, and
// the two-sided P with Bonferroni's correction for the number of pairs.
func Dunn(groups ...[]float64) [][]Test {
	r := rank(groups...)
	pairs := float64(len(groups) * (len(groups) - 1) / 2)
	tests := make([][]Test, len(groups))
	for i := range groups {
		tests[i] = make([]Test, len(groups))
		for j := range groups {
			ni, nj := float64(len(groups[i])), float64(len(groups[j]))
			if i == j || ni == 0 || nj == 0 || r.variance == 0 {
				tests[i][j] = Test{P: 1}
				continue
			}
			z := (r.sums[i]/ni - r.sums[j]/nj) / math.Sqrt(r.variance*(1/ni+1/nj))
			tests[i][j] = Test{Statistic: z, P: min(pairs*twoSided(z), 1)}
		}
	}
	return tests
}

func twoSided(z float64) float64 { return 2 * distuv.UnitNormal.CDF(-math.Abs(z)) }

// A ranking ranks the values of several groups together, from 1. Tied values
// share their mean rank.
type ranking struct {
	sums     []float64 // of each group's ranks
	n        float64
	variance float64 // of all the ranks, so it carries the correction for ties
}

func rank(groups ...[]float64) ranking {
	type member struct {
		value float64
		group int
	}
	var all []member
	for g, group := range groups {
		for _, v := range group {
			all = append(all, member{v, g})
		}
	}
	slices.SortFunc(all, func(a, b member) int { return cmp.Compare(a.value, b.value) })

	r := ranking{sums: make([]float64, len(groups)), n: float64(len(all))}
	for lo := 0; lo < len(all); {
		hi := lo + 1
		for hi < len(all) && all[hi].value == all[lo].value {
			hi++
		}
		shared := float64(lo+1+hi) / 2
		for _, m := range all[lo:hi] {
			r.sums[m.group] += shared
		}
		excess := shared - (r.n+1)/2
		r.variance += float64(hi-lo) * excess * excess / max(r.n-1, 1)
		lo = hi
	}
	return r
}
