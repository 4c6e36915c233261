package stats_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/mlreckon/mlreckon/eval/stats"
)

// The expected values come from SciPy 1.18.1: mannwhitneyu(x, y,
// method="asymptotic") and kruskal(*groups). SciPy has no Dunn's test, so its
// z is the textbook formula on rankdata and tiecorrect, and its p is
// min(1, 6*2*norm.sf(abs(z))). Values tie within and between the samples.
var (
	low    = []float64{1.1, 2.3, 2.3, 3.8, 4.0, 5.2, 5.2, 6.9, 7.4}
	middle = []float64{2.3, 4.0, 5.2, 6.1, 7.4, 7.4, 8.8, 9.5}
	high   = []float64{7.4, 8.8, 9.9, 10.2, 11.0, 11.0, 12.6, 13.1, 14.7, 15.0}
	wide   = []float64{0.5, 1.9, 3.1, 4.4, 6.3, 8.2, 9.1, 10.8}
)

func TestRankTests(t *testing.T) {
	const tolerance = 1e-11
	same := []float64{3, 3, 3}
	dunn := stats.Dunn(low, middle, high, wide)
	for _, c := range []struct {
		name         string
		got          stats.Test
		statistic, p float64
	}{
		{"U of low and middle", stats.MannWhitney(low, middle), 17.5, 0.08080837075744163},
		{"U of high and low", stats.MannWhitney(high, low), 89.5, 0.000319560662069328},
		{"U of wide and high", stats.MannWhitney(wide, high), 7, 0.003862331981037378},
		{"U of a sample and itself", stats.MannWhitney(low, low), 40.5, 1},
		{"H of two", stats.KruskalWallis(low, wide), 0.4548184548184535, 0.5000555843860066},
		{"H of three", stats.KruskalWallis(low, middle, high), 17.846543778801834, 0.0001332515464441676},
		{"H of four", stats.KruskalWallis(low, middle, high, wide), 18.673679199637903, 0.0003193314030263255},
		{"z of low and middle", dunn[0][1], -1.2375363868518956, 1},
		{"z of low and high", dunn[0][2], -4.058048188149911, 0.0002969073517435527},
		{"z of middle and high", dunn[1][2], -2.6630802426921028, 0.04645736857892103},
		{"z of wide and high", dunn[3][2], -3.1009174199238796, 0.011575325118133986},

		// SciPy has no answer to these.
		{"U of equal values", stats.MannWhitney(same, same), 4.5, 1},
		{"U of an empty sample", stats.MannWhitney(nil, low), 0, 1},
		{"H of equal values", stats.KruskalWallis(same, same), 0, 1},
		{"H of one group", stats.KruskalWallis(low, nil), 0, 1},
		{"z of equal values", stats.Dunn(same, same)[0][1], 0, 1},
		{"z of an empty group", stats.Dunn(low, nil)[0][1], 0, 1},
	} {
		if !(math.Abs(c.got.Statistic-c.statistic) < tolerance && math.Abs(c.got.P-c.p) < tolerance) {
			t.Errorf("%s: got %+v, want %v and %v", c.name, c.got, c.statistic, c.p)
		}
	}
}

func ExampleLetters() {
	fmt.Println(stats.Letters(stats.Dunn(low, middle, high, wide), 0.01))
	// Output: [a ab b ab]
}

func TestGroupsShareALetterExactlyWhenAlike(t *testing.T) {
	const groups, alpha = 7, 0.5
	rng := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		pairs := make([][]stats.Test, groups)
		for i := range pairs {
			pairs[i] = make([]stats.Test, groups)
			pairs[i][i].P = 1
			for j := range i {
				pairs[i][j].P = rng.Float64()
				pairs[j][i] = pairs[i][j]
			}
		}
		letters := stats.Letters(pairs, alpha)
		for i := range pairs {
			for j, test := range pairs[i] {
				if strings.ContainsAny(letters[i], letters[j]) != (test.P >= alpha) {
					t.Fatalf("groups %d and %d have p = %.2f and letters %q", i, j, test.P, letters)
				}
			}
		}
	}
}
