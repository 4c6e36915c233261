package codetree_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/mlreckon/mlreckon/models/codetree"
)

const rows = 8000

// inputs returns two columns of noise under 100, and one of thousands under 10,000.
func inputs(random *rand.Rand) *codetree.Matrix {
	x := new(codetree.Matrix)
	x.Resize(rows, 3, nil)
	for i := range int32(rows) {
		copy(x.Row(i), []int32{random.Int32N(100), random.Int32N(100), 1000 * random.Int32N(10)})
	}
	return x
}

var growth = codetree.Growth{Questions: []int{0, 1, 2}, Leaves: 16, Depth: 8, SplitPenalty: 20}

func TestLinearFindsEachRegimeDespiteOutliers(t *testing.T) {
	const tolerance = 1
	random := rand.New(rand.NewPCG(1, 2))
	x := inputs(random)
	truth := func(row []int32) float64 {
		if row[2] > 5000 {
			return 40 - 3*float64(row[0])
		}
		return 2 * float64(row[0])
	}
	target := make([]int32, rows)
	for i := range target {
		row := x.Row(int32(i))
		target[i] = int32(math.Round(truth(row) + random.NormFloat64()*(1+float64(row[1])/20)))
		if i%50 == 0 {
			target[i] += 1000
		}
	}
	tree, err := codetree.FitLinear(t.Context(), x, target, codetree.LinearOptions{Growth: growth, Terms: []int{0, 1}, Sizes: []int{0, 1}, MaxTerms: 2})
	if err != nil {
		t.Fatal(err)
	}
	for _, calm := range [][]int32{{10, 5, 1000}, {90, 5, 1000}, {10, 5, 9000}, {90, 5, 9000}} {
		leaf, rough := tree.Find(calm), []int32{calm[0], 95, calm[2]}
		if got := leaf.Centre.At(calm); math.Abs(got-truth(calm)) > tolerance {
			t.Errorf("%v: a centre of %v, want %v", calm, got, truth(calm))
		}
		if small, large := leaf.Scale.At(calm), tree.Find(rough).Scale.At(rough); large < 2*small {
			t.Errorf("%v: scales of %v and %v", calm, small, large)
		}
	}
}

func TestLeavesThatAreAlikeShareATable(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	x := inputs(random)
	symbols := make([]uint8, rows)
	for i := range symbols {
		if row := x.Row(int32(i)); row[0] < 20 || row[0] >= 80 {
			symbols[i] = 1 + uint8(random.IntN(2))
		}
	}
	tree, counts, err := codetree.FitTables(t.Context(), x, symbols, codetree.TableOptions{Growth: growth, Groups: []uint8{0, 1, 2}, Tables: 8, TablePenalty: 20})
	if err != nil {
		t.Fatal(err)
	}
	low, middle, high := tree.Find([]int32{5, 0, 0}), tree.Find([]int32{50, 0, 0}), tree.Find([]int32{95, 0, 0})
	if low != high || counts[low][0] != 0 || counts[middle][1]+counts[middle][2] != 0 {
		t.Errorf("tables %d, %d and %d of %v", low, middle, high, counts)
	}
}

func TestFittingStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	x := inputs(rand.New(rand.NewPCG(5, 6)))
	if _, err := codetree.FitLinear(ctx, x, make([]int32, rows), codetree.LinearOptions{Growth: growth}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
